// <reel-player> and its view, as a page uses them.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch, screenshot } from "./browser.mjs";
import { writeLibrary } from "./library.mjs";
import { checkPicture, HERO_VIEW, heroPlayer, newPage, onPage, server, write } from "./site.mjs";

const STILL = ["hero", "--at=0", HERO_VIEW];

const nextEvent = (page, type) =>
  page.$eval(
    "reel-player",
    (element, name) => new Promise((heard) => element.addEventListener(name, ({ detail }) => heard(detail))),
    type,
  );
const setAttribute = (page, ...pair) =>
  page.$eval("reel-player", (element, [name, value]) => element.setAttribute(name, value), pair);
const message = (page) => page.locator("reel-player p").textContent();
const canvasIs = (page, width) =>
  page.waitForFunction((pixels) => document.querySelector("reel-player").view.canvas.width === pixels, width);

for (const script of ["reel.js", "reel.lite.js"]) {
  test(`${script} plays by itself, and reports events, loops and the end`, async () => {
    const work = async (page) => {
      const plain = { name: null, data: null, part: null };
      const { type, state, name } = await nextEvent(page, "reel-event");
      assert.deepEqual([type, state, name], ["event", "walk", "step"]);
      assert.deepEqual(await nextEvent(page, "reel-loop"), { ...plain, type: "loop", state: "walk" });
      const finish = await page.$eval("reel-player", (element) => {
        element.toggleAttribute("once");
        element.animation = "hit";
        return new Promise((heard) =>
          element.addEventListener("reel-finish", ({ detail }) => detail.state === "hit" && heard(detail)),
        );
      });
      assert.deepEqual(finish, { ...plain, type: "finish", state: "hit" });
    };
    await onPage('<reel-player src="hero" animation="walk" speed="4"></reel-player>', work, { script });
  });
}

for (const script of ["reel.js", "reel.lite.js"]) {
  test(`${script} opens a library on its likeliest symbol, and plays another once`, async () => {
    writeLibrary(`library-${script}`);
    const work = async (page) => {
      assert.equal((await nextEvent(page, "reel-loop")).state, "idle");
      const finished = await page.$eval("reel-player", (element) => {
        element.toggleAttribute("once");
        element.animation = "hit";
        return new Promise((heard) =>
          element.addEventListener("reel-finish", ({ detail }) => detail.state === "hit" && heard(detail.state)),
        );
      });
      assert.equal(finished, "hit");
    };
    await onPage(`<reel-player src="library-${script}/" speed="8"></reel-player>`, work, { script });
  });
}

test("it has an image's size and shape", async () => {
  const styles = ["", "width:100px", "height:140px", "width:2000px"];
  const body = styles.map(
    (style) => `<reel-player src="hero" view="0 0 300 280" paused style="${style}"></reel-player>`,
  );
  await onPage(body.join(""), async (page) => {
    const sizes = await page.$$eval("reel-player", (all) => all.map((one) => `${one.offsetWidth}x${one.offsetHeight}`));
    assert.deepEqual(sizes, ["300x280", "100x93", "150x140", "800x747"]);
  });
});

test("it is sharp on a dense screen, and after resizing", async () => {
  const work = async (page) => {
    await canvasIs(page, 600);
    await checkPicture(page, "dense", [...STILL, "--scale=2"]);
    await setAttribute(page, "style", "display:block;width:150px");
    await canvasIs(page, 300);
    await checkPicture(page, "resized", STILL);
    const point = await page.$eval("reel-player", ({ view }) => view.toWorld({ clientX: 80, clientY: 125 }));
    assert.deepEqual(point, { x: 0, y: 0 });
  };
  await onPage(heroPlayer('src="hero" paused'), work, { page: await newPage({ deviceScaleFactor: 2 }) });
});

test("it comes back after a lost context", async () => {
  await onPage(heroPlayer('src="hero" paused'), async (page) => {
    await page.$eval("reel-player", async ({ view }) => {
      const loser = view.canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      const event = (name) => new Promise((heard) => view.canvas.addEventListener(name, () => setTimeout(heard)));
      loser.loseContext();
      view.draw();
      await event("webglcontextlost");
      view.draw();
      loser.restoreContext();
      await event("webglcontextrestored");
    });
    await checkPicture(page, "restored", STILL);
  });
});

