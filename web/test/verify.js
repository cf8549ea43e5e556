// node verify.js REPLAY: plays a replay in the browser build, and prints the result as JSON, with its seconds.

import { readFileSync } from "node:fs";
import { DIST, open } from "./browser.js";

const { browser, address, close } = await open(DIST);
try {
  const page = await browser.newPage();
  await page.goto(`${address}blank.html`);
  const result = await page.evaluate(async (base64) => {
    const game = await import("./game.js");
    await game.default();
    const replay = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const began = performance.now();
    return { ...JSON.parse(game.verify(replay)), seconds: (performance.now() - began) / 1000 };
  }, readFileSync(process.argv[2]).toString("base64"));
  console.log(JSON.stringify(result));
} finally {
  await close();
}
