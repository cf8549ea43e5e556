// Plays the game's samples, end to end. The game tops the queue up on every frame, so a hidden tab falls silent.

/** In seconds: the least notice that the browser needs, and the longest that a sound may lag. */
const MARGIN = 0.02;
const MOST_LEAD = 0.5;

/** @type {AudioContext | undefined} */
let context;
/** Where the queue ends on the context's clock, in samples. */
let queueEnd = 0;
/** In seconds: when the game last asked, and its longest frame of late. */
let askedAt = 0;
let slowFrame = 0;

/** A browser allows sound only from a key press or a click on. */
export function wake() {
  context ??= globalThis.AudioContext && new AudioContext();
  context?.resume();
}

/** @returns {number} */
export function sampleRate() {
  return context?.sampleRate ?? 0;
}

/** @returns {number} How many pairs of samples will last until the next frame but one. */
export function framesWanted() {
  // A gamepad's button allows sound too, but sends no event.
  if (!context && navigator.userActivation?.isActive) {
    wake();
  }
  if (context?.state !== "running" || document.hidden) {
    return 0;
  }
  const now = context.currentTime;
  slowFrame = Math.max(Math.min(now - askedAt, MOST_LEAD), 0.97 * slowFrame);
  askedAt = now;
  if (queueEnd < now * context.sampleRate) {
    queueEnd = Math.ceil((now + MARGIN) * context.sampleRate);
  }
  const lead = Math.min(2 * (MARGIN + slowFrame), MOST_LEAD);
  return Math.max(0, Math.ceil((now + lead) * context.sampleRate) - queueEnd);
}

/** @param {Float32Array} stereo Left and right take turns. */
export function enqueue(stereo) {
  if (!context) {
    return;
  }
  const buffer = context.createBuffer(2, stereo.length / 2, context.sampleRate);
  for (const side of [0, 1]) {
    buffer.copyToChannel(stereo.filter((_, index) => index % 2 === side), side);
  }
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(queueEnd / context.sampleRate);
  queueEnd += buffer.length;
}