test("a page holds more players than a browser has contexts", async () => {
  const small = '<reel-player src="hero" paused style="width:40px"></reel-player>';
  await onPage(heroPlayer('id="first" src="hero" paused') + small.repeat(18), async (page) => {
    await page.evaluate((html) => {
      document.body.insertAdjacentHTML("afterbegin", html);
      return document.querySelector("#last").ready;
    }, heroPlayer('id="last" src="hero" paused'));
    await page.waitForFunction(() => document.querySelector("#last").view.canvas.width === 300);
    await checkPicture(page, "many-first", STILL, "#first");
    await checkPicture(page, "many-last", STILL, "#last");
    await screenshot(page, "many");
  });
});

test("moving it keeps what has loaded, and removing it frees that", async () => {
  await onPage(heroPlayer('src="hero" paused'), async (page) => {
    const seen = await page.$eval("reel-player", async (element) => {
      const { animator } = element;
      document.body.append(element);
      await new Promise(setTimeout);
      const kept = element.animator === animator;
      element.remove();
      await new Promise(setTimeout);
      const freed = element.view === null && element.animator === null;
      document.body.append(element);
      await element.ready;
      return { kept, freed };
    });
    assert.deepEqual(seen, { kept: true, freed: true });
    await canvasIs(page, 300);
    await checkPicture(page, "returned", STILL);
  });
});

test("of two sources in a row, the later wins", async () => {
  await onPage(heroPlayer("paused"), async (page) => {
    const loads = await page.$eval("reel-player", async (element) => {
      let count = 0;
      element.addEventListener("load", () => count++);
      element.src = "game/scene/demo.txt";
      const overtaken = element.ready;
      await null;
      element.src = "hero";
      await overtaken;
      return [count, element.stage, element.animator.movie.name];
    });
    assert.deepEqual(loads, [1, null, "hero"]);
  });
});

test("a framework may assign to properties in place of attributes, and unset them", async () => {
  await onPage(heroPlayer("paused"), async (page) => {
    const assign = (properties) =>
      page.$eval(
        "reel-player",
        async (element, values) => {
          await Object.assign(element, values).ready;
          return [element.getAttributeNames().sort().join(" "), element.animator && element.view.world];
        },
        properties,
      );
    const world = { x: 1, y: 2, width: 30, height: 40 };
    const set = await assign({ view: "1,2,30,40", src: "hero", animation: "walk", paused: undefined });
    assert.deepEqual(set, ["animation background src style view", world]);
    const unset = await assign({ src: undefined, animation: undefined, view: null });
    assert.deepEqual(unset, ["background style", null]);
    assert.equal(await message(page), "");
  });
});

test("a controller drives it", async () => {
  const states = [
    { name: "rest", clip: "idle", transitions: [{ to: "flinch", conditions: [{ parameter: "hit" }] }] },
    { name: "flinch", clip: "hit", wrap: "once", speed: 4 },
  ];
  const clips = { idle: { animation: "idle" }, hit: { animation: "hit" } };
  const layers = [{ name: "body", default_state: "rest", states }];
  write("controller.json", JSON.stringify({ parameters: [{ name: "hit", type: "trigger" }], clips, layers }));
  await onPage('<reel-player src="hero" controller="controller.json"></reel-player>', async (page) => {
    const finish = nextEvent(page, "reel-finish");
    await page.$eval("reel-player", ({ animator }) => animator.trigger("hit"));
    assert.equal((await finish).state, "flinch");
  });
});

