// The page of docs/tutorial.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { BUILD, DIST, launch, SOURCE, scratch, screenshot, serve, visit } from "./browser.mjs";

const browser = await launch();
after(() => browser.close());

test("the character walks, reports its footfall, and stands at a click", async () => {
  const env = { ...process.env, PATH: BUILD + delimiter + process.env.PATH };
  execFileSync(join(SOURCE, "tools/tutorial.py"), [scratch, "On a page"], { env });
  for (const name of ["reel.js", "reel.wasm"]) cpSync(join(DIST, name), join(scratch, name));
  const server = await serve();
  try {
    const page = await browser.newPage();
    const footfall = page.waitForEvent("console", (message) => message.text() === "footfall");
    await visit(page, `${server.url}index.html`, async () => {
      await footfall;
      await screenshot(page, "tutorial");
      await page.evaluate(() => {
        const { animator } = document.querySelector("reel-player");
        window.playing = () => animator.layers[0].tracks.map(({ state }) => state).join();
      });
      assert.equal(await page.evaluate(() => playing()), "walk");
      await page.click("reel-player");
      await page.waitForFunction(() => playing() === "idle");
    });
  } finally {
    server.close();
  }
});
