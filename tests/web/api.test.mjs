// The API under Node, against what the reel program says of the same input.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { DIST, reel, SOURCE, scratch } from "./browser.mjs";
import { writeLibrary } from "./library.mjs";

const api = await import(pathToFileURL(join(DIST, "reel.js")));
const { Animator, Controller, DrawList, FLOATS_PER_QUAD, Keyframes, Movie, matrixAt } = api;
const { Overrides, Player, Scene, Stage, Texture, Tween } = api;

const HERO = join(scratch, "game/figure/hero");
cpSync(join(SOURCE, "samples/game"), join(scratch, "game"), { recursive: true });
reel("convert", join(SOURCE, "samples/hero.swf"), "-o", HERO);
const hero = await Movie.load(HERO);

const jsonLines = (text) => text.trim().split("\n").map(JSON.parse);
const close = (got, wanted) => assert.ok(Math.abs(got - wanted) < 1e-3, `${got} is not ${wanted}`);
const filesIn = (folder) => Object.fromEntries(readdirSync(folder).map((f) => [f, readFileSync(join(folder, f))]));

function drawn(...items) {
  const list = new DrawList();
  list.begin();
  for (const item of items) item.draw(list);
  const quads = [...list.quads];
  list.destroy();
  return quads;
}

test("a movie is what reel info says", () => {
  const info = JSON.parse(reel("info", HERO, "--json"));
  assert.deepEqual([hero.name, hero.frameRate], [info.name, info.frame_rate]);
  assert.deepEqual(
    hero.animations.map(({ name, frameCount }) => [name, frameCount]),
    Object.entries(info.animations).map(([name, { total_frames }]) => [name, total_frames]),
  );
  assert.deepEqual(hero.names("skins"), ["crown", "leaf", "party"]);
  assert.ok(hero.symbols().some(({ isSkinSlot }) => isSkinSlot));
  assert.ok(hero.images().every(({ x, width, page }) => width > 0 && x + width <= hero.pages[page].width));
});

test("a library's symbols play by name", async () => {
  const library = await Movie.load(writeLibrary("library"));
  assert.deepEqual(library.animations, []);
  assert.deepEqual(
    library.suggested.map(({ name, frameCount }) => `${name} ${frameCount}`),
    ["idle 48", "walk 24", "hit 16"],
  );
  assert.equal(library.defaultAnimation, library.animation("idle"));
  assert.deepEqual(library.bounds(), hero.bounds());
  assert.equal(library.earlyStop("walk"), null);

  const player = new Player(library, { animation: "walk" });
  assert.equal(player.animation, library.animation("walk"));
  const whole = drawn(player);
  assert.equal(whole.length, drawn(new Player(hero, { animation: "walk" })).length);
  const path = library.symbolPath(player.find("hat").symbolId);
  assert.match(path, /^@\d+$/);
  player.overrides.hide(path);
  assert.ok(drawn(player).length < whole.length);
  assert.equal(library.symbolPath(9999), null);
});

test("a bundle loads from memory, and with a packer's atlas", async () => {
  const wanted = drawn(new Player(hero));
  assert.ok(wanted.length > 10 * FLOATS_PER_QUAD);
  const files = filesIn(HERO);
  assert.deepEqual(drawn(new Player(await Movie.load(files))), wanted);

  const { atlases, ...unlisted } = JSON.parse(files["animation.json"]);
  const packed = { "animation.json": JSON.stringify(unlisted), "packed.json": files[atlases[0]] };
  assert.deepEqual(drawn(new Player(await Movie.load(packed, { atlases: ["packed.json"] }))), wanted);
});

test("a player plays, seeks and reports", () => {
  const [played, sought] = [0, 1].map(() => new Player(hero, { animation: "walk" }));
  played.update(2300);
  sought.time = 2300;
  assert.deepEqual(drawn(played), drawn(sought));
  assert.deepEqual([played.frame, played.loops, played.finished], [7, 2, false]);
  assert.ok(played.events.length >= 4 && played.events.every(({ name }) => name === "step"));

  played.looping = false;
  played.update(1000);
  assert.deepEqual([played.frame, played.finished], [23, true]);
});

