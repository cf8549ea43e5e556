// What the page shows round the game: the cover, the tab's title and notices.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {string[]} */
const notices = [];
let hasFailed = false;

/** @param {string} status */
export function showStatus(status) {
  element("status").textContent = status;
}

/** @param {string} message */
export function showFailure(message) {
  hasFailed = true;
  showStatus(message);
  element("progress").hidden = true;
  element("cover").hidden = false;
}

/**
 * The game calls this on every frame.
 * @param {string} title
 */
export function showGame(title) {
  if (!hasFailed && !element("cover").hidden) {
    element("cover").hidden = true;
    element("game").focus();
  }
  if (document.title !== title) {
    document.title = title;
  }
}

/**
 * Has the game show a notice.
 * @param {string} notice
 */
export function notify(notice) {
  notices.push(notice);
}

/** @returns {string[]} */
export function takeNotices() {
  return notices.splice(0);
}

/**
 * Repeats a notice of the game's for screen readers.
 * @param {string} notice
 */
export function announce(notice) {
  element("notices").textContent = notice;
}

/** @param {string} query */
export async function copyLink(query) {
  const link = `${location.origin}${location.pathname}?${query}`;
  try {
    await navigator.clipboard.writeText(link);
    notify("The link is on the clipboard");
  } catch {
    // A page that is framed, or is not on HTTPS, has no clipboard.
    prompt("Copy this link:", link);
  }
}
