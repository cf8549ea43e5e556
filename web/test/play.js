// Plays web/dist in headless Chromium, with real keys and clicks. The pictures go to target/web-pictures.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { DIST, ROOT, open } from "./browser.js";
import { Tab } from "./tab.js";

/** Where things are in a window of 1280×720. */
const OPTIONS = /** @type {const} */ ([265, 659]);
const OPEN_A_FILE = /** @type {const} */ ([429, 659]);
const REPLAYS = /** @type {const} */ ([100, 565]);
const COPY_LINK = /** @type {const} */ ([1020, 145]);
const TUNE_TAB = /** @type {const} */ ([1062, 46]);
const SAVE_SETTINGS = /** @type {const} */ ([1215, 96]);
const TIMELINE_MIDDLE = /** @type {const} */ ([640, 674]);
const TAKE_OVER = /** @type {const} */ ([1215, 704]);
const FOUR_TIMES = /** @type {const} */ ([363, 704]);

const { browser, address, close } = await open(DIST);
after(close);

/**
 * A test in a browser with nothing stored, which fails if the page throws or the game panics.
 * @param {string} name
 * @param {(tab: Tab) => Promise<unknown>} play
 */
function scene(name, play) {
  test(name, async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, permissions });
    const tab = new Tab(await context.newPage());
    try {
      await play(tab);
      assert.deepEqual(tab.errors, []);
    } catch (error) {
      await tab.picture(`failed-${name.split(" ", 4).join("-")}`);
      throw error;
    } finally {
      await context.close();
    }
  });
}

/**
 * From a run, through the pause menu's last item.
 * @param {Tab} tab
 * @returns {Promise<{bytes: Buffer, ticks: number, checksum: string}>} The replay, which has been verified.
 */
async function downloadReplay(tab) {
  const { name, bytes } = await tab.download(() => tab.press("Escape", "ArrowUp", "Enter"));
  const verify = async (/** @type {number[]} */ bytes) => (await import("./game.js")).verify(new Uint8Array(bytes));
  const result = JSON.parse(await tab.page.evaluate(verify, [...bytes]));
  assert(name.endsWith(".replay") && result.first_mismatch === null, JSON.stringify(result));
  return { bytes, ...result };
}

scene("a run is played with keys and sound, and its replay is kept, downloaded and dropped back", async (tab) => {
  await tab.page.addInitScript(() => {
    Object.assign(globalThis, { loudest: 0, leaked: [] });
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
      loudest = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample), loudest);
      start.call(this, when);
    };
    addEventListener("keydown", (event) => setTimeout(() => event.defaultPrevented || leaked.push(event.key)));
  });
  await tab.go(address);
  await tab.picture("title");
  await tab.press("7");
  await tab.page.waitForFunction("loudest > 0.01");
  await tab.press("Enter");
  await tab.title(/^citadel, seed 7 /);
  await tab.hold("ArrowLeft", 8);
  await tab.press("Space", "F1", "F1", "F5");
  await tab.notice(/Replay kept/);
  await tab.picture("run");
  assert.deepEqual(await tab.page.evaluate("leaked"), []);
  const replay = await downloadReplay(tab);
  assert(replay.ticks > 20);

  await tab.go(address);
  assert.match(Object.keys(await tab.stored()).join(), /^\/storage\/replays\/kept\/\d+-seed-7.replay$/);
  await tab.click(...REPLAYS);
  await tab.picture("replays");
  await tab.press("Enter");
  await tab.title(/^Replay · citadel, seed 7 /);
  await tab.press("Escape", "ArrowUp", "ArrowUp", "Enter");
  await tab.title(/^Topdown/);
  await tab.drop({ "mine.replay": replay.bytes });
  await tab.title(/^Replay · citadel, seed 7 /);
});

scene("the lab rewinds, saves the tuning, and copies a link that opens it", async (tab) => {
  const tuning = { player: { armed: false, invulnerable: true }, place: [{ kind: "mantis", count: 9, alert: true }] };
  await tab.go(`${address}?seed=7&level=moor&tuning=${encodeURIComponent(JSON.stringify(tuning))}`);
  await tab.title(/^moor, seed 7 /);
  await tab.press("F1");
  await tab.click(...COPY_LINK);
  await tab.notice(/clipboard/);
  const link = new URL(await tab.page.evaluate(() => navigator.clipboard.readText()));
  const copied = JSON.parse(link.searchParams.get("tuning") ?? "");
  assert(link.href.startsWith(`${address}?seed=7&level=moor&`));
  assert.deepEqual([copied.player, copied.place[0].count], [tuning.player, 9]);

  await tab.click(...FOUR_TIMES);
  await tab.hold("d", 20);
  const before = await downloadReplay(tab);
  await tab.press("Escape");
  await tab.click(...TIMELINE_MIDDLE);
  await tab.frames(10);
  await tab.picture("lab");
  await tab.click(...TAKE_OVER);
  const branch = await downloadReplay(tab);
  assert(branch.ticks > 0 && branch.ticks < before.ticks, `${branch.ticks} of ${before.ticks}`);

  await tab.click(...TUNE_TAB);
  await tab.picture("tuning");
  const settings = await tab.download(() => tab.click(...SAVE_SETTINGS));
  assert.match(`${settings.name} ${settings.bytes}`, /^settings.toml .*armed = false/s);
  await tab.go(link.href);
  await tab.title(/^moor, seed 7 /);
});

