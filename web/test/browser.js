// Serves a folder on this machine, and opens it in headless Chromium.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "web/dist");

/** A plain server's: it does not know WebAssembly. */
const TYPES = new Map([[".html", "text/html"], [".js", "text/javascript"]]);
const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];

/** @returns {string} */
function findChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) {
    throw new Error("Chromium is not on the PATH; install it, or name it in CHROMIUM");
  }
  return found;
}

/**
 * The folder is served below the top, as itch.io serves one. `blank.html` is an empty page in it.
 * @param {string} folder
 */
export async function open(folder) {
  const server = createServer(async (request, response) => {
    const name = new URL(request.url ?? "", "http://localhost").pathname.replace("/games/1/", "") || "index.html";
    try {
      const body = name === "blank.html" ? "" : await readFile(join(folder, name));
      response.writeHead(200, { "Content-Type": TYPES.get(extname(name)) ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  const close = async () => {
    await browser.close();
    server.close();
  };
  return { browser, address: `http://127.0.0.1:${port}/games/1/`, close };
}
