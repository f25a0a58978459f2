// Sounds: what the API says of them, and what <reel-player> and a SoundPlayer really send to Web Audio.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reel, scratch } from "./browser.mjs";
import { onPage, server, write } from "./site.mjs";

const words = (...values) => Buffer.from(Uint16Array.from(values).buffer);
const tag = (code, ...pieces) => {
  const contents = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
  return Buffer.concat([words((code << 6) | 63, contents.length, 0), contents]);
};

const RED_SQUARE = Buffer.from("5000c8000c800100ff0000001013c0c870b21c13870ce000", "hex");

/** At 10 frames a second. A tone of one second starts on frame 0, for three plays; on frame 5 it stops; on 7 it plays once. */
function beeperSwf() {
  const tone = Uint8Array.from({ length: 11025 }, (_, index) => 128 + 60 * Math.sin(index / 4));
  const frames = (count) => Array(count).fill(tag(1));
  const body = Buffer.concat([
    words(0, 10 << 8, 10).subarray(1),
    tag(14, words(1), [0x34], words(tone.length, 0), tone),
    tag(2, words(2), RED_SQUARE),
    tag(26, [2], words(1, 2)),
    ...[tag(15, words(1), [0x04], words(3)), ...frames(5)],
    ...[tag(15, words(1), [0x20]), ...frames(2)],
    ...[tag(15, words(1), [0x10]), ...frames(3)],
    tag(0),
  ]);
  return Buffer.concat([Buffer.from("FWS\x08"), words(body.length + 8, 0), body]);
}

write("beeper.swf", beeperSwf());
for (const [name, ...flags] of [["beeper"], ["loose", "--images"], ["lost"], ["damaged"]]) {
  reel("convert", "beeper.swf", "-o", name, ...flags);
}
rmSync(join(scratch, "lost/sound-1.wav"));
write("damaged/sound-1.wav", "not a sound");

/** Notes each node that starts, as `{ offset, duration, stopped }` in `window.started`. */
const SPY = `<script>
  window.started = [];
  const { start, stop } = AudioBufferSourceNode.prototype;
  Object.assign(AudioBufferSourceNode.prototype, {
    start(when, offset, duration) {
      started.push((this.note = { offset, duration, stopped: false }));
      start.call(this, when, offset, duration);
    },
    stop() {
      this.note.stopped = true;
      stop.call(this);
    },
  });
</script>`;
const soundRequests = () => server.requests.filter((path) => path.endsWith(".wav"));

test("players and animators say which file to start or stop, and how often", async () => {
  server.requests.length = 0;
  await onPage("", async (page) => {
    const seen = await page.evaluate(async () => {
      const { Animator, Movie, Player } = window.reel;
      const movie = await Movie.load("loose");
      const cues = [new Player(movie), new Animator(movie)].map((character) => {
        character.update(950);
        const sounds = character.events.flatMap(({ sound }) => sound ?? []);
        return sounds.map(({ sound, command, plays }) => [movie.sounds.indexOf(sound), command, plays].join(" "));
      });
      return { sounds: JSON.parse(JSON.stringify(movie.sounds)), cues };
    });
    const cues = ["0 start 3", "0 stop 1", "0 start_if_quiet 1"];
    assert.deepEqual(seen, { sounds: [{ name: "1", file: "sound-1.wav", start: 0, end: 1000 }], cues: [cues, cues] });
    assert.deepEqual(soundRequests(), []);
  });
});