test("what goes wrong is one message, as text", async () => {
  for (const name of ["no-page", "bad-page", "bad-json"]) {
    cpSync(join(scratch, "hero"), join(scratch, name), { recursive: true });
  }
  rmSync(join(scratch, "no-page/atlas-0.png"));
  write("bad-page/atlas-0.png", "not a picture");
  write("bad-json/animation.json", '{"name": \n oops');
  const cases = [
    ["src", "nowhere", /nowhere\/: cannot read: it has no animation.json or animation.reel$/],
    ["src", "no-page", /no-page\/atlas-0.png: cannot read: there is no such file$/],
    ["src", "bad-page", /bad-page\/atlas-0.png: cannot decode the image/],
    ["src", "bad-json", /bad-json\/animation.json:2:2: /],
    ["src", "hero.swf", /^hero.swf: .*reel convert/],
    ["src", "hero", /^$/],
    ["animation", "</p><b>", /<\/p><b>.*idle.*walk.*hit/],
    ["animation", "walk", /^$/],
    ["view", "0,0,10", /^view="0,0,10": it must be all, stage, or X,Y,W,H/],
    ["view", "0 0 -5 5", /^view="0 0 -5 5": /],
    ["view", "all", /^$/],
    ["fit", "fill", /^fit="fill": it must be contain, cover or none$/],
    ["fit", "", /^$/],
    ["background", "bleu", /^background="bleu": it must be a CSS colour$/],
    ["background", "blue", /^$/],
    ["speed", "fast", /^speed="fast": it must be a number$/],
    ["speed", "-1.5", /^$/],
    ["fade", "-1", /^fade="-1": it must be milliseconds/],
    ["fade", "0.3s", /^fade="0.3s": /],
    ["fade", "300ms", /^$/],
    ["skin", "wig", /wig.*crown/],
  ];
  await onPage("<reel-player paused></reel-player>", async (page, errors) => {
    await page.$eval("reel-player", (element) => {
      window.heard = [];
      element.addEventListener("error", (event) => window.heard.push(event.error.message));
    });
    for (const [attribute, value, wanted] of cases) {
      await setAttribute(page, attribute, value);
      await page.$eval("reel-player", (element) => element.ready.catch(() => {}));
      const shown = await message(page);
      assert.match(shown, wanted);
      assert.deepEqual(await page.evaluate(() => window.heard.splice(0)), shown ? [shown] : []);
    }
    await screenshot(page.locator("reel-player"), "error");
    const notFound = errors.splice(0).map((error) => error.match(/404.*\d\/(.*)\)/)?.[1]);
    assert.deepEqual(notFound, ["nowhere/animation.json", "nowhere/animation.reel", "no-page/atlas-0.png"]);
  });
});

test("every wrong attribute is reported on loading, and shown until it is mended", async () => {
  const listen = "<script>heard = []; addEventListener('error', (event) => heard.push(event.message), true)</script>";
  await onPage(`${listen}<reel-player src="hero" fit="x" background="x" speed="x" fade="x" view="x">`, async (page) => {
    const subjects = (messages) => messages.map((text) => text.split("=")[0]).join(" ");
    assert.equal(subjects(await page.evaluate(() => window.heard)), "fit background speed fade view");
    await setAttribute(page, "speed", "2");
    assert.equal(subjects((await message(page)).split("\n")), "fit background fade view");
    await nextEvent(page, "reel-loop");
  });
});

test("a scene reports a missing figure, and plays on without it", async () => {
  write("game/scene/missing.txt", "changeFigure:hero.swf -left -next;\nchangeFigure:ghost.png -right;\n");
  await onPage("<reel-player></reel-player>", async (page, errors) => {
    const heard = await page.$eval("reel-player", async (element) => {
      const events = [];
      for (const type of ["error", "load"])
        element.addEventListener(type, (event) => events.push(event.message ?? type));
      await Object.assign(element, { src: "game/scene/missing.txt" }).ready;
      return events;
    });
    assert.match(heard.join("|"), /^game\/scene\/missing.txt:2: .*figure\/ghost.png: cannot read[^|]*\|load$/);
    assert.equal(await message(page), heard[0]);
    assert.match(errors.pop(), /404.*ghost.png/);
  });
});

