// node host.js FOLDER: runs the crate `host`, which wasm-bindgen has written into FOLDER.

import assert from "node:assert/strict";
import { open } from "./browser.js";

const { browser, address, close } = await open(process.argv[2]);
try {
  const page = await browser.newPage();
  await page.goto(`${address}blank.html`);
  const seconds = await page.evaluate(async () => {
    const host = await import("./browser_host.js");
    await host.default();
    return host.hunt();
  });
  assert(seconds > 1, "the hound walks to the player and attacks");
  console.log(`In the browser, the hound attacked after ${seconds.toFixed(1)} s`);
} finally {
  await close();
}
