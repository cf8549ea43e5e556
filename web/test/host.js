// node host.js FOLDER: runs the crate `host`, which wasm-bindgen has written into FOLDER.

import assert from "node:assert/strict";
import { open } from "./browser.js";

const { browser, address, close } = await open(process.argv[2]);
try {
  const page = await browser.newPage();
  const files = { "kinds.toml": "kinds.tracker.like = 'hound'", "yard.map": "..#.P\n..#..\n.....\n" };
  for (const [name, body] of Object.entries(files)) {
    await page.route(`**/assets/${name}`, (route) => route.fulfill({ body }));
  }
  await page.goto(`${address}blank.html`);
  const frames = await page.evaluate(async () => {
    const host = await import("./browser_host.js");
    await host.default();
    const hunt = host.Hunt.start();
    for (let frame = 0; frame < 2000; frame++) {
      if (hunt.step()) return frame;
      // Files arrive only between frames.
      await new Promise((resume) => setTimeout(resume));
    }
  });
  assert(frames > 60, "the hunter walks round the wall and attacks");
  console.log(`In the browser, the hunter attacked after ${frames} frames`);
} finally {
  await close();
}