test("a scene is clipped to its stage, also in a canvas that shares a context", async () => {
  write("game/scene/off.txt", 'changeFigure:hero.swf -transform={"position":{"x":1280}};\n');
  const player = (id) =>
    `<reel-player id=${id} src=game/scene/off.txt background=#00f paused style="display:block;width:800px;height:180px"></reel-player>`;
  const others = '<reel-player src="hero" paused style="width:20px"></reel-player>'.repeat(6);
  await onPage(player("own"), async (page) => {
    for (const html of [others, player("sharing")]) {
      await page.evaluate((more) => {
        document.body.insertAdjacentHTML("beforeend", more);
        return document.body.lastElementChild.ready;
      }, html);
    }
    for (const id of ["#own", "#sharing"]) {
      await page.waitForFunction((which) => document.querySelector(which).view.canvas.width === 800, id);
      const lastColumn = await page.$eval(id, ({ view }) => {
        view.items[0].update(2000);
        view.draw();
        const context = new OffscreenCanvas(800, 180).getContext("2d");
        context.drawImage(view.canvas, 0, 0);
        const pixels = new Uint32Array(context.getImageData(0, 0, 800, 180).data.buffer);
        return pixels.reduce((last, pixel, at) => (pixel === 0xffff0000 ? last : Math.max(last, at % 800)), 0);
      });
      assert.equal(lastColumn, 559, id);
    }
    await screenshot(page, "clipped");
  });
});

test("a track that has been replaced neither finishes nor loops", async () => {
  for (const once of ["once", ""]) {
    await onPage(`<reel-player src="hero" animation="hit" fade="5000" speed="0" ${once}>`, async (page) => {
      const [halfway, atEnd] = await page.$eval("reel-player", (element) => {
        const heard = [];
        for (const type of ["reel-finish", "reel-loop"]) element.addEventListener(type, () => heard.push(type));
        const { animator, view } = element;
        const { length } = animator.movie.animation("hit");
        const step = (fraction) => {
          animator.speed = 1;
          view.items[0].update(length * fraction);
          view.onframe();
          return heard.splice(0);
        };
        step(0.9);
        element.animation = "hit";
        return [step(0.6), step(0.6)];
      });
      assert.deepEqual([halfway, atEnd], [[], [once ? "reel-finish" : "reel-loop"]]);
    });
  }
});

test("with a controller, once holds a looping state, and without animation the default state returns", async () => {
  const states = ["idle", "walk"].map((name) => ({ name, clip: name }));
  const layers = [{ name: "body", default_state: "walk", states }];
  write(
    "looping.json",
    JSON.stringify({ clips: { idle: { animation: "idle" }, walk: { animation: "walk" } }, layers }),
  );
  await onPage(
    '<reel-player src="hero" controller="looping.json" animation="idle" speed="8" fade="0">',
    async (page) => {
      assert.equal((await nextEvent(page, "reel-loop")).state, "idle");
      const finish = await page.$eval("reel-player", (element) => {
        element.toggleAttribute("once");
        element.removeAttribute("animation");
        return new Promise((heard) => element.addEventListener("reel-finish", ({ detail }) => heard(detail)));
      });
      assert.equal(finish.state, "walk");
    },
  );
});

test("with a controller, the view holds the symbols that its states play, and no others", async () => {
  writeLibrary("library");
  const layers = [{ name: "body", states: ["idle", "walk"].map((name) => ({ name, clip: name })) }];
  const clips = { idle: { animation: "idle" }, walk: { animation: "walk" } };
  write("two.json", JSON.stringify({ clips, layers }));
  await onPage('<reel-player src="library" controller="two.json" paused>', async (page) => {
    const [shown, played, all] = await page.$eval("reel-player", ({ view, animator: { movie } }) => [
      view.world,
      movie.bounds(["idle", "walk"]),
      movie.bounds(),
    ]);
    assert.deepEqual(shown, played);
    assert.notDeepEqual(shown, all);
  });
});

test("a bundle with no images is one request", async () => {
  mkdirSync(join(scratch, "blank"));
  const animations = { default: { total_frames: 1, time_lines: {} } };
  write("blank/animation.json", JSON.stringify({ name: "blank", frame_rate: 24, base_animations: {}, animations }));
  server.requests.length = 0;
  await onPage('<reel-player src="blank">', async (page) => {
    assert.equal(await message(page), "");
    assert.deepEqual(
      server.requests.filter((path) => path.startsWith("/blank")),
      ["/blank/animation.json"],
    );
  });
});