test("parts follow the transform and the overrides", () => {
  const player = new Player(hero);
  const { tx, ty } = player.find("hand").matrix;
  player.transform = matrixAt(100, 50, 2);
  close(player.find("hand").matrix.tx, 100 + 2 * tx);
  close(player.find("hand").matrix.ty, 50 + 2 * ty);

  const { x, y, width, height } = player.partBounds("hat");
  assert.equal(player.hit({ x: x + width / 2, y: y + height / 2 }).named.name, "hat");
  assert.equal(player.hit({ x: 1e4, y: 0 }), null);

  const before = drawn(player);
  for (const change of [(o) => o.hide("hat"), (o) => o.skin("crown", "hat"), (o) => o.hold("hat", 1)]) {
    change(player.overrides);
    assert.notDeepEqual(drawn(player), before);
    player.overrides.clear();
    assert.deepEqual(drawn(player), before);
  }
  const names = (nodes) => nodes.flatMap(({ name, children }) => [name, ...names(children)]);
  assert.ok(names(player.parts()).includes("hat"));
});

test("stepping a crowd is a loop over it", () => {
  const crowd = () => Array.from({ length: 300 }, (_, i) => Object.assign(new Player(hero), { time: i * 7 }));
  const [together, apart] = [crowd(), crowd()];
  for (const player of apart) player.update(40);
  assert.deepEqual(drawn({ draw: (list) => Player.step(together, 40, list) }), drawn(...apart));
});

test("an animator does what reel trace says", () => {
  const animator = new Animator(hero);
  const calls = [
    [{ op: "play", state: "walk" }, () => animator.play("walk")],
    [{ op: "cross_fade", state: "walk", duration: 400 }, () => animator.crossFade("walk", 400)],
    [{ op: "spawn", state: "hit", weight: 0.5 }, () => animator.spawn("hit", { weight: 0.5 })],
    [{ op: "spawn", state: "idle", weight: 0 }, () => animator.spawn("idle", { weight: 0 })],
    [{ op: "set_handle", state: "walk", speed: 3 }, () => animator.setState("walk", { speed: 3 })],
    [{ op: "stop", track: 3, duration: 300 }, () => animator.stop(3, 300)],
  ];
  const clips = Object.fromEntries(hero.animations.map(({ name }) => [name, { animation: name }]));
  const layers = [{ name: "base", states: hero.animations.map(({ name }) => ({ name, clip: name })) }];
  writeFileSync(join(scratch, "c.json"), JSON.stringify({ clips, layers }));
  writeFileSync(
    join(scratch, "a.jsonl"),
    calls.map(([op]) => `${JSON.stringify(op)}\n{"op":"update","dt":90}\n`).join(""),
  );
  const trace = jsonLines(reel("trace", "--controller", "c.json", "a.jsonl", "--movie", HERO));

  const summary = (tracks) => tracks.map(({ id, state, weight }) => `${id} ${state} ${weight.toFixed(4)}`);
  const types = (events) => events.map(({ type, track }) => `${type} ${track}`);
  for (const [index, [, call]] of calls.entries()) {
    call();
    animator.update(90);
    assert.deepEqual(summary(animator.layers[0].tracks), summary(trace[index].layers[0].tracks));
    assert.deepEqual(types(animator.events), types(trace[index].events));
  }
  assert.ok(animator.attachment("hand").ty < 0);
});

test("a controller's parameters and keyframe clips", () => {
  const push = { version: 2, keyframes: [{ time: 100, position: { x: 40 }, ease: "linear" }] };
  const go = { to: "push", conditions: [{ parameter: "pace", op: ">", value: 1 }] };
  const controller = new Controller({
    parameters: [{ name: "pace", type: "number" }],
    clips: { push },
    layers: [{ name: "only", any_state: [go], states: [{ name: "push", clip: "push", wrap: "once" }] }],
  });
  assert.deepEqual(controller.layers, [{ name: "only", states: [{ name: "push", length: 100 }] }]);
  const animator = new Animator(controller);
  animator.set("pace", 2);
  animator.update(25);
  assert.deepEqual([animator.get("pace"), animator.values.position.x], [2, 10]);
});

