// Crowds in WebAssembly under Node, and natively, beside spine-core on a generated rig with as many quads.
//
// The rig is the cheapest that Spine would move them with: a region on each bone, one linear timeline a bone, and no
// mesh, constraint, clipping or event. Both sides end a frame with the same 20 floats a quad in one array.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as spine from "@esotericsoftware/spine-core";

const { REEL, REEL_BUILD, REEL_SHARED, REEL_SOURCE } = process.env;
const { Animator, DrawList, FLOATS_PER_QUAD, Movie, matrixAt, Player } = await import(
  pathToFileURL(join(REEL_BUILD, "web/dist/reel.js"))
);

const INSTANCES = 1000;
const FRAME_MS = 1000 / 60;
const FADE_FRAMES = 15;
const WARM_UP_MS = 1500;
const BUDGET_MS = 2500;

/** Spread evenly over 0..1, in no order. */
const phaseOf = (index) => (index * 0.618034) % 1;
const placeOf = (index) => ({ x: (index % 40) * 200, y: Math.floor(index / 40) * 200 });

/** Each crowd is a function that runs one frame, and gives the number of quads in it. */
function reelCrowd(movie, options) {
  const list = new DrawList();
  const players = Array.from({ length: INSTANCES }, (_, index) => {
    const { name, length } = movie.animations[index % movie.animations.length];
    const player = new Player(movie, { ...options, animation: name });
    player.time = phaseOf(index) * 10 * length;
    player.transform = matrixAt(placeOf(index).x, placeOf(index).y);
    return player;
  });
  return () => {
    list.begin();
    Player.step(players, FRAME_MS, list);
    return list.quads.length / FLOATS_PER_QUAD;
  };
}

/** Every animator is always in a fade: each begins as the last ends, and they begin on different frames. */
function reelFadingCrowd(movie) {
  const list = new DrawList();
  const animators = Array.from({ length: INSTANCES }, (_, index) => {
    const animator = new Animator(movie, { smooth: true });
    animator.transform = matrixAt(placeOf(index).x, placeOf(index).y);
    animator.play(movie.animations[0].name);
    return animator;
  });
  let frame = 0;
  return () => {
    list.begin();
    for (const [index, animator] of animators.entries()) {
      const turn = (frame + index) / FADE_FRAMES;
      if (Number.isInteger(turn)) {
        const { name } = movie.animations[turn % movie.animations.length];
        animator.crossFade(name, FADE_FRAMES * FRAME_MS, { mode: "pose", offset: phaseOf(index + frame) });
      }
      animator.update(FRAME_MS);
      animator.draw(list);
    }
    frame++;
    return list.quads.length / FLOATS_PER_QUAD;
  };
}

function spineRig(quads) {
  const names = Array.from({ length: quads }, (_, index) => `part${index}`);
  const byName = (make) => Object.fromEntries(names.map((name, index) => [name, make(name, index)]));
  const swing = (index) => [0, 20, 0, -20, 0].map((degrees, key) => ({ time: key / 4, value: degrees + index }));
  const atlas = new spine.TextureAtlas("page.png\nsize: 64,64\npart\nbounds: 0,0,10,40\n");
  return new spine.SkeletonJson(new spine.AtlasAttachmentLoader(atlas)).readSkeletonData({
    skeleton: { spine: "4.2" },
    bones: names.map((name, index) => ({ name, parent: names[Math.floor((index - 1) / 3)], x: 20 })),
    slots: names.map((name) => ({ name, bone: name, attachment: "part" })),
    skins: [{ name: "default", attachments: byName(() => ({ part: { width: 10, height: 40 } })) }],
    animations: {
      swing: { bones: byName((_, index) => ({ rotate: swing(index) })) },
      sway: { bones: byName((_, index) => ({ rotate: swing(-index) })) },
    },
  });
}

function appendSpineQuads(skeleton, floats, start) {
  let at = start;
  for (const slot of skeleton.drawOrder) {
    const region = slot.attachment;
    region.computeWorldVertices(slot, floats, at, 2);
    floats[at + 8] = region.region.u;
    floats[at + 9] = region.region.v;
    floats[at + 10] = region.region.u2;
    floats[at + 11] = region.region.v2;
    floats[at + 12] = skeleton.color.r * slot.color.r * region.color.r;
    floats[at + 13] = skeleton.color.g * slot.color.g * region.color.g;
    floats[at + 14] = skeleton.color.b * slot.color.b * region.color.b;
    floats[at + 15] = skeleton.color.a * slot.color.a * region.color.a;
    // The colour to add stays 0, as the rig has no dark tint.
    at += FLOATS_PER_QUAD;
  }
  return at;
}

