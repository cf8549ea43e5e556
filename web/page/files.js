// The game keeps its files in memory. This stores them in IndexedDB, and carries others in and out.

import { notify } from "./page.js";

/**
 * @typedef {object} Arrival
 * @property {string} path
 * @property {Uint8Array | undefined} bytes Absent if the file has been removed.
 * @property {number} modified In milliseconds since 1970.
 */

const NAME = "topdown-survival";
const STORE = "files";
/** A byte more than the game reads of any file, so that it refuses a larger one in its own words. */
const MOST_BYTES = 64 * 2 ** 20 + 1;
/** Storage that never answers must not hold the game up. */
const PATIENCE_MS = 5000;

/** @type {Arrival[]} */
const arrivals = [];
/** @type {IDBDatabase | undefined} */
let database;
/** @type {BroadcastChannel | undefined} */
let otherTabs;
/** @type {Set<string>} The files that could not be stored. Each gets one notice, however often it grows. */
const unstored = new Set();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    setTimeout(reject, PATIENCE_MS);
  });
}

/** @param {unknown} error */
function notifyUnstored(error) {
  const cause = error instanceof DOMException && error.name === "QuotaExceededError" ? "is full" : "is refused";
  notify(`The browser's storage ${cause}, so new options, progress and replays last only until you leave this page`);
}

/** Hands the game what earlier visits stored, and from then on what other tabs store. */
export async function restore() {
  try {
    otherTabs = new BroadcastChannel(NAME);
    otherTabs.onmessage = (message) => arrive(message.data);
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "path" });
    const opened = await resultOf(opening);
    arrivals.unshift(...(await resultOf(opened.transaction(STORE).objectStore(STORE).getAll())));
    // Only now: to store without having read would replace the player's progress with none.
    database = opened;
  } catch (error) {
    notifyUnstored(error);
  }
}

/**
 * A hidden tab takes nothing in, so only the last version of a file waits.
 * @param {Arrival} file
 */
function arrive(file) {
  const waiting = arrivals.findIndex(({ path }) => path === file.path);
  arrivals[waiting < 0 ? arrivals.length : waiting] = file;
}

/** @returns {Arrival[]} */
export function takeArrivals() {
  return arrivals.splice(0);
}

/**
 * @param {string} path
 * @param {Uint8Array | undefined} bytes Absent to remove the file.
 */
export function store(path, bytes) {
  if (!database) {
    return;
  }
  const file = { path, bytes, modified: Date.now() };
  /** @param {unknown} error */
  const fail = (error) => {
    if (!unstored.has(path)) {
      unstored.add(path);
      notifyUnstored(error);
    }
  };
  try {
    const transaction = database.transaction(STORE, "readwrite");
    transaction.oncomplete = () => unstored.delete(path);
    transaction.onabort = () => fail(transaction.error);
    const files = transaction.objectStore(STORE);
    bytes ? files.put(file) : files.delete(path);
    // Without this, a reload in the next moment could lose it.
    transaction.commit();
  } catch (error) {
    fail(error);
  }
  otherTabs?.postMessage(file);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * They reach the game together, so that a map finds its tilesets.
 * @param {FileList | null | undefined} files
 */
async function receive(files) {
  /** @param {File} file */
  const read = async (file) => {
    try {
      const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
      return [{ path: file.name, bytes, modified: Date.now() }];
    } catch {
      notify(`${file.name}: cannot be read. If it is a folder, drop the files that are in it`);
      return [];
    }
  };
  (await Promise.all(Array.from(files ?? [], read))).flat().forEach(arrive);
}

export function pick() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => receive(input.files);
  input.click();
}

export function acceptDrops() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    receive(event.dataTransfer?.files);
  });
}