test("keyframes normalise as reel normalize does, awkward numbers included", () => {
  const numbers = [0.1, 1 / 3, -2.5e-7, 1.2345678901234568e-5, 123456789012345680000, 5e-324, 1e21];
  const json = { version: 2, keyframes: numbers.map((x, index) => ({ time: index * 10, position: { x } })) };
  writeFileSync(join(scratch, "k.json"), JSON.stringify(json));
  assert.equal(Keyframes.parse(json).normalize(), reel("normalize", "k.json").trim());
});

test("a tween stacks keyframes on a goal", () => {
  const [tween, shake] = [new Tween({ alpha: 0.5 }), Keyframes.builtIn("shake")];
  assert.deepEqual(shake.channels, ["position.x"]);
  tween.to({ position: { y: 80 } }, { duration: 400, ease: "linear", tag: 7 });
  tween.play(shake, { parallel: true });
  tween.update(100);
  assert.deepEqual(tween.transform.position, { x: shake.sample(100).position.x, y: 20 });
  assert.equal(tween.transform.alpha, 0.5);
  tween.update(300);
  assert.deepEqual(tween.finished, [{ tag: 7, time: 400, cut: false }]);
});

test("a scene plays as reel trace says, forwards and back", async () => {
  const script = join(scratch, "game/scene/demo.txt");
  const stage = new Stage(await Scene.load(script));
  assert.deepEqual(stage.scene.warnings, []);
  for (const ms of [2900, 700, 4500]) {
    stage.time = ms;
    const [{ objects }] = jsonLines(reel("trace", script, "--at", String(ms)));
    assert.deepEqual(Object.fromEntries(stage.objects.map(({ id, transform }) => [id, transform])), objects);
  }
  assert.equal(stage.animator("fox").layers[0].tracks.at(-1).state, "hit");
});

test("the page that a single-page app serves at every address counts as no file", async () => {
  const game = join(scratch, "app");
  cpSync(HERO, join(game, "figure/hero"), { recursive: true });
  for (const folder of ["scene", "animation"]) mkdirSync(join(game, folder));
  writeFileSync(join(game, "scene/a.txt"), "changeFigure:hero -id=a;\nsetAnimation:shake -target=a;");
  const clean = await Scene.load(join(game, "scene/a.txt"));
  writeFileSync(join(game, "animation/shake.json"), "\n<!doctype html>");
  const served = await Scene.load(join(game, "scene/a.txt"));
  assert.deepEqual([served.length, served.warnings], [clean.length, []]);
});

test("a stage knows where an object will settle, and can finish it", () => {
  const stage = new Stage();
  stage.enter({ id: "fox", picture: hero });
  stage.to("fox", { rotation: 2 }, { duration: 400, ease: "linear" });
  const after = (ms) => {
    stage.update(ms);
    const { transform, settled, idle } = stage.find("fox");
    return [transform.rotation, settled.rotation, idle];
  };
  assert.deepEqual(after(100), [0.5, 2, false]);
  stage.finish("fox");
  assert.deepEqual(after(0), [2, 2, true]);
});

test("a stage lends a figure's animator until the figure is gone", () => {
  const stage = new Stage();
  const picture = new Texture({ width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) });
  stage.enter({ id: "wall", picture, place: "background" });
  const fox = stage.enter({ id: "fox", picture: hero, motion: "walk" });
  stage.update(20);
  assert.equal(stage.animator("wall"), null);

  const pictures = [drawn(stage)];
  stage.smooth = true;
  pictures.push(drawn(stage));
  const animator = stage.animator("fox");
  animator.overrides.skin("crown");
  animator.destroy();
  pictures.push(drawn(stage));
  assert.equal(new Set(pictures.map(String)).size, 3);

  stage.leave("fox", { exitMs: 100, tag: 3 });
  stage.update(100);
  assert.deepEqual(stage.events, [{ object: fox, tag: 3, time: 120, cut: false, gone: true }]);
  assert.throws(() => animator.play("hit"), /the figure has left the stage/);
  assert.equal(drawn(stage).length, FLOATS_PER_QUAD);
});