scene("every other level and every lesson opens from a link", async (tab) => {
  for (const level of ["keep", "crypt", "generated"]) {
    await tab.go(`${address}?seed=3&level=${level}`);
    await tab.title(new RegExp(`^${level}, seed 3 `));
    await tab.frames(4);
    await tab.picture(level);
  }
  for (const lesson of ["vectors", "chance", "chase", "hide"]) {
    await tab.go(`${address}?lesson=${lesson}`);
    await tab.title(new RegExp(`^Lesson: ${lesson} `, "i"));
    await tab.frames(6);
    await tab.picture(lesson);
  }
  await tab.press("Escape");
  await tab.title(/^Topdown/);
});

scene("a bad link and a bad file get a message, and good files open", async (tab) => {
  await tab.go(`${address}?seed=7&level=abey`);
  await tab.notice(/`abey`; choose from citadel/);
  await tab.title(/^Topdown/);
  await tab.picture("bad-link");
  await tab.drop({ "ragged.map": "...\n..\n" });
  await tab.notice(/^ragged.map: line 2/);

  const [chooser] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.click(...OPEN_A_FILE)]);
  await chooser.setFiles(["bull.png", "lair.tmx", "lair.toml"].map((name) => join(ROOT, "examples/lair", name)));
  await tab.title(/^lair.tmx, seed/);
  await tab.press("Escape", "ArrowUp", "ArrowUp", "Enter");
  await tab.title(/^Topdown/);
  const crypt = ["crypt.png", "crypt.tsx", "crypt.tmx"].map((name) => [name, readFileSync(join(ROOT, "assets/levels", name))]);
  await tab.drop(Object.fromEntries(crypt));
  await tab.title(/^crypt.tmx, seed/);
  await tab.frames(4);
  await tab.picture("dropped-map");
});

scene("options and best runs last across a reload", async (tab) => {
  const volume = async () => JSON.parse((await tab.stored())["/storage/options.json"]).volume;
  await tab.go(`${address}?seed=1&level=moor`);
  await tab.title(/^moor/);
  await tab.press("F1");
  await tab.click(...FOUR_TIMES);
  await tab.press("F1");
  // A small window draws sooner. The player stands still, takes each first card, and dies.
  await tab.page.setViewportSize({ width: 320, height: 180 });
  for (let tries = 0; !("/storage/best-runs.json" in (await tab.stored())); tries++) {
    assert(tries < 2000, "the run ends");
    await tab.press("1");
  }
  await tab.page.setViewportSize({ width: 1280, height: 720 });
  for (const expected of [60, 50]) {
    await tab.go(address);
    await tab.click(...OPTIONS);
    await tab.press("ArrowLeft");
    assert.equal(await volume(), expected);
  }
  await tab.press("Escape", "ArrowDown", "ArrowRight", "ArrowRight");
  await tab.picture("best-runs");
  assert.equal(JSON.parse((await tab.stored())["/storage/best-runs.json"]).runs[0].level, "moor");
});

scene("with full storage there is a notice, and play goes on", async (tab) => {
  const devtools = await tab.page.context().newCDPSession(tab.page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(address).origin, quotaSize: 1 });
  await tab.go(`${address}?seed=1`);
  await tab.notice(/storage is full/);
  await tab.frames(5);
  assert((await downloadReplay(tab)).ticks > 0);
});

scene("with refused storage there is a notice, and a gamepad starts and pauses a run", async (tab) => {
  await tab.page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("", "SecurityError");
    };
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, touched: false, value: 0 }));
    globalThis.pad = { id: "Pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [pad];
  });
  const push = async (/** @type {number} */ button) => {
    for (const value of [1, 0]) {
      await tab.page.evaluate(`pad.buttons[${button}] = { pressed: ${value > 0}, value: ${value} }`);
      await tab.frames(3);
    }
  };
  const [A, START] = [0, 9];
  await tab.go(address);
  await tab.notice(/storage is refused/);
  await push(A);
  await tab.title(/^citadel/);
  await push(START);
  await tab.title(/^Paused/);
  await tab.picture("gamepad");
});

scene("the game fits its window, and pauses when its tab is hidden", async (tab) => {
  await tab.go(`${address}?seed=1`);
  await tab.title(/^keep/);
  for (const [width, height] of [[1500, 500], [420, 640]]) {
    await tab.page.setViewportSize({ width, height });
    await tab.page.waitForFunction(`game.width === ${width} && game.height === ${height}`);
    await tab.frames(3);
    await tab.picture(`window-${width}`);
  }
  // Headless tabs are never really hidden.
  for (const state of ["hidden", "visible"]) {
    await tab.page.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, state);
  }
  await tab.title(/^Paused/);
});

scene("the page shows its progress, and says why it cannot run", async ({ page }) => {
  const devtools = await page.context().newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: 4e6, uploadThroughput: -1 };
  await devtools.send("Network.emulateNetworkConditions", slow);
  await page.goto(address);
  await page.getByText(/Loading: [2-8]\d%/).waitFor();
  await new Tab(page).picture("loading");

  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await page.getByText(/could not be loaded.*404/).waitFor();
  await page.goto(`file://${DIST}/index.html`);
  await page.getByText(/cannot run from a file/).waitFor();
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(address);
  await page.getByText(/no WebGL/).waitFor();
  await new Tab(page).picture("no-webgl");
});
