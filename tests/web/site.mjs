// A site in the scratch folder with the player and the demo on it, and the comparison of its pictures with the CPU's.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { DIST, launch, reel, SOURCE, scratch, screenshot, serve, visit } from "./browser.mjs";

export const HERO = join(SOURCE, "samples/hero.swf");
export const BACKGROUND = "#66707a";

const browser = await launch();
export const newPage = (options) => browser.newPage({ viewport: { width: 800, height: 600 }, ...options });
const sharedPage = await newPage();
export const server = await serve();
after(async () => {
  await browser.close();
  server.close();
});

cpSync(DIST, scratch, { recursive: true });
reel("convert", HERO, "-o", "hero");
cpSync(join(SOURCE, "samples/game"), join(scratch, "game"), { recursive: true });
reel("convert", HERO, "-o", "game/figure/hero");

export const write = (path, contents) => writeFileSync(join(scratch, path), contents);

/** Runs `work` on a page of `body`, once its players have loaded or failed. The module's exports are `reel`. */
export function onPage(body, work, { script = "reel.js", page = sharedPage } = {}) {
  const head = `<script type="module">import * as reel from "./${script}"; window.reel = reel;</script>`;
  write("page.html", `<!doctype html><meta charset="utf-8">${head}<body style="margin:0">${body}`);
  const whenLoaded = async (_, errors) => {
    await page.evaluate(() => Promise.allSettled([...document.querySelectorAll("reel-player")].map((e) => e.ready)));
    await work(page, errors);
  };
  return visit(page, `${server.url}page.html`, whenLoaded);
}

/** Runs in the page, which has a PNG decoder. Differences are in steps of 1/255. */
async function measure(files) {
  const [shown, wanted] = await Promise.all(
    files.map(async (base64) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d", { willReadFrequently: true });
      context.drawImage(bitmap, 0, 0);
      return context.getImageData(0, 0, bitmap.width, bitmap.height);
    }),
  );
  const result = { sizes: [shown, wanted].map(({ width, height }) => [width, height]), most: 0, mean: 0, drawn: 0 };
  for (let at = 0; at < wanted.data.length; at++) {
    const difference = Math.abs(shown.data[at] - wanted.data[at]);
    result.most = Math.max(result.most, difference);
    result.mean += difference / wanted.data.length;
    result.drawn += (wanted.data[at] !== wanted.data[at % 4]) / wanted.data.length;
  }
  return result;
}

/** A screenshot of `selector` must be what `reel render WORDS` draws, as closely as docs/gl-renderer.md says. */
export async function checkPicture(page, name, words, selector = "reel-player") {
  reel("render", ...words, `--background=${BACKGROUND}`, "-o", "wanted.png");
  const clip = await page.locator(selector).boundingBox();
  await comparePictures(page, name, [
    await screenshot(page, name, { clip }),
    readFileSync(join(scratch, "wanted.png")),
  ]);
}

/** `files` are two PNGs: what is shown, and what is wanted. */
export async function comparePictures(page, name, files) {
  const { sizes, most, mean, drawn } = await page.evaluate(
    measure,
    files.map((file) => file.toString("base64")),
  );
  assert.deepEqual(sizes[0], sizes[1], name);
  assert.ok(drawn > 0.03, `${name}: the wanted picture is empty`);
  assert.ok(most <= 6 && mean <= 0.5, `${name}: up to ${most} apart, ${mean.toFixed(3)} on average`);
}

/** The view that the hero's tests share, for the command line and for the element. */
export const HERO_VIEW = "--view=-160,-250,300,280";

export const heroPlayer = (attributes, size = "width:300px") =>
  `<reel-player ${attributes} view="${HERO_VIEW.slice(7)}" background="${BACKGROUND}" style="display:block;${size}"></reel-player>`;

/** Moves a paused player on by `ms`. */
export const advance = (page, ms) =>
  page.$eval(
    "reel-player",
    ({ view }, step) => {
      view.items[0].update(step);
      view.draw();
    },
    ms,
  );