test("a SoundPlayer plays files that are in memory, into a node of yours", async () => {
  await onPage(SPY, async (page) => {
    await page.mouse.click(1, 1);
    await page.evaluate(async () => {
      const { Movie, SoundPlayer } = window.reel;
      const files = {};
      for (const name of ["animation.json", "atlas-0.json", "atlas-0.png", "sound-1.wav"]) {
        files[name] = await (await fetch(`beeper/${name}`)).arrayBuffer();
      }
      const [sound] = (await Movie.load(files)).sounds;
      window.meter = new AnalyserNode(new AudioContext());
      window.speaker = new SoundPlayer({ destination: window.meter });
      const cue = { sound, command: "start_if_quiet", plays: 100, volume: 0.5, start: 0, end: 1000 };
      window.speaker.handle([{ sound: { ...cue, command: "start" }, role: "fading" }, { sound: cue }, { sound: cue }]);
      window.peak = () => {
        const samples = new Float32Array(512);
        window.meter.getFloatTimeDomainData(samples);
        return Math.max(...samples);
      };
    });
    await page.waitForFunction(() => Math.abs(window.peak() - (0.5 * 60) / 128) < 0.02);
    assert.equal(await page.evaluate(() => window.started.length), 1);
    await page.evaluate(() => window.speaker.stop());
    await page.waitForFunction(() => window.peak() === 0);
  });
});

for (const script of ["reel.js", "reel.lite.js"]) {
  test(`${script} is silent until asked, then joins in, pauses and stops`, async () => {
    server.requests.length = 0;
    const work = async (page) => {
      const toggle = (name) => page.$eval("reel-player", (element, which) => element.toggleAttribute(which), name);
      const stopped = () => page.evaluate(() => window.started.map((note) => note.stopped));
      await page.mouse.click(1, 1);
      await toggle("paused");
      await page.waitForTimeout(150);
      await toggle("paused");
      assert.deepEqual([soundRequests(), await stopped()], [[], []]);

      await toggle("sound");
      await toggle("paused");
      await page.waitForFunction(() => window.started.length === 1);
      const [{ offset, duration }] = await page.evaluate(() => window.started);
      assert.ok(duration < 2.9 && Math.abs(((3 - duration) % 1) - offset) < 1e-6, `${duration} s from ${offset}`);
      await toggle("paused");
      assert.deepEqual(await stopped(), [true]);
      await toggle("paused");
      assert.deepEqual(await stopped(), [true, false]);
      await page.$eval("reel-player", ({ view }) => view.items[0].update(6e5));
      assert.deepEqual(await stopped(), [true, true]);
      await page.$eval("reel-player", ({ view }) => view.items[0].update(2e5));
      assert.deepEqual(await stopped(), [true, true, false]);
      await page.$eval("reel-player", (element) => element.remove());
      assert.deepEqual(await stopped(), [true, true, true]);
    };
    await onPage(`${SPY}<reel-player src="beeper" speed="0.001" paused></reel-player>`, work, { script });
  });
}

test("a scene's figures are heard", async () => {
  reel("convert", "beeper.swf", "-o", "game/figure/beeper");
  write("game/scene/beep.txt", "changeFigure:beeper.swf;\n");
  await onPage(`${SPY}<reel-player src="game/scene/beep.txt" sound></reel-player>`, async (page) => {
    await page.mouse.click(1, 1);
    await page.waitForFunction(() => window.started.length > 0);
  });
});

test("a sound that cannot be played is one error, and the picture plays on", async () => {
  const cases = { lost: /lost\/sound-1.wav: cannot read/, damaged: /^sound-1.wav: cannot decode the sound/ };
  for (const [bundle, wanted] of Object.entries(cases)) {
    await onPage(`<reel-player src="${bundle}" speed="10"></reel-player>`, async (page, errors) => {
      const messages = await page.$eval("reel-player", async (element) => {
        const heard = [];
        const next = (type) => new Promise((done) => element.addEventListener(type, done));
        element.addEventListener("error", ({ message }) => heard.push(message));
        element.toggleAttribute("sound");
        for (const type of ["error", "reel-loop", "reel-loop"]) await next(type);
        return heard;
      });
      assert.equal(messages.length, 1);
      assert.match(messages[0], wanted);
      assert.equal(errors.splice(0).length, bundle === "lost" ? 1 : 0);
    });
  }
});
