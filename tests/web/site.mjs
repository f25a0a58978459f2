// A site in the scratch folder with the player and the demo on it, and the comparison of its pictures with the CPU's.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { DIST, launch, reel, SOURCE, scratch, screenshot, serve, visit } from "./browser.mjs";
import { comparePictures } from "./compare.mjs";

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

/** A screenshot of `selector` must be what `reel render WORDS` draws, as closely as docs/gl-renderer.md says. */
export async function checkPicture(page, name, words, selector = "reel-player") {
  reel("render", ...words, `--background=${BACKGROUND}`, "-o", "wanted.png");
  const clip = await page.locator(selector).boundingBox();
  await comparePictures(page, name, [
    await screenshot(page, name, { clip }),
    readFileSync(join(scratch, "wanted.png")),
  ]);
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