for (const script of ["reel.js", "reel.lite.js"]) {
  test(`${script} goes back to the first animation, and keeps a page's overrides when the skin changes`, async () => {
    const work = async (page) => {
      await page.$eval("reel-player", (element) => {
        (element.animator ?? element.player).overrides.hide("tail");
        element.removeAttribute("animation");
        element.removeAttribute("skin");
      });
      await canvasIs(page, 300);
      await checkPicture(page, `undressed-${script}`, [...STILL, "--hide=tail"]);
      await setAttribute(page, "skin", "hat=crown");
      await checkPicture(page, `dressed-${script}`, [...STILL, "--hide=tail", "--skin=crown"]);
    };
    await onPage(heroPlayer('src="hero" animation="walk" skin="crown" paused'), work, { script });
  });
}

test("a background may be a variable or currentColor, and follows the page's changes", async () => {
  const body = '<div style="--c:#102030;color:#405060"><reel-player src="hero" paused background="var(--c)">';
  await onPage(body, async (page) => {
    const cornerIs = (color) =>
      page.waitForFunction((wanted) => {
        const { view } = document.querySelector("reel-player");
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        view.draw();
        context.drawImage(view.canvas, 0, 0);
        return context.getImageData(0, 0, 1, 1).data.join() === wanted;
      }, color);
    const restyle = (...pair) => page.$eval("div", ({ style }, property) => style.setProperty(...property), pair);
    await cornerIs("16,32,48,255");
    await restyle("--c", "red");
    await cornerIs("255,0,0,255");
    await setAttribute(page, "background", "currentColor");
    await cornerIs("64,80,96,255");
    await restyle("color", "lime");
    await cornerIs("0,255,0,255");
  });
});

test("without WebGL 2 it says so", async () => {
  const body = "<script>HTMLCanvasElement.prototype.getContext = () => null</script><reel-player src=hero>";
  await onPage(body, async (page) => assert.match(await message(page), /needs WebGL 2/));
});

test("the lite build says what it lacks", async () => {
  const work = async (page) => assert.match(await message(page), /scenes and controllers need reel.js/);
  await onPage("<reel-player src=game/scene/demo.txt>", work, { script: "reel.lite.js" });
});

test("the standalone script needs no other file", async () => {
  write("nothing.js", "");
  const work = async (page) => {
    assert.ok(!server.requests.some((path) => path.endsWith(".wasm")));
    await canvasIs(page, 300);
    await checkPicture(page, "standalone", STILL);
  };
  server.requests.length = 0;
  const body = `<script src="reel.standalone.js"></script>${heroPlayer('src="hero" paused')}`;
  await onPage(body, work, { script: "nothing.js" });
});

test("a Renderer leaves the page's own context as it was", async () => {
  await onPage('<canvas width="300" height="280" style="display:block"></canvas>', async (page) => {
    const [before, after] = await page.$eval("canvas", async (canvas) => {
      const { DrawList, Movie, matrixAt, Player, Renderer } = window.reel;
      const player = new Player(await Movie.load("hero"));
      const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
      gl.clearColor(0x66 / 255, 0x70 / 255, 0x7a / 255, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
      gl.enable(gl.CULL_FACE);
      gl.blendFunc(gl.DST_COLOR, gl.ZERO);
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
      gl.bindTexture(gl.TEXTURE_2D, Object.assign(gl.createTexture(), { mine: "texture" }));
      gl.bindBuffer(gl.ARRAY_BUFFER, Object.assign(gl.createBuffer(), { mine: "buffer" }));
      const names = "CULL_FACE BLEND BLEND_SRC_RGB UNPACK_FLIP_Y_WEBGL TEXTURE_BINDING_2D ARRAY_BUFFER_BINDING";
      const state = () => JSON.stringify(names.split(" ").map((name) => gl.getParameter(gl[name])));

      const first = state();
      const list = new DrawList();
      list.begin({ camera: matrixAt(160, 250) });
      player.draw(list);
      new Renderer(gl).draw(list);
      return [first, state()];
    });
    assert.equal(after, before);
    await checkPicture(page, "own-context", STILL, "canvas");
  });
});
