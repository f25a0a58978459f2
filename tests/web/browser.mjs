// What the browser tests share: headless Chromium with software WebGL, a loopback server, and a scratch folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, normalize, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const SOURCE = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = resolve(process.env.REEL_BUILD ?? join(SOURCE, "build"));
export const SHARED = process.env.REEL_SHARED ?? join(SOURCE, "../shared");
/** reel.js, reel.wasm and reel.standalone.js. */
export const DIST = join(BUILD, "web/dist");

/** Deleted when the test ends. */
export const scratch = mkdtempSync(join(tmpdir(), "reel-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Runs the reel program in the scratch folder, and gives what it prints. */
export const reel = (...words) =>
  execFileSync(process.env.REEL ?? join(BUILD, "reel"), words, { cwd: scratch, encoding: "utf8", stdio: "pipe" });

export function skipAll(reason) {
  console.log(`skipped: ${reason}`);
  process.exit(77);
}

const CHROMIUM_FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-gpu-compositing",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** The headless shell comes first: without a browser's own interface, it takes half the time. */
function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  return process.env.REEL_CHROMIUM ?? names.flatMap((name) => folders.map((f) => join(f, name))).find(existsSync);
}

/** Gives playwright's Browser, which is yours to close. Skips the whole test if there is none to be had. */
export async function launch() {
  const executablePath = findChromium() ?? skipAll("there is no chromium on the PATH, and REEL_CHROMIUM is not set");
  const { chromium } = await import("playwright-core").catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    skipAll("playwright-core is not installed; run npm install");
  });
  return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
}

/**
 * Takes `page` to `url` and runs `work(page, errors)`. Fails if the page has thrown, logged an error or a WebGL warning,
 * or asked for something from another place. A test that expects some takes them out of `errors`.
 * Tests share a page where they can: each new one starts a process, which costs more than most tests do.
 */
export async function visit(page, url, work) {
  const errors = [];
  const { origin, protocol } = new URL(url);
  const places = [protocol === "file:" ? protocol : origin, "data:", "blob:"];
  const listeners = Object.entries({
    pageerror: (error) => errors.push(error.stack ?? error.message),
    console(message) {
      const isFault = message.type() === "error" || /WebGL: INVALID|GL_INVALID|Too many active/.test(message.text());
      if (isFault) errors.push(`${message.text()} (${message.location().url})`);
    },
    request(request) {
      if (!places.some((place) => request.url().startsWith(place))) errors.push(`asked for ${request.url()}`);
    },
  });
  for (const listener of listeners) page.on(...listener);
  try {
    await page.goto(url);
    await work(page, errors);
    assert.deepEqual(errors, []);
  } catch (error) {
    if (errors.length > 0) console.error(errors.join("\n"));
    throw error;
  } finally {
    for (const listener of listeners) page.off(...listener);
  }
}

/** Keeps a screenshot of a page or an element in BUILD/screenshots, for people to look at. Gives the PNG. */
export function screenshot(subject, name, options = {}) {
  mkdirSync(join(BUILD, "screenshots"), { recursive: true });
  return subject.screenshot({ path: join(BUILD, "screenshots", `${name}.png`), ...options });
}

const MEDIA_TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

/** Serves a folder on loopback; `onRequest` hears each request. Gives its `url`, which ends in a slash, the paths of the `requests`, and `close()`. */
export async function serve(folder = scratch, onRequest = () => {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = normalize(decodeURIComponent(new URL(request.url, "http://localhost").pathname));
    if (path === "/favicon.ico") return response.writeHead(204).end();
    requests.push(path);
    onRequest(path, request);
    const contents = await readFile(join(folder, path)).catch(() => undefined);
    const type = MEDIA_TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(contents ? 200 : 404, { "content-type": type }).end(contents);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, close: () => server.close() };
}
