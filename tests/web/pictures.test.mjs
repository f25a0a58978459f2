// What Chromium shows, against the CPU renderer.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reel, SHARED, SOURCE, scratch } from "./browser.mjs";
import { advance, BACKGROUND, checkPicture, HERO, HERO_VIEW, heroPlayer, onPage, write } from "./site.mjs";

const setSource = (page, source) =>
  page.$eval("reel-player", (element, src) => Object.assign(element, { src }).ready, source);

for (const script of ["reel.js", "reel.lite.js"]) {
  test(`${script} plays every form of bundle`, async () => {
    const forms = [
      { name: "pages", options: ["--page-size=128"], file: "" },
      { name: "binary", options: ["--binary", "--webp"], file: "/animation.reel" },
      { name: "images", options: ["--images"], file: "/animation.json" },
    ];
    const work = async (page) => {
      for (const { name, options, file } of forms) {
        reel("convert", HERO, "-o", name, ...options);
        await setSource(page, name + file);
        await advance(page, 300);
        await checkPicture(page, `${script}-${name}`, [name, "-a", "walk", "--skin=crown", "--at=300", HERO_VIEW]);
      }
    };
    await onPage(heroPlayer('animation="walk" skin="hat=crown" paused'), work, { script });
  });
}

test("a padded bundle is drawn from mipmaps", async () => {
  reel("convert", HERO, "-o", "padded", "--padding=8");
  await onPage(heroPlayer('src="padded" animation="walk" paused', "width:60px"), async (page) => {
    const words = ["padded", "-a", "walk", "--at=0", HERO_VIEW, "--scale=0.2"];
    // Without mipmaps it would match the CPU's picture, and an incomplete texture would be black.
    await assert.rejects(checkPicture(page, "mipmaps", words), /up to ([7-9]|[123]\d) apart, [01]\.\d+ on average/);
  });
});

test("masks, blends and filters", async () => {
  cpSync(join(SOURCE, "tests/fixtures/v1/json"), join(scratch, "sampler"), { recursive: true });
  const body = `<reel-player src="sampler" view="stage" paused background="${BACKGROUND}" style="display:block;width:384px">`;
  await onPage(body, (page) =>
    checkPicture(page, "sampler", ["sampler", "--frame=0", "--root=keep", "--view=0,0,96,64", "--scale=4"]),
  );
});

test("a cross-fade, and a dissolve", async () => {
  await onPage(heroPlayer('src="hero" animation="walk" paused'), async (page) => {
    const actions = [{ op: "play", state: "walk" }];
    for (const [index, mode] of ["pose", "dissolve"].entries()) {
      const state = ["hit", "idle"][index];
      await page.$eval("reel-player", ({ animator }, call) => animator.crossFade(...call), [state, 300, { mode }]);
      await advance(page, 130);
      actions.push({ op: "cross_fade", state, duration: 300, mode }, { op: "update", dt: 130 });
      write("fade.jsonl", actions.map((action) => JSON.stringify(action)).join("\n"));
      await checkPicture(page, mode, ["hero", "--actions=fade.jsonl", `--at=${130 * (index + 1)}`, HERO_VIEW]);
    }
  });
});

test("the demo scene", async () => {
  // The command line would convert a SWF afresh, at the scale shown.
  const script = readFileSync(join(scratch, "game/scene/demo.txt"), "utf8");
  write("game/scene/converted.txt", script.replaceAll("hero.swf", "hero"));
  const body = `<reel-player src="game/scene/converted.txt" paused background="${BACKGROUND}" style="display:block;width:640px">`;
  await onPage(body, async (page) => {
    for (const ms of [1000, 4500]) {
      await page.$eval("reel-player", ({ stage }, time) => Object.assign(stage, { time }), ms);
      await advance(page, 0);
      await checkPicture(page, `scene-${ms}`, ["game/scene/converted.txt", `--at=${ms}`, "--scale=0.25"]);
    }
  });
});

/** Runs in the page. Shows the animation at 700 ms, a pixel to a unit, and gives the view. */
function playAndFrame(element, animation) {
  element.animation = animation;
  element.animator.update(700);
  const { x, y, width, height } = element.animator.bounds;
  const view = [x, y, width, height].map(Math.round);
  element.setAttribute("view", view);
  element.style = `display:block;width:${view[2]}px;height:${view[3]}px`;
  return view;
}

const corpus = join(SHARED, "corpus/swf/spirit2159src.swf");
test("a character of the corpus", { skip: !existsSync(corpus) && `there is no ${corpus}` }, async () => {
  reel("convert", corpus, "-o", "spirit", "--binary");
  await onPage(`<reel-player src="spirit/animation.reel" paused background="${BACKGROUND}">`, async (page) => {
    for (const { name } of await page.$eval("reel-player", ({ animator }) => animator.movie.animations.slice(0, 2))) {
      const view = await page.$eval("reel-player", playAndFrame, name);
      await page.waitForFunction((width) => document.querySelector("reel-player").view.canvas.width === width, view[2]);
      await checkPicture(page, `corpus-${name}`, ["spirit", "-a", name, "--at=700", `--view=${view}`]);
    }
  });
});

test("a draw list says whose pages its batches show, and has its marks", async () => {
  const work = async (page) => {
    const seen = await page.evaluate(async () => {
      const { DrawList, Movie, Player, Renderer } = window.reel;
      const context = (type) => document.createElement("canvas").getContext(type);
      const renderer = new Renderer(context("webgl2"));
      const list = new DrawList();
      let refusal;
      try {
        // An engine gives a WebGL 1 context this method.
        new Renderer(Object.assign(context("webgl"), { createVertexArray() {} }));
      } catch (error) {
        refusal = `${error.code}: ${error.message}`;
      }
      const movies = await Promise.all([Movie.load("hero"), Movie.load("marked")]);
      list.begin();
      for (const movie of movies) new Player(movie).draw(list);
      renderer.draw(list);
      const owners = list.batches.map(({ picture, page, texture }) => [
        movies.indexOf(picture),
        picture.pages[page].name === texture,
      ]);
      const marks = list.marks.map(({ type, batches, filters }) => [
        type,
        batches?.[0].picture === movies[1],
        filters?.[0]?.type,
      ]);
      list.flatten();
      return {
        flattened: list.marks.length === 0 && list.batches.length > 0,
        refusal,
        owners: [...new Set(owners.map(String))],
        marks: marks.map(String),
        drawn: renderer.stats.drawCalls,
      };
    });
    assert.match(seen.refusal, /^unsupported: reel needs a WebGL 2 context/);
    assert.ok(seen.flattened);
    assert.deepEqual(seen.owners, ["0,true", "1,true"]);
    const count = (pattern) => seen.marks.filter((mark) => pattern.test(mark)).length;
    assert.ok(count(/^mask,true/) > 0 && count(/^group,false,\w+/) > 0 && seen.drawn > 0, seen.marks.join(" "));
    assert.equal(count(/^end/), count(/^(mask|group|mix)/));
  };
  cpSync(join(SOURCE, "tests/fixtures/v1/json"), join(scratch, "marked"), { recursive: true });
  await onPage("", work);
});
