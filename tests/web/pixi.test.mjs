// The packed package in a bundled page: ReelSprite in PixiJS, and a bundle that is no module.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reel, SHARED, screenshot } from "./browser.mjs";
import { comparePictures } from "./compare.mjs";
import { esbuild, examplesOf, installPackage } from "./package.mjs";
import { BACKGROUND, checkPicture, HERO_VIEW, onPage, write } from "./site.mjs";

installPackage();
write("library.js", 'export * as PIXI from "pixi.js"; export * from "reel-player"; export * from "reel-player/pixi";');
esbuild("library.js", "bundled.js", "--format=esm");

/** Runs in the page. Leaves `app` and `hero`, a paused sprite placed as HERO_VIEW has it. */
async function setUp({ background, init, source = "hero", sprite }) {
  const { PIXI, Movie, ReelSprite } = window.reel;
  const app = new PIXI.Application();
  await app.init({ width: 300, height: 280, background, autoStart: false, autoDensity: true, ...init });
  document.body.append(app.canvas);
  const options = { animation: "walk", autoUpdate: false, x: 160, y: 250, ...sprite };
  const hero = app.stage.addChild(new ReelSprite(await Movie.load(source), options));
  Object.assign(window, { app, hero, PIXI });
}

function inPixi(options, work) {
  const prepared = async (page, errors) => {
    await page.evaluate(setUp, { background: BACKGROUND, ...options });
    await work(page, errors);
  };
  return onPage("", prepared, { script: "bundled.js" });
}

async function check(page, name, words) {
  await page.evaluate(() => window.app.render());
  await checkPicture(page, `pixi-${name}`, words, "canvas");
}

const WALK = ["hero", "-a", "walk"];

test("the manual's example plays, and a tap changes the animation", async () => {
  const example = examplesOf("docs/pixi.md")[0];
  assert.ok(example.trim().split("\n").length <= 10);
  write("example.ts", `${example}\nexport { hero };`);
  const work = async (page) => {
    await page.waitForFunction(() => window.reel?.hero.animator.time > 50);
    const state = () => page.evaluate(() => window.reel.hero.animator.layers[0].tracks.at(-1).state);
    await page.mouse.click(20, 20);
    assert.equal(await state(), "walk");
    await page.mouse.click(200, 180);
    assert.equal(await state(), "hit");
    await screenshot(page.locator("canvas"), "pixi-example");
  };
  await onPage("", work, { script: esbuild("example.ts", "example.js", "--format=esm") });
});

test("it matches reel render as it plays, scales, is dressed, and after a lost context", async () => {
  await inPixi({ init: { antialias: true } }, async (page) => {
    await check(page, "first", [...WALK, "--at=0", HERO_VIEW]);
    await page.evaluate(() => window.hero.update(300));
    await check(page, "later", [...WALK, "--at=300", HERO_VIEW]);
    await page.evaluate(() => window.hero.animator.overrides.skin("crown"));
    const dressed = [...WALK, "--at=300", "--skin=crown"];
    await check(page, "dressed", [...dressed, HERO_VIEW]);
    await page.evaluate(() => window.app.stage.updateTransform({ x: -200.5, y: -100.25, scaleX: 2, scaleY: 2 }));
    const enlarged = [...dressed, "--view=-59.75,-199.875,150,140", "--scale=2"];
    await check(page, "enlarged", enlarged);
    // A mask that hides nothing, so that it is drawn through its texture.
    const mask = () => {
      window.hero.mask = window.app.stage.addChild(new window.PIXI.Graphics().rect(0, 0, 999, 999).fill());
    };
    await page.evaluate(mask);
    await check(page, "through-texture", enlarged);
    await page.evaluate(() => window.hero.update(100));
    enlarged[enlarged.indexOf("--at=300")] = "--at=400";
    await check(page, "through-texture-later", enlarged);
    await page.evaluate(async () => {
      const { canvas, renderer } = window.app;
      const next = (type) => new Promise((heard) => canvas.addEventListener(type, () => setTimeout(heard)));
      const extension = renderer.gl.getExtension("WEBGL_lose_context");
      extension.loseContext();
      await next("webglcontextlost");
      window.app.render();
      extension.restoreContext();
      await next("webglcontextrestored");
    });
    await check(page, "restored", enlarged);
    await page.evaluate(() => {
      const { hero } = window;
      const { mask } = hero;
      hero.mask = null;
      mask.destroy();
    });
    await check(page, "direct-again", enlarged);
  });
});

/** Each runs in the page, on a ReelSprite and then on a plain Sprite of its picture. */
const TREATMENTS = {
  "tint and alpha": (one) => Object.assign(one, { tint: 0x80ff40, alpha: 0.5 }),
  "a render group's alpha and place": (one) => Object.assign(one.parent, { isRenderGroup: true, alpha: 0.6, x: 9 }),
  "a filter on the parent": (one, { AlphaFilter }) =>
    Object.assign(one.parent, { filters: new AlphaFilter({ alpha: 0.7 }) }),
  "blend mode": (one) => Object.assign(one, { blendMode: "add" }),
  mirrored: (one) => one.scale.set(-1, 1),
  filter: (one, { BlurFilter, ColorMatrixFilter }) => {
    one.filters = [new BlurFilter({ strength: 3 }), new ColorMatrixFilter()];
    one.filters[1].negative();
  },
  mask: (one, { Graphics }) => {
    one.mask = one.parent.addChild(new Graphics().circle(160, 130, 70).fill());
  },
  "being a mask": (one, { Graphics }) => {
    one.parent.addChild(new Graphics().rect(0, 0, 300, 280).fill("yellow")).mask = one;
  },
  "z-order": (one, { Graphics }) => {
    one.parent.addChild(new Graphics({ zIndex: -1 }).rect(0, 60, 300, 50).fill("blue"));
    one.parent.addChildAt(new Graphics({ zIndex: 1 }).rect(0, 160, 300, 50).fill("green"), 0);
  },
  "cached parent": (one) => one.parent.cacheAsTexture(true),
};

