// Galacean's Animator on the keyframe fades of bench_animator.c. Both must come to the same values.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

// Galacean installs its polyfills on the window as it loads.
globalThis.window = globalThis;
const galacean = createRequire(import.meta.url)("@galacean/engine-core");

const ANIMATORS = 1000;
const FADE_FRAMES = 15;
const FRAME_SECONDS = 0.016;
const BUDGET_MS = 2000;

/** Each key is milliseconds, then a value for each property. */
const PROPERTIES = ["x", "y", "rotation"];
const CLIPS = {
  sway: [
    [0, 0, 0, 0],
    [300, 30, 5, 0.2],
    [700, -30, 5, -0.2],
    [1000, 0, 0, 0],
  ],
  hop: [
    [0, 0, 0, 0],
    [100, 4, -40, 0.5],
    [400, 8, 10, 0.1],
    [600, 0, 0, 0],
  ],
};
const STATES = Object.keys(CLIPS);

/** Plain numbers are cheaper for Galacean to set than a Transform, which tells its listeners. */
class Values extends galacean.Component {
  x = 0;
  y = 0;
  rotation = 0;
}

/** An Engine needs a GPU; an Animator needs only this much of one. Its frame count changes between any two readings, so
 * that the update after a cross-fade uses its time, as reel's does. */
let frameCount = 0;
const engine = {
  resourceManager: { _addReferResource() {} },
  time: {
    get frameCount() {
      frameCount = (frameCount + 1) & 0xfffffff;
      return frameCount;
    },
  },
};

function makeClip(name) {
  const clip = new galacean.AnimationClip(name);
  PROPERTIES.forEach((property, index) => {
    const curve = new galacean.AnimationFloatCurve();
    for (const [ms, ...values] of CLIPS[name]) {
      curve.addKey(Object.assign(new galacean.Keyframe(), { time: ms / 1000, value: values[index] }));
    }
    clip.addCurveBinding("", Values, property, curve);
  });
  return clip;
}

function makeCrowd() {
  const controller = new galacean.AnimatorController(engine);
  const layer = new galacean.AnimatorControllerLayer("base");
  controller.addLayer(layer);
  for (const name of STATES) layer.stateMachine.addState(name).clip = makeClip(name);
  return Array.from({ length: ANIMATORS }, () => {
    const entity = new galacean.Entity(engine);
    const values = entity.addComponent(Values);
    const animator = entity.addComponent(galacean.Animator);
    animator.animatorController = controller;
    animator.play(STATES[0]);
    return { animator, values };
  });
}

const crowd = makeCrowd();
let runs = 0;

function run() {
  let checksum = 0;
  for (let frame = 0; frame < FADE_FRAMES; frame++) {
    for (let i = 0; i < ANIMATORS; i++) {
      const { animator, values } = crowd[i];
      if (i % FADE_FRAMES === frame) {
        const state = STATES[(Math.floor(i / FADE_FRAMES) + runs + 1) % STATES.length];
        animator.crossFadeInFixedDuration(state, FADE_FRAMES * FRAME_SECONDS);
      }
      animator.update(FRAME_SECONDS);
      checksum += values.x + values.y + values.rotation;
    }
  }
  runs++;
  return checksum;
}

let checksum = 0;
for (let i = 0; i < 4; i++) checksum = run();
let fastest = Infinity;
for (const end = performance.now() + BUDGET_MS; performance.now() < end; ) {
  const before = performance.now();
  run();
  fastest = Math.min(fastest, performance.now() - before);
}

const reel = JSON.parse(execFileSync(`${process.env.REEL_BUILD}/bench/bench-animator`, ["--json"]));
if (Math.abs(checksum / reel.checksum - 1) > 1e-5) throw new Error(`Galacean gives ${checksum}, reel ${reel.checksum}`);
const ns = (fastest * 1e6) / ANIMATORS / FADE_FRAMES;
const result = `${ns.toFixed(0)} ns an animator; reel ${reel.ns.toFixed(1)} ns, ${(ns / reel.ns).toFixed(1)}x as fast`;
console.log(`| ${"Galacean 1.6 Animator, fading".padEnd(40)} | ${"1,000 objects".padEnd(14)} | ${result} |`);
