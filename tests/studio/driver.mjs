// Works a page of `reel preview` from disk, on a clock that only the test moves.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, reel, SOURCE, scratch, visit } from "../web/browser.mjs";

export const HERO = join(SOURCE, "samples/hero.swf");
export const GAME = join(SOURCE, "samples/game");
export const GREY = "#66707a";

export function write(path, contents) {
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(
    join(scratch, path),
    typeof contents === "string" || Buffer.isBuffer(contents) ? contents : JSON.stringify(contents),
  );
}

/** A copy of the bundle `hero`, with its animation file changed. */
export function editHero(folder, edit) {
  cpSync(join(scratch, "hero"), join(scratch, folder), { recursive: true });
  const bundle = JSON.parse(readFileSync(join(scratch, "hero/animation.json"), "utf8"));
  write(`${folder}/animation.json`, edit(bundle) ?? bundle);
}

const browser = await launch();
after(() => browser.close());
const sharedPage = await browser.newPage({ offline: true });
await sharedPage.addInitScript(takeOverFrames);

/** Runs in the page, before its own scripts. */
function takeOverFrames() {
  let now = 0;
  let waiting = [];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.runFrame = (ms) => {
    now += ms;
    const callbacks = waiting;
    waiting = [];
    for (const callback of callbacks) callback(now);
    return waiting.length > 0;
  };
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
  };
}

/** Runs in the page. Gives the share of the canvas that is drawn on, and the share that is not as in a PNG. */
async function compareCanvas(base64) {
  const pixelsOf = (image) => {
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, image.width, image.height).data;
  };
  const shown = pixelsOf(document.querySelector("canvas"));
  const wanted = pixelsOf(await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))])));
  const isNear = (at) => Math.abs(shown[at] - wanted[at]) <= 16;
  let [drawn, wrong] = [0, 0];
  for (let at = 0; at < wanted.length; at += 4) {
    if (wanted[at] !== wanted[0]) drawn++;
    if (!(isNear(at) && isNear(at + 1) && isNear(at + 2) && isNear(at + 3))) wrong++;
  }
  return { drawn: drawn / (wanted.length / 4), wrong: wrong / (wanted.length / 4) };
}

/** Each action is followed by a frame in which no time passes, as long as the page has asked for one. */
export class Driver {
  constructor(page) {
    this.page = page;
  }

  async loaded() {
    await this.page.waitForSelector("body[aria-busy=false]", { state: "attached" });
    assert.equal(await this.page.textContent("#failure"), "");
    // The canvas has its size once the browser has laid it out.
    const isSized = () => [...document.querySelectorAll("canvas")].every((c) => Math.abs(c.width - c.clientWidth) <= 1);
    await this.page.waitForFunction(isSized, null, { polling: 20 });
    await this.wait(0);
  }

  /** Gives whether the page wants another frame. */
  wait(ms) {
    return this.page.evaluate((left) => {
      for (; left > 200; left -= 200) runFrame(200);
      return runFrame(left);
    }, ms);
  }

  async do(action, ...values) {
    await this.page[action](...values);
    await this.wait(0);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.wait(0);
    }
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  async text(selector) {
    return (await this.texts(selector)).join(" ");
  }

  /** A table's rows, each as its cells with spaces between. */
  rows(selector) {
    const read = (rows) => rows.map((row) => [...row.cells].flatMap((cell) => cell.textContent || []).join(" "));
    return this.page.$$eval(`${selector} > tr`, read);
  }

  focused() {
    return this.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  }

  /** The point of the world at the top left, and the zoom. */
  async camera() {
    const [zoom, x, y] = (await this.page.getAttribute("#world", "transform")).match(/-?\d[\d.e-]*/g).map(Number);
    return { x: -x, y: -y, zoom };
  }

  /** Where a point of the world is in the window. */
  async onScreen(x, y) {
    const [camera, box] = [await this.camera(), await this.page.locator("#viewport").boundingBox()];
    return [box.x + (x - camera.x) * camera.zoom, box.y + (y - camera.y) * camera.zoom];
  }

  /** As [red, green, blue, alpha]. */
  async colorAt(x, y) {
    const camera = await this.camera();
    const read = ([left, top]) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(document.querySelector("canvas"), -Math.round(left), -Math.round(top));
      return [...context.getImageData(0, 0, 1, 1).data];
    };
    return this.page.evaluate(read, [(x - camera.x) * camera.zoom, (y - camera.y) * camera.zoom]);
  }

  /** The same for the same pixels. */
  async picture() {
    const png = await this.page.$eval("canvas", (canvas) => canvas.toDataURL());
    return createHash("sha1").update(png).digest("hex");
  }

  /** Clicks an animation in the list. */
  choose(name) {
    return this.do("click", `#animations button[title^="${name}"]`);
  }

  /** Clicks a point of the world, and gives the path of the part that is then chosen. */
  async pick(x, y) {
    await this.page.mouse.click(...(await this.onScreen(x, y)));
    await this.wait(0);
    return this.text("#part-facts > :nth-child(2)");
  }

  /** Whether all of an element's height is inside another's. */
  async isWithin(inner, outer) {
    const [a, b] = [await this.page.locator(inner).boundingBox(), await this.page.locator(outer).boundingBox()];
    return a.y >= b.y - 1 && a.y + a.height <= b.y + b.height + 1;
  }

  /** The share of the canvas, whose background must be GREY, that is not as `reel render WORDS` draws it. */
  async differenceFrom(...words) {
    const { x, y, zoom } = await this.camera();
    const [width, height] = await this.page.$eval("canvas", (canvas) => [canvas.width, canvas.height]);
    const view = `--view=${x},${y},${width / zoom},${height / zoom}`;
    reel("render", ...words, view, `--scale=${zoom}`, `--background=${GREY}`, "-o", "wanted.png");
    const { drawn, wrong } = await this.page.evaluate(
      compareCanvas,
      readFileSync(join(scratch, "wanted.png"), "base64"),
    );
    assert.ok(drawn > 0.02, `reel render ${words.join(" ")} draws next to nothing`);
    return wrong;
  }

  async shows(...words) {
    const wrong = await this.differenceFrom(...words);
    assert.ok(wrong < 0.0005, `${(wrong * 100).toFixed(2)}% of the picture is not as reel render ${words.join(" ")}`);
  }
}

/**
 * Runs `work(driver, errors)` on a page in the scratch folder, which must log no error and ask the network for nothing.
 * Less motion is preferred unless the options say otherwise, so it starts out paused.
 */
export async function drive(file, work, { viewport = { width: 1100, height: 600 }, ...media } = {}) {
  await sharedPage.setViewportSize(viewport);
  await sharedPage.emulateMedia({ reducedMotion: "reduce", colorScheme: "light", ...media });
  await visit(sharedPage, pathToFileURL(join(scratch, file)).href, async (page, errors) => {
    const driver = new Driver(page);
    await driver.loaded();
    await work(driver, errors);
    assert.equal(await page.textContent("#failure"), "");
  });
}

export const useGrey = (driver) => driver.do("check", `[name=background][value="${GREY}"]`);