test("a refused call throws a ReelError", () => {
  const cases = [
    [() => new Player(hero).play("rün"), "unknown_animation", /"rün".*idle, walk, hit/],
    [() => new Player(hero, { root: "left" }), "bad_value", /"left" is not one of auto, /],
    [() => new Overrides(hero).hide("wing"), "unknown_part", /wing.*hat/],
    [() => new Animator(hero).update(-1), "bad_value", /./],
    [() => new Controller({ clips: {}, layers: [{ name: "a" }] }), "bad_format", /layers\[0\].*states/],
    [() => Keyframes.parse("[\n  {,]", { file: "k.json" }), "bad_format", /^k.json:2:4: /],
    [() => new Stage().set("ghost", { alpha: 0 }), "unknown_target", /ghost/],
    [() => new Texture({ width: 2, height: 2, data: new Uint8Array(4) }), "bad_value", /16 bytes, not 4/],
  ];
  for (const [call, code, message] of cases) assert.throws(call, { name: "ReelError", code, message }, String(call));
});

test("what is borrowed outlives destroy(), and all is then freed", async () => {
  const memorySize = () => {
    const list = new DrawList();
    const { byteLength } = list.quads.buffer;
    list.destroy();
    return byteLength;
  };
  const files = filesIn(HERO);
  const decode = () => ({ ...hero.pages[0], data: new Uint8Array(hero.pages[0].width * hero.pages[0].height * 4) });
  const wanted = drawn(new Player(hero));
  const before = memorySize();
  // More than the module's whole memory, were it kept.
  for (let loaded = 0; loaded <= before; loaded += decode().data.length) {
    const movie = await Movie.load(files, { decode, precomputeBytes: 0 });
    const player = new Player(movie);
    player.overrides.clear();
    movie.destroy();
    assert.equal(drawn(player).length, wanted.length);
    player.destroy();
    assert.throws(() => player.update(1), /destroyed/);
    assert.throws(() => new Player(movie), /destroyed/);
  }
  assert.ok(memorySize() < before + (2 << 20));
});

test("the runtime formats only what web/src/libc.ts can", () => {
  const folders = ["base", "movie", "keyframes", "animator", "stage", "render"].map((name) =>
    join(SOURCE, "src", name),
  );
  const paths = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)));
  const sources = paths.filter((path) => /\.[ch]$/.test(path)).map((path) => readFileSync(path, "utf8"));
  const tokens = sources.flatMap((source) => source.match(/\/\*.*?\*\/|'(\\.|.)'|"(\\.|[^"\\])*"/gs) ?? []);
  const formats = tokens.filter((token) => token.startsWith('"') && token.includes("%"));
  assert.ok(formats.length > 100);
  for (const format of formats) assert.doesNotMatch(format.replace(/%\d*(\.(\*|\d+))?(ll|l|z)?[%sfgducxX]/g, ""), /%/);
});

test("the C library's stand-ins sort and search", () => {
  for (const count of [2, 3, 4, 7, 101]) {
    const times = Array.from({ length: count }, (_, index) => ((index * 37 + 50) % 101) * 10 + 10);
    const { keyframes } = JSON.parse(
      Keyframes.parse({ version: 2, keyframes: times.map((time) => ({ time, alpha: 0 })) }).normalize(),
    );
    assert.deepEqual(
      keyframes.map(({ time }) => time),
      times.sort((a, b) => a - b),
    );
  }
  const layers = [{ name: "body", states: [{ name: "a", clip: "a" }] }];
  const controller = JSON.stringify({ clips: { a: { keyframes: [] } }, layers });
  assert.equal(new Controller(`/* * / **/${controller}/**/`).layers[0].name, "body");
  assert.throws(() => new Controller(`${controller}/*/`), /the comment is never closed/);
});

for (const [build, mostKiB] of [
  ["reel.lite", 132],
  ["reel", 218],
]) {
  test(`${build} stays under ${mostKiB} KiB gzipped`, (context) => {
    const gzipped = (extension) => gzipSync(readFileSync(join(DIST, build + extension)), { level: 9 }).length;
    const size = gzipped(".js") + gzipped(".wasm");
    context.diagnostic(`${size} bytes`);
    assert.ok(size < mostKiB * 1024, `it has grown to ${size} bytes`);
  });
}