function spineCrowd(quads, fades) {
  const rig = spineRig(quads);
  const mixes = new spine.AnimationStateData(rig);
  const floats = new Float32Array(INSTANCES * quads * FLOATS_PER_QUAD);
  const instances = Array.from({ length: INSTANCES }, (_, index) => {
    const state = new spine.AnimationState(mixes);
    state.setAnimation(0, "swing", true).trackTime = phaseOf(index);
    return { state, skeleton: Object.assign(new spine.Skeleton(rig), placeOf(index)) };
  });
  mixes.defaultMix = (FADE_FRAMES * FRAME_MS) / 1000;
  let frame = 0;
  return () => {
    let end = 0;
    frame++;
    for (const [index, { state, skeleton }] of instances.entries()) {
      const turn = (frame + index) / FADE_FRAMES;
      if (fades && Number.isInteger(turn))
        state.setAnimation(0, turn % 2 ? "sway" : "swing", true).trackTime = phaseOf(index + frame);
      state.update(FRAME_MS / 1000);
      state.apply(skeleton);
      skeleton.updateWorldTransform(spine.Physics.none);
      end = appendSpineQuads(skeleton, floats, end);
    }
    if (!Number.isFinite(floats[end - FLOATS_PER_QUAD])) throw new Error("Spine's rig has no pose");
    return end / FLOATS_PER_QUAD;
  };
}

/** Nanoseconds of CPU a quad in each crowd's fastest frame. By the clock, a busy machine would slow long frames more. */
function compare(crowds, budgetMs) {
  const fastest = crowds.map(() => Infinity);
  const end = performance.now() + budgetMs;
  for (let round = 0; round < 5 || performance.now() < end; round++) {
    for (const [index, runFrame] of crowds.entries()) {
      const start = process.cpuUsage();
      const quads = runFrame();
      const { user, system } = process.cpuUsage(start);
      fastest[index] = Math.min(fastest[index], ((user + system) * 1000) / quads);
    }
  }
  return fastest;
}

/** The same crowd in bench_player.c: stepping, then smooth. */
function measureNative(swf) {
  const rows = execFileSync(join(REEL_BUILD, "bench/bench-player"), [swf], { encoding: "utf8" });
  return [/Update 1,000 players.*?([\d.]+) ns a quad/, /smooth.*?([\d.]+) ns a quad/].map((row) => +rows.match(row)[1]);
}

async function measure(name, swf, folder) {
  execFileSync(REEL, ["convert", swf, "-o", join(folder, name)], { stdio: "ignore" });
  const movie = await Movie.load(join(folder, name));
  const stepping = reelCrowd(movie, {});
  const quads = Math.round(stepping() / INSTANCES);
  const crowds = [spineCrowd(quads, false), stepping, reelCrowd(movie, { smooth: true })];
  compare(crowds, WARM_UP_MS);
  const [peer, ...wasm] = compare(crowds, BUDGET_MS);

  const row = (work, result) => console.log(`| ${work.padEnd(40)} | ${name.padEnd(14)} | ${result} |`);
  const beside = (ns) => `${ns.toFixed(1)} ns a quad, ${(peer / ns).toFixed(1)}x as fast`;
  row("spine-core 4.2, 1,000 instances", `${peer.toFixed(0)} ns a quad, on a rig of ${quads}`);
  row("  reel in WebAssembly", wasm.map(beside).join("; smooth "));
  row("  reel natively", measureNative(swf).map(beside).join("; smooth "));

  const fading = [spineCrowd(quads, true), reelFadingCrowd(movie)];
  for (let frame = 0; frame < 2 * FADE_FRAMES; frame++) for (const runFrame of fading) runFrame();
  const [mixing, fade] = compare(fading, BUDGET_MS);
  row("spine-core, a new mix every 250 ms", `${mixing.toFixed(0)} ns a quad`);
  row(
    "  reel in WebAssembly, a smooth pose fade",
    `${fade.toFixed(0)} ns a quad, ${(mixing / fade).toFixed(1)}x as fast`,
  );
}

const folder = mkdtempSync(join(tmpdir(), "reel-bench-"));
try {
  await measure("hero", join(REEL_SOURCE, "samples/hero.swf"), folder);
  for (const name of ["spirit2159src", "wu_kong", "123620-idle"]) {
    const swf = join(REEL_SHARED, `corpus/swf/${name}.swf`);
    if (existsSync(swf)) await measure(name, swf, folder);
  }
} finally {
  rmSync(folder, { recursive: true });
}
