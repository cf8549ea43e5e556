// Checks that the browser can run the game, loads it, and starts it.

import * as files from "./files.js";
import init, { play } from "./game.js";
import * as page from "./page.js";
import * as speaker from "./speaker.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("game"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));

/** @returns {string | undefined} What this browser lacks. */
function lack() {
  if (typeof WebAssembly !== "object") {
    return "WebAssembly is switched off in this browser.";
  }
  const trial = document.createElement("canvas").getContext("webgl2");
  trial?.getExtension("WEBGL_lose_context")?.loseContext();
  return trial ? undefined : "this browser gives no WebGL\u00A02. Switch on hardware acceleration in its settings, or update it.";
}

/** @returns {Promise<Response>} The game, which moves the bar as it is read and compiles meanwhile. */
async function fetchGame() {
  const response = await fetch("game_bg.wasm");
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  const counter = new TransformStream({
    transform(chunk, stream) {
      progress.value += chunk.length;
      page.showStatus(progress.position < 1 ? `Loading: ${Math.floor(100 * progress.position)}%` : "Starting");
      stream.enqueue(chunk);
    },
  });
  // Not every file server knows the type.
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

/** The game gets every plain key. The browser keeps its shortcuts, full screen and its tools. */
function shareInput() {
  addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && event.key !== "F11" && event.key !== "F12") {
      event.preventDefault();
    }
  });
  canvas.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("focus", () => canvas.focus());
  for (const gesture of ["keydown", "pointerup"]) {
    addEventListener(gesture, speaker.wake, { capture: true });
  }
}

async function start() {
  const lacking = lack();
  if (lacking) {
    return page.showFailure(`The game cannot run, because ${lacking}`);
  }
  try {
    await Promise.all([init({ module_or_path: fetchGame() }), files.restore()]);
  } catch (error) {
    const advice = error instanceof WebAssembly.CompileError ? "It needs a browser from 2023 or later" : "Reload to try again";
    return page.showFailure(`The game could not be loaded. ${advice}. (${error})`);
  }
  canvas.addEventListener("webglcontextlost", () => page.showFailure("The browser took the graphics card away. Reload to play on."));
  for (const kind of ["error", "unhandledrejection"]) {
    addEventListener(kind, (/** @type {any} */ event) => {
      // A panic in Rust arrives as this.
      if ((event.error ?? event.reason) instanceof WebAssembly.RuntimeError) {
        page.showFailure("The game has stopped on a fault. Reload to play on; the browser's console has the details.");
      }
    });
  }
  shareInput();
  files.acceptDrops();
  try {
    play(location.search);
  } catch (error) {
    // This is how winit leaves its event loop to the browser.
    if (!String(error).includes("Using exceptions for control flow")) {
      throw error;
    }
  }
}

start();