test("PixiJS treats it as it does a Sprite of its generateTexture", async () => {
  await inPixi({}, async (page) => {
    await page.evaluate(() => {
      const { app, hero, PIXI } = window;
      const { x, y, width, height } = hero.getLocalBounds();
      const texture = app.renderer.generateTexture(hero);
      const place = { x: 160, y: 250 };
      window.make = {
        reel: () => new window.reel.ReelSprite(hero.animator.movie, { ...place, animation: "walk", autoUpdate: false }),
        plain: () => new PIXI.Sprite({ ...place, texture, anchor: { x: -x / width, y: -y / height } }),
      };
      window.show = (kind, treat) => {
        for (const old of app.stage.removeChildren()) old.destroy({ children: true });
        treat(app.stage.addChild(new PIXI.Container()).addChild(window.make[kind]()), PIXI);
        app.render();
      };
      window.show("plain", () => {});
    });
    await check(page, "generated", [...WALK, "--at=0", HERO_VIEW]);
    for (const [name, treat] of Object.entries(TREATMENTS)) {
      const pictures = [];
      for (const kind of ["reel", "plain"]) {
        await page.evaluate(`window.show("${kind}", ${treat})`);
        pictures.push(
          await screenshot(page, `pixi-${name}-${kind}`, { clip: { x: 0, y: 0, width: 300, height: 280 } }),
        );
      }
      await comparePictures(page, name, pictures);
    }
  });
});

test("its bounds follow the pose, events and onRender are passed on, and destroy() lets go", async () => {
  await inPixi({}, async (page) => {
    const seen = await page.evaluate(() => {
      const { app, hero, PIXI } = window;
      const seen = { events: [], renders: 0, slack: [] };
      hero.onEvent = ({ name }) => name && seen.events.push(name);
      hero.onRender = () => seen.renders++;
      for (let step = 0; step < 5; step++) {
        hero.update(170);
        const [outer, inner] = [hero.getLocalBounds(), hero.animator.bounds];
        seen.slack.push(inner.x - outer.x, inner.y - outer.y, outer.maxX - inner.x - inner.width);
        app.render();
      }
      hero.width = 50;
      hero.anchor.set(0.5);
      const { x, width } = hero.getBounds();
      Object.assign(seen, { width, centre: x + width / 2 });
      const tickers = PIXI.Ticker.shared.count;
      hero.autoUpdate = true;
      seen.tickers = [PIXI.Ticker.shared.count - tickers];
      const { source } = hero.texture;
      hero.destroy(true);
      hero.destroy();
      app.render();
      seen.tickers.push(PIXI.Ticker.shared.count - tickers);
      return { ...seen, freed: source.destroyed, children: app.stage.children.length };
    });
    assert.ok(seen.events.includes("step"));
    assert.ok(
      seen.slack.every((gap) => gap >= 0 && gap < 1),
      String(seen.slack),
    );
    assert.ok(Math.abs(seen.width - 50) < 1 && Math.abs(seen.centre - 160) < 10, JSON.stringify(seen));
    assert.deepEqual([seen.renders, seen.tickers, seen.freed, seen.children], [5, [1, 0], true, 0]);
  });
});

const corpus = join(SHARED, "corpus/swf/spirit2159src.swf");
test("a character of the corpus", { skip: !existsSync(corpus) && `there is no ${corpus}` }, async () => {
  reel("convert", corpus, "-o", "spirit", "--binary");
  const options = {
    source: "spirit/animation.reel",
    init: { width: 500, height: 400, antialias: true },
    sprite: { animation: "WAI" },
  };
  await inPixi(options, async (page) => {
    for (const name of ["anim_WAI", "anim_ATT"]) {
      const view = await page.evaluate((state) => {
        const { hero } = window;
        hero.animator.play(state);
        hero.update(700);
        const { x, y, width, height } = hero.getLocalBounds();
        hero.position.set(Math.round(250 - x - width / 2), Math.round(200 - y - height / 2));
        return [-hero.x, -hero.y, 500, 400];
      }, name);
      await check(page, name, ["spirit", "-a", name, "--at=700", `--view=${view}`]);
    }
  });
});

test("bundled as a classic script, it finds reel.wasm beside that", async () => {
  write("classic.js", 'import { Movie } from "reel-player"; window.loading = Movie.load("../hero");');
  esbuild("classic.js", "out.js");
  write("nothing.js", "");
  const work = async (page) => assert.ok(await page.evaluate(async () => (await window.loading).animations.length > 1));
  await onPage('<base href="/elsewhere/"><script src="/out.js"></script>', work, { script: "nothing.js" });
});
