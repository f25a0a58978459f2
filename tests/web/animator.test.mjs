// What an action game asks of the animator, under Node.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DIST, reel, SOURCE, scratch } from "./browser.mjs";

const api = await import(pathToFileURL(join(DIST, "reel.js")));
const { Animator, Controller, DrawList, FLOATS_PER_QUAD, Keyframes, Movie, Player, Tween } = api;

reel("convert", join(SOURCE, "samples/hero.swf"), "-o", join(scratch, "hero"));
const hero = await Movie.load(join(scratch, "hero"));
const RIGHT = { version: 2, keyframes: [{ time: 100, position: { x: 100 }, ease: "linear" }] };
const SWAP_RED_AND_BLUE = [0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0];

function listOf(item) {
  const list = new DrawList();
  list.begin();
  item.draw(list);
  return list;
}

const quadsOf = (item) => [...listOf(item).quads];

function started() {
  const animator = new Animator(hero);
  animator.update(0);
  return animator;
}

test("seeking, speeds, the queue and an event's role", () => {
  const animator = started();
  animator.seek(3950);
  assert.equal(animator.trackTime("base"), 3950);
  animator.queue("hit", 1000);
  animator.setLayerSpeed("base", 0);
  animator.update(500);
  assert.deepEqual([animator.trackTime(), animator.layers[0].queued, animator.layers[0].speed], [3950, 1, 0]);
  animator.setLayerSpeed("base", 1);
  animator.setTrackSpeed(1, 0.5);
  animator.update(600);
  const ouch = animator.events.find(({ name }) => name === "ouch");
  assert.equal(ouch.role, "current");
  assert.ok(Math.abs(ouch.weight - (ouch.time - 600) / 1000) < 1e-9);
});

test("keyframes on a character, from a call and from a state's file", async () => {
  const animator = started();
  animator.animate(RIGHT);
  animator.animate(Keyframes.parse(RIGHT));
  animator.animate("shake", { parallel: true });
  animator.update(250);
  assert.deepEqual([animator.values.position.x, animator.animating], [100, true]);
  animator.skipAnimations();
  assert.equal(animator.values.position.x, 200);
  animator.clearAnimations();
  assert.deepEqual([animator.values.position.x, animator.animating], [0, false]);
  assert.throws(() => animator.animate("shiver"), { code: "unknown_animation" });

  const states = ["right.json", "shake"].map((animate) => ({ name: animate, clip: "idle", animate }));
  const layers = [{ name: "body", default_state: "right.json", states }];
  writeFileSync(join(scratch, "right.json"), JSON.stringify(RIGHT));
  writeFileSync(join(scratch, "c.json"), JSON.stringify({ clips: { idle: { animation: "idle" } }, layers }));
  const entering = new Animator(await Controller.load(join(scratch, "c.json"), { movie: hero }));
  entering.update(40);
  assert.equal(entering.values.position.x, 40);
});

test("saving and restoring", () => {
  const animator = started();
  animator.crossFade("walk", 300);
  animator.animate("shake");
  animator.alpha = 0.5;
  animator.update(100);
  const copy = new Animator(hero);
  copy.restore(animator.save());
  for (const each of [animator, copy]) each.update(90);
  assert.deepEqual([quadsOf(copy), copy.alpha], [quadsOf(animator), 0.5]);
  assert.throws(() => copy.restore(animator.save().subarray(0, 40)), { code: "truncated" });
  copy.restore(readFileSync(join(SOURCE, "tests/fixtures/saved-v1/fox.state")));
  assert.equal(copy.layers[0].tracks.at(-1).state, "hit");

  const [tween, other] = [new Tween(), new Tween()];
  tween.play(Keyframes.parse(RIGHT));
  tween.update(25);
  other.restore(tween.save());
  other.update(25);
  assert.equal(other.transform.position.x, 50);
});

test("a spawn has a transform of its own, or joins the pose", () => {
  const animator = started();
  const alone = quadsOf(animator);
  const track = animator.spawn("idle", { transform: [1, 0, 0, 1, 300, 0] });
  assert.ok(Math.abs(quadsOf(animator)[alone.length] - alone[0] - 300) < 1e-3);
  animator.setTrackTransform(track, api.matrixAt(-50, 0));
  assert.ok(Math.abs(quadsOf(animator)[alone.length] - alone[0] + 50) < 1e-3);
  animator.stop(track);
  assert.throws(() => animator.spawn("idle", { transform: [1, 0, 0, 1] }), { code: "bad_value" });
  animator.spawn("idle", { blend: true, weight: 0.5 });
  assert.equal(quadsOf(animator).length, alone.length);
});

test("colours and slots", () => {
  const animator = started();
  animator.color = { add: [0.5, 0, 0, 0] };
  animator.colorMatrix = SWAP_RED_AND_BLUE;
  assert.deepEqual([animator.color.add, animator.colorMatrix], [[0.5, 0, 0, 0], SWAP_RED_AND_BLUE]);
  assert.deepEqual(listOf(animator).marks[0].filters[0].values, SWAP_RED_AND_BLUE);
  animator.colorMatrix = null;
  assert.throws(() => animator.overrides.colorMatrix("head", [1]), { code: "bad_value" });

  animator.overrides.slot("near_arm/hand", 7);
  const list = listOf(animator);
  const [slot] = list.slots;
  assert.deepEqual([slot.id, slot.color.add[0]], [7, 0.5]);
  assert.ok(Math.abs(slot.matrix.ty - animator.attachment("near_arm/hand").ty) < 1e-3);
  const held = listOf(new Player(hero));
  const count = list.quads.length + held.quads.length;
  list.insert(0, held);
  assert.equal(list.quads.length, count);
  assert.equal(list.quads[list.batches[slot.batch].firstQuad * FLOATS_PER_QUAD], held.quads[0]);
  assert.throws(() => list.insert(1, held), { code: "bad_value" });
});
