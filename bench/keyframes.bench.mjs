// popmotion 11, which WebGAL animates with, on the work of bench_keyframes.c. Both must end in the same state.
import { execFileSync } from "node:child_process";
import { animate, easeIn, easeInOut, easeOut, keyframes } from "popmotion";

const OBJECTS = 10000;
const FRAMES = 50;
const FRAME_MS = 20;
const BUDGET_MS = 2000;

const shake = { to: [0, -100, 100, 0], offset: [0, 0.25, 0.75, 1], ease: [easeOut, easeInOut, easeIn], duration: 1000 };
const pulse = { to: [1, 1.15, 1], offset: [0, 0.5, 1], ease: [easeInOut, easeInOut], duration: 1000 };

/** As WebGAL does it: animate() between objects of properties, here on a driver that is stepped by hand. */
function startAnimate(object) {
  const steps = [];
  const driver = (update) => ({ start: () => steps.push(update), stop: () => {} });
  const onUpdate = (values) => Object.assign(object.state, values);
  animate({ ...shake, to: shake.to.map((x) => ({ x })), driver, onUpdate });
  animate({ ...pulse, to: pulse.to.map((scale) => ({ scaleX: scale, scaleY: scale })), driver, onUpdate });
  object.steps = steps;
}

function stepAnimate(object) {
  for (const step of object.steps) step(FRAME_MS);
}

/** popmotion at its fastest: bare generators of numbers, made once, with one for both axes. */
function startBare(object) {
  object.shake ??= keyframes(shake);
  object.pulse ??= keyframes(pulse);
  object.time = 0;
}

function stepBare(object) {
  if (!object.shake) return;
  object.time += FRAME_MS;
  object.state.x = object.shake.next(object.time).value;
  object.state.scaleX = object.pulse.next(object.time).value;
  object.state.scaleY = object.state.scaleX;
}

function measure(start, step) {
  const objects = Array.from({ length: OBJECTS }, (_, i) => ({
    phase: Math.floor((i * i) / 7) % FRAMES,
    state: { x: 0, scaleX: 1, scaleY: 1 },
    steps: [],
    shake: undefined,
    pulse: undefined,
    time: 0,
  }));
  const run = () => {
    const before = performance.now();
    for (let frame = 0; frame < FRAMES; frame++) {
      for (const object of objects) {
        if (object.phase === frame) start(object);
        step(object);
      }
    }
    return performance.now() - before;
  };
  run();
  let fastest = Infinity;
  const end = performance.now() + BUDGET_MS;
  for (let round = 0; round < 3 || performance.now() < end; round++) fastest = Math.min(fastest, run());
  const checksum = objects.reduce((sum, { state }) => sum + state.x + state.scaleX + state.scaleY, 0);
  return { ns: (fastest * 1e6) / OBJECTS / FRAMES, checksum };
}

const reel = JSON.parse(execFileSync(`${process.env.REEL_BUILD}/bench/bench-keyframes`, ["--json"]));
const peers = [
  ["popmotion 11 animate(), as in WebGAL", measure(startAnimate, stepAnimate)],
  ["popmotion 11 bare keyframes()", measure(startBare, stepBare)],
];
for (const [work, { ns, checksum }] of peers) {
  if (Math.abs(checksum - reel.checksum) > 1e-3) throw new Error(`${work} gives ${checksum}, reel ${reel.checksum}`);
  const result = `${ns.toFixed(0)} ns an object; reel ${reel.ns.toFixed(1)} ns, ${(ns / reel.ns).toFixed(1)}x as fast`;
  console.log(`| ${work.padEnd(40)} | 10,000 objects | ${result} |`);
}
