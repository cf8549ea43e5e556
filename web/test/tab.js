// The game in one tab, worked as a player works it.

import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./browser.js";

export const PICTURES = join(ROOT, "target/web-pictures");

export class Tab {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    /** @type {string[]} */
    this.errors = [];
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (line) => /panicked/.test(line.text()) && this.errors.push(line.text()));
    page.setDefaultTimeout(60_000);
  }

  /** @param {string} address */
  async go(address) {
    await this.page.goto(address);
    await this.page.waitForSelector("#cover", { state: "hidden" });
    await this.frames(5);
  }

  /**
   * Drawing in software is slow and uneven, so waits count frames.
   * @param {number} count
   */
  frames(count) {
    return this.page.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** @param {...string} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.hold(key, 2);
    }
  }

  /**
   * @param {string} key
   * @param {number} frames
   */
  async hold(key, frames) {
    await this.page.keyboard.down(key);
    await this.frames(frames);
    await this.page.keyboard.up(key);
    await this.frames(2);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  async click(x, y) {
    await this.page.mouse.move(x, y);
    await this.frames(2);
    // Within one frame, as egui takes a long press for no click.
    await this.page.mouse.click(x, y);
    await this.frames(3);
  }

  /** @param {Record<string, string | Buffer>} files Contents by name. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      files.forEach(([name, bytes]) => transfer.items.add(new File([new Uint8Array(bytes)], name)));
      return transfer;
    }, Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]));
    await this.page.dispatchEvent("#game", "drop", { dataTransfer });
  }

  /**
   * @param {() => Promise<unknown>} action
   * @returns {Promise<{name: string, bytes: Buffer}>} The file that it downloads.
   */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** @param {RegExp} pattern */
  title(pattern) {
    return this.page.waitForFunction((pattern) => pattern.test(document.title), pattern);
  }

  /** @param {RegExp} pattern */
  notice(pattern) {
    return this.page.waitForFunction((pattern) => pattern.test(document.getElementById("notices").textContent), pattern);
  }

  /** @returns {Promise<Record<string, string>>} What IndexedDB holds, as text by path. */
  stored() {
    return this.page.evaluate(async () => {
      const resultOf = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
      const database = await resultOf(indexedDB.open("topdown-survival"));
      const files = await resultOf(database.transaction("files").objectStore("files").getAll());
      return Object.fromEntries(files.map(({ path, bytes }) => [path, new TextDecoder().decode(bytes)]));
    });
  }

  /** @param {string} name */
  picture(name) {
    mkdirSync(PICTURES, { recursive: true });
    return this.page.screenshot({ path: join(PICTURES, `${name}.png`) });
  }
}
