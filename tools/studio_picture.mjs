#!/usr/bin/env node
// Makes docs/images/studio.png, the README's picture of the studio: the demo character in the middle of a cross-fade.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch, reel, SOURCE, scratch, visit } from "../tests/web/browser.mjs";

const LOOK = { viewport: { width: 1200, height: 700 }, colorScheme: "dark", reducedMotion: "reduce" };

async function pose(page) {
  await page.waitForSelector("body[aria-busy=false]");
  await page.fill("#background-color", "#dfe8f0");
  await page.selectOption("#skins select", { label: "crown" });
  await page.fill("#fade-ms", "400");
  // In one go, so that no time passes between the clicks.
  await page.evaluate(() => {
    const steps = Array(6).fill("#step-forward");
    for (const button of ["#animations > :nth-child(2)", ...steps]) document.querySelector(button).click();
    document.activeElement.blur();
  });
  await page.click("#parts [aria-label=head] .twisty");
  await page.waitForSelector("#parts [aria-label=hat]");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(SOURCE, "docs/images/studio.png") });
}

reel("preview", join(SOURCE, "samples/hero.swf"), "--scale=2", "-o", "studio.html");
const browser = await launch();
await visit(await browser.newPage(LOOK), pathToFileURL(join(scratch, "studio.html")).href, pose);
await browser.close();
