// A SWF figure in the stock WebGAL engine, played as a reader would: through a motion change, a save and a load.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { BUILD, launch, reel, SOURCE, scratch, screenshot, serve, skipAll } from "../web/browser.mjs";
import { comparePictures } from "../web/compare.mjs";

const ENGINE = join(BUILD, "webgal-engine/dist");
if (!existsSync(ENGINE)) skipAll(`there is no ${ENGINE}; make hosts fetches it`);

const SCENE = `changeBg:meadow.webp -duration=0 -next;
changeFigure:hero.swf -motion=walk -left -next;
Fox:One;
changeFigure:hero.swf -left -motion=hit -fade=900 -skin=crown -next;
setTransform:{"position":{"x":600,"y":100},"scale":{"x":0.7,"y":0.7},"rotation":0.2,"saturation":0.3} -target=fig-left -duration=0 -next;
Fox:Two;
changeFigure:hero.swf -left -motion=idle -skin=none -next;
Fox:Three;
changeFigure:none -left -exitDuration=0 -next;
Fox:Four;
`;

function write(path, contents) {
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(join(scratch, path), contents);
}

cpSync(ENGINE, scratch, { recursive: true });
cpSync(join(SOURCE, "samples/game"), join(scratch, "game"), { recursive: true });
write("game/config.txt", "Game_name:Fox;\nGame_key:reel-test;\n");
write("game/template/template.json", "{}");
write("game/scene/start.txt", SCENE.replaceAll("\n", "\r\n"));
reel("webgal", "install", ".");

const browser = await launch();
const server = await serve();
after(async () => {
  await browser.close();
  server.close();
});
const page = await browser.newPage({ viewport: { width: 960, height: 540 }, serviceWorkers: "block" });
const errors = [];
// The engine tries to play a voice that this game does not have.
page.on("pageerror", ({ message }) => /no supported source/.test(message) || errors.push(message));
page.on("console", (message) => /^reel:|GL_INVALID|WebGL: INVALID/.test(message.text()) && errors.push(message.text()));
await page.route(
  (url) => !url.href.startsWith(server.url) || url.pathname.endsWith(".ttf"),
  (route) => route.abort(),
);
await page.addInitScript(() => localStorage.setItem("lang", "1"));

const until = (condition, argument) => page.waitForFunction(condition, argument, { polling: 50, timeout: 90_000 });
const press = (text) => page.getByText(text, { exact: true }).first().dispatchEvent("click");
const tracks = () =>
  page.evaluate(() => window.reelFigures.animator("fig-left").layers[0].tracks.map(({ state }) => state));
const plays = (state) =>
  until(
    (name) => String(window.reelFigures.animator("fig-left")?.layers[0].tracks.map((t) => t.state)) === name,
    state,
  );

async function start() {
  await page.goto(`${server.url}index.html`);
  await until(() => window.PIXIapp);
  // Software WebGL is slow at the stage's size, so only what is looked at is drawn.
  await page.evaluate(() => {
    const { currentApp } = window.PIXIapp;
    currentApp.ticker.remove(currentApp.render, currentApp);
    // Without frames to wait for, the figures' drawing would pile up.
    const { gl } = currentApp.renderer;
    currentApp.ticker.add(() => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)));
  });
  await page.locator(".html-body__title-enter").dispatchEvent("click");
  await press("START");
}

/** The first click may only finish the text. */
async function advanceTo(text) {
  while (!(await page.locator("#textBoxMain").innerText()).replace(/\s/g, "").includes(text)) {
    await page.locator("#FullScreenClick").dispatchEvent("click");
    await page.waitForTimeout(300);
  }
}

/** The engine's canvas, with the motion at its start, against `reel render` of a scene that ends the same way. */
async function checkCanvas(name, scene, limits) {
  const shown = await page.evaluate(async () => {
    const animator = window.reelFigures.animator("fig-left");
    animator.speed = 0;
    animator.seek(0);
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const { currentApp } = window.PIXIapp;
    currentApp.render();
    animator.speed = 1;
    return currentApp.view.toDataURL().split(",")[1];
  });
  await screenshot(page, `webgal-${name}`);
  write("game/scene/wanted.txt", `changeBg:meadow.webp -duration=0 -next;\n${scene}`);
  reel("render", "game/scene/wanted.txt", "--at=0", "-o", "wanted.png");
  await comparePictures(page, name, [Buffer.from(shown, "base64"), readFileSync(join(scratch, "wanted.png"))], limits);
}

test("only a SWF figure's statements are rewritten", async () => {
  const swf = "changeFigure:a b.SWF";
  const cases = [
    [`${swf} -skin=hat=crown -next; -skin=x`, `${swf} -expression=hat=crown -next; -skin=x`],
    [`${swf} -fade=80 -motion=big jump -left;`, `${swf} -fade=80 -motion=big jump@fade=80 -left;`],
    [`${swf}?v=2 -motion=a\r\n  -fade=0\r\n  -skin=b`, `${swf}?v=2 -motion=a@fade=0\r\n  -fade=0\r\n  -expression=b`],
    [`${swf} \\\n-skin=b;`, `${swf} \\\n-expression=b;`],
    ["changeFigure:a.skel -skin=b -motion=a -fade=1;"],
    [`Ann:${swf} -skin=b;`],
  ];
  await page.goto(`${server.url}index.html`);
  for (const [written, read = written] of cases) {
    write("game/scene/case.txt", written);
    const fetched = await page.evaluate(() => {
      const request = new XMLHttpRequest();
      request.open("GET", "game/scene/case.txt", false);
      request.send();
      return request.responseText;
    });
    assert.equal(fetched, read);
  }
});

test("a SWF figure is shown, cross-faded, dressed, transformed, saved, loaded and removed", async () => {
  await start();
  await plays("walk");
  await until(() => window.PIXIapp.getAllLockedObject().length === 0);
  // The two convert the SWF at slightly different scales, so outlines differ by a fraction of a pixel.
  const limits = { most: 128, mean: 0.3 };
  await checkCanvas("entered", "changeFigure:hero.swf -motion=walk -left -duration=0;", limits);

  // A large skin reaches outside the figure's box in the same way.
  const shift = (x) => {
    const animator = window.reelFigures.animator("fig-left");
    animator.transform = { ...animator.transform, tx: animator.transform.tx + x };
  };
  await page.evaluate(shift, 600);
  const shifted = 'changeFigure:hero.swf -motion=walk -left -duration=0 -transform={"position":{"x":600}};';
  await checkCanvas("outside-its-box", shifted, limits);
  await page.evaluate(shift, -600);

  await advanceTo("Two");
  await until(() => window.reelFigures.animator("fig-left").layers[0].tracks.length === 2);
  assert.deepEqual(await tracks(), ["walk", "hit"]);
  await plays("hit");
  const transform = SCENE.match(/setTransform:(\S+)/)[1];
  const changed = `changeFigure:hero.swf -motion=hit -skin=crown -left -duration=0 -transform=${transform};`;
  await checkCanvas("changed", changed, limits);
  await press("Quickly Save");

  await advanceTo("Three");
  await plays("idle");
  await press("Quickly Load");
  await plays("hit");
  await checkCanvas("loaded", changed, limits);

  await start();
  await plays("walk");
  await press("Quickly Load");
  await plays("hit");
  await checkCanvas("loaded-after-restart", changed, limits);

  await advanceTo("Four");
  await until(() => window.PIXIapp.figureObjects.length === 0 && !window.reelFigures.animator("fig-left"));
  assert.deepEqual(errors, []);
});
