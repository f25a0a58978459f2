// The studio on shipped characters, whose parts have no names and whose loops differ.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reel, SHARED, scratch, screenshot } from "../web/browser.mjs";
import { drive, useGrey, write } from "./driver.mjs";

/** Opens a file of the corpus, which is also the bundle `bundle`. */
function onCorpus(title, file, work) {
  const path = join(SHARED, "corpus", file);
  test(title, { skip: !existsSync(path) && `there is no ${path}` }, () => {
    const bundle = file.replace(/.*\/|\.swf/g, "");
    reel("convert", path, "-o", bundle);
    reel("preview", bundle, "-o", "page.html");
    return drive("page.html", async (studio) => {
      await useGrey(studio);
      await work(studio, bundle);
      await screenshot(studio.page, `studio-${bundle}`);
    });
  });
}

onCorpus("the view, a fade from an ended animation, and parts", "swf/spirit2159src.swf", async (studio, bundle) => {
  const settle = async (name) => {
    await studio.choose(name);
    await studio.press("k");
    await studio.page.evaluate(() => runFrame(1000));
    return studio.camera();
  };
  const waiting = await studio.camera();
  assert.deepEqual(await settle("anim_WAI"), waiting, "animations of a size share a view");
  await studio.choose("anim_ATT");
  assert.deepEqual(await studio.camera(), waiting, "a far larger one does not make it jump");
  await studio.wait(200);
  const [midway, attacking] = [await studio.camera(), await settle("anim_ATT")];
  assert.ok(attacking.x < midway.x && midway.x < waiting.x, "it eases");
  assert.deepEqual(await settle("anim_DEA"), waiting, "and does not depend on what came before");

  await studio.press("l");
  await studio.do("fill", "#scrubber", "34");
  await studio.press("k");
  await studio.wait(100);
  const dead = await studio.picture();
  await studio.choose("anim_WAI");
  assert.match((await studio.rows("#tracks"))[0], /anim_DEA fading 100% 1\.50 s/);
  assert.equal(await studio.picture(), dead);

  await studio.do("fill", "#scrubber", "1");
  assert.equal(await studio.pick(80, -70), "@39", "the head");
  await studio.press("h");
  assert.equal(await studio.pick(75, 110), "@1", "the shadow");
  await studio.press("h", "Escape");
  await studio.do("fill", "#scrubber", "16");
  await studio.shows(bundle, "-a", "anim_WAI", "--frame=16", "--hide=@39", "--hide=@1");
  await studio.choose("anim_STF");
  await studio.do("fill", "#scrubber", "14");
  await studio.shows(bundle, "-a", "anim_STF", "--frame=14", "--hide=@39", "--hide=@1");
});

onCorpus("stepping and scrubbing keep to the loop", "swf/skin_test.swf", async (studio, bundle) => {
  await studio.press("k");
  await studio.wait(3010);
  await studio.press("k");
  const paused = await studio.picture();
  assert.match(await studio.text("#clock"), /^Frame 10 .*, loop 5$/);
  await studio.press(",", ".");
  assert.equal(await studio.picture(), paused);
  await studio.do("fill", "#scrubber", "0");
  await studio.press(",");
  assert.match(await studio.text("#clock"), /^Frame 19 .*, loop 4$/);
  await studio.shows(bundle, "--frame=79");
});

onCorpus("skins for all slots", "swf/wu_kong.swf", async (studio, bundle) => {
  const all = "#skins label:first-child select";
  const numbers = Array.from({ length: 38 }, (_, index) => String(index + 1));
  assert.deepEqual(await studio.texts(`${all} option`), ["", ...numbers]);
  for (const skin of ["18", "2", "38"]) {
    await studio.do("selectOption", all, skin);
    await studio.shows(bundle, "--frame=0", `--skin=${skin}`);
  }
});

onCorpus("a library", "studios/dofus-1131.swf", async (studio, bundle) => {
  assert.equal(await studio.text("#caption"), "staticR");
  assert.ok(await studio.page.isVisible("#sounds > :first-child"));
  await studio.do("fill", "#animations-filter", "WALK");
  assert.deepEqual(await studio.texts("#animations button:visible .name"), ["walkR", "walkL"]);
  await studio.choose("walkR");
  await studio.wait(100);
  assert.equal((await studio.rows("#tracks")).length, 2);
  await studio.do("fill", "#scrubber", "7");
  await studio.shows(bundle, "-a", "walkR", "--frame=7");

  reel("preview", join(SHARED, "corpus/studios/dofus-1131.swf"), "-o", "direct.html");
  const soundsIn = (page) => readFileSync(join(scratch, page), "utf8").match(/"sounds":\[\{.*?\]/)[0];
  assert.equal(soundsIn("direct.html"), soundsIn("page.html"), "a SWF's page has the sounds that its bundle's has");
});

onCorpus("the actions of one symbol can be told apart in Tracks", "studios/aqw-zardmanboss.swf", async (studio) => {
  await studio.choose("ZardmanBoss/Walk");
  await studio.wait(100);
  assert.deepEqual(await studio.texts("#tracks td:nth-child(2)"), ["…/Ready", "…/Walk"]);
});

// Its anim0R leaves a part 500,000 pixels away, so a view of every animation would show nothing.
for (const [option, contents] of Object.entries({
  controller: {
    clips: { walk: { animation: "walkR" } },
    layers: [{ name: "body", default_state: "walk", states: [{ name: "walk", clip: "walk" }] }],
  },
  actions: { op: "play", state: "walkR" },
})) {
  const path = join(SHARED, "corpus/studios/dofus-1435.swf");
  test(`with --${option}, the view holds what is played`, { skip: !existsSync(path) && `there is no ${path}` }, () => {
    write(`${option}.json`, contents);
    reel("preview", path, `--${option}=${option}.json`, "-o", "page.html");
    return drive("page.html", async (studio) => {
      assert.equal(await studio.text("#zoom-actual"), "200%");
      await screenshot(studio.page, `studio-library-${option}`);
      assert.equal((await studio.colorAt(-6, -10))[3], 255);
    });
  });
}

onCorpus("a timeline's short sound is heard the first time", "studios/gameswf-sound1.swf", async (studio) => {
  const { page } = studio;
  await page.evaluate(() => {
    Object.assign(window, { decoded: 0, started: 0 });
    const { decodeAudioData } = BaseAudioContext.prototype;
    BaseAudioContext.prototype.decodeAudioData = function (file) {
      window.context = this;
      return decodeAudioData.call(this, file).finally(() => decoded++);
    };
    AudioBufferSourceNode.prototype.start = () => started++;
  });
  await studio.do("click", "#sound");
  await page.waitForFunction(() => decoded === 2 && context.state === "running", null, { polling: 20 });
  await studio.do("click", "#play");
  await page.evaluate(() => [200, 200, 200, 200, 150].forEach(runFrame));
  assert.deepEqual([await studio.rows("#events"), await page.evaluate(() => started)], [["0.92 s sound:3 default"], 1]);
});
