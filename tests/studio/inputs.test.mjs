// The studio for each kind of input, and the gallery.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { reel, scratch, screenshot } from "../web/browser.mjs";
import { writeLibrary } from "../web/library.mjs";
import { drive, editHero, GAME, HERO, useGrey, write } from "./driver.mjs";

const MARKUP = "</script><b>";
reel("convert", HERO, "-o", "hero");

test("names stay text", () => {
  editHero("<b>角色<!--", (bundle) => {
    bundle.animations = { [MARKUP]: { ...bundle.animations.idle, labels: [{ frame: 9, name: `<!--${MARKUP}` }] } };
    return JSON.stringify(bundle).replace(/"(tail|skin_leaf)"/g, (_, name) => `"${name}${MARKUP}"`);
  });
  reel("preview", "<b>角色<!--", "-o", "names.html");
  return drive("names.html", async (studio) => {
    assert.equal(await studio.page.title(), "<b>角色<!-- · reel");
    assert.deepEqual(await studio.texts("#animations .name, #caption, #tracks td:nth-child(2)"), Array(3).fill(MARKUP));
    assert.deepEqual(await studio.texts("#markers .label"), [`<!--${MARKUP}`]);
    assert.ok((await studio.texts("#parts .name")).includes(`tail${MARKUP}`));
    assert.equal(await studio.text("#skins option:checked"), `leaf${MARKUP}`);
    await studio.do("click", `#parts >> text=tail`);
    assert.equal(await studio.page.locator("b:not(#clock-frame)").count(), 0);
  });
});

test("a library offers its symbols, and opens on the first", () => {
  reel("preview", writeLibrary("library"), "-o", "library.html");
  return drive("library.html", async (studio) => {
    assert.deepEqual(await studio.texts("#animations .name"), ["idle", "walk", "hit"]);
    assert.equal(await studio.text("#caption"), "idle");
    await studio.choose("walk");
    assert.equal(await studio.text("#caption"), "walk");
  });
});

test("a movie with nothing in it", () => {
  write("empty/animation.json", { frame_rate: 24, animations: {} });
  reel("preview", "empty", "-o", "empty.html");
  return drive("empty.html", async (studio) => {
    assert.equal(await studio.text("#animations"), "This movie has none.");
    await studio.press("k", ".", "]", "f");
    for (const tab of ["keyframes", "atlas", "parts"]) await studio.do("click", `#${tab}-tab`);
    assert.equal(await studio.wait(100), false);
  });
});

test("an empty animation, and a filter that matches nothing, say so", () => {
  editHero("blank", ({ animations }) => {
    for (let copy = 0; copy < 10; copy++) animations[`idle${copy}`] = animations.idle;
    animations.blank = { time_lines: {}, total_frames: 5 };
  });
  reel("preview", "blank", "-o", "blank.html");
  return drive("blank.html", async (studio) => {
    const { page } = studio;
    assert.deepEqual([await page.isVisible("#notice"), await page.isVisible("#no-animation")], [false, false]);
    await studio.do("fill", "#animations-filter", "blanks");
    assert.ok(await page.isVisible("#no-animation"));
    await studio.do("fill", "#animations-filter", "BLANK");
    assert.deepEqual(await studio.texts("#animations button:visible .name, #no-animation:visible"), ["blank"]);
    await studio.choose("blank");
    assert.equal(await studio.text("#notice:visible"), "This animation draws nothing.");
  });
});

/** A tenth of a second of silence. */
function silentWav() {
  const wav = Buffer.alloc(44 + 1600);
  wav.write("RIFF....WAVEfmt ....................data");
  const words = { 4: wav.length - 8, 16: 16, 20: 0x10001, 24: 8000, 28: 16000, 32: 0x100002, 40: 1600 };
  for (const [at, word] of Object.entries(words)) wav.writeUInt32LE(word, Number(at));
  return wav;
}

test("an event on frame 0, and sounds, which are muted until asked", () => {
  editHero("loud", (bundle) => {
    bundle.sounds = { hum: { file: "hum.wav", end: 60000 }, lost: { file: "lost.wav", end: 100 } };
    bundle.animations.idle.events = [{ frame: 0, name: "sound:hum", playback: { plays: 9999, end: 100 } }];
  });
  write("loud/hum.wav", silentWav());
  reel("preview", join(scratch, "loud"), "-o", "loud.html");
  return drive("loud.html", async (studio) => {
    const { page } = studio;
    assert.deepEqual(await studio.rows("#events"), ["0.00 s sound:hum idle"]);
    assert.match(await studio.text("#warnings"), /^loud\/lost\.wav: cannot read/);
    await page.evaluate(() => {
      window.sounding = new Set();
      const { start, stop } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function (...values) {
        sounding.add(this);
        start.apply(this, values);
      };
      AudioBufferSourceNode.prototype.stop = function () {
        sounding.delete(this);
        stop.call(this);
      };
    });
    const hears = (count) => page.waitForFunction((count) => sounding.size === count, count, { polling: 20 });
    await studio.do("click", "#play");
    assert.equal(await page.getAttribute("#sound", "aria-pressed"), "false");
    for (const [action, count] of [
      [["click", "#sound"], 1],
      [["click", "#play"], 0],
      [["click", "#play"], 1],
      [["press", "body", "m"], 0],
      [["press", "body", "m"], 1],
      [["click", "#atlas-tab"], 0],
      [["click", "#parts-tab"], 1],
      [["fill", "#scrubber", "9"], 0],
      [["fill", "#scrubber", "0"], 0],
      [["click", "#play"], 1],
      [["click", "#sound"], 0],
      [["click", "#sounds > :first-child"], 1],
    ]) {
      await studio.do(...action);
      await hears(count);
    }
  });
});

test("a scene", () => {
  cpSync(GAME, join(scratch, "game"), { recursive: true });
  reel("convert", HERO, "-o", "game/figure/hero");
  const script = readFileSync(join(GAME, "scene/demo.txt"), "utf8").replaceAll("hero.swf", "hero");
  const continued = "setTransform:{} -target=fox\n  -duration=500 \\\n-ease=backOut;\nwait:100;\n";
  write("game/scene/a.txt", `${script}${continued}bgm:a.mp3;\nchangeBg:${MARKUP}.png;\n`);
  reel("preview", join(scratch, "game/scene/a.txt"), "-o", "scene.html");
  return drive("scene.html", async (studio) => {
    await useGrey(studio);
    await studio.do("fill", "#scrubber", "90");
    await studio.shows("game/scene/a.txt", "--at=3000");
    assert.deepEqual(await studio.texts("#script [aria-current=true] span"), ["setAnimation:hop -target=fox;"]);
    assert.deepEqual(await studio.texts("#objects b"), ["stage-main", "bg-main", "fox"]);
    await screenshot(studio.page, "studio-scene");
    await studio.do("click", "#script >> text=-fade=250");
    assert.match(await studio.text("#clock"), /^Frame 60 2\.00/);
    await studio.shows("game/scene/a.txt", "--at=2000");
    await studio.do("click", "#play");
    await studio.wait(600);
    await studio.shows("game/scene/a.txt", "--at=2600");

    const clockAfter = (line) => studio.do("click", `#script >> text=${line}`).then(() => studio.text("#clock-frame"));
    const statement = await clockAfter("setTransform:{}");
    assert.deepEqual(
      [await clockAfter("-duration=500 \\"), await clockAfter("-ease=backOut;")],
      [statement, statement],
    );
    assert.notEqual(await clockAfter("wait:100;"), statement);
    await studio.do("fill", "#scrubber", "78");

    assert.ok(!readFileSync(join(scratch, "scene.html"), "utf8").includes(scratch), "the page names no folder above");
    const warnings = await studio.texts("#warnings span");
    assert.equal(warnings.length, 2);
    assert.match(warnings[0], /^a\.txt: stepped over bgm/);
    assert.ok(warnings[1].includes(`${MARKUP}.png: cannot read`));
    await studio.do("click", "#keyframes-tab");
    assert.deepEqual(await studio.texts("#subject option"), ["hero", "meadow.webp"]);
    const onFigure = await studio.colorAt(1400, 500);
    await studio.do("selectOption", "#subject", "meadow.webp");
    assert.notDeepEqual(await studio.colorAt(1400, 500), onFigure);
  });
});

const when = (parameter, op, value) => [{ parameter, op, value }];
write("controller.json", {
  parameters: [
    { name: "pace", type: "number" },
    { name: "tired", type: "bool" },
    { name: "hurt", type: "trigger" },
  ],
  clips: Object.fromEntries(["idle", "walk", "hit"].map((animation) => [animation, { animation }])),
  layers: [
    {
      name: "body",
      default_state: "rest",
      any_state: [{ to: "flinch", conditions: when("hurt") }],
      states: [
        { name: "rest", clip: "idle", transitions: [{ to: "go", duration: 200, conditions: when("pace", ">", 0) }] },
        { name: "go", clip: "walk", transitions: [{ to: "flinch", conditions: when("tired", "==", true) }] },
        { name: "flinch", clip: "hit", wrap: "once", events: [{ time: 250, name: "cry", data: "loud" }] },
      ],
    },
  ],
});

test("a controller", () => {
  reel("preview", "hero", "--controller", "controller.json", "-o", "controller.html");
  return drive("controller.html", async (studio) => {
    assert.deepEqual(await studio.texts("#animations .name"), ["rest", "go", "flinch"]);
    await studio.do("click", "#play");
    await studio.do("fill", "#parameters [type=number]", "2");
    await studio.wait(50);
    assert.deepEqual(await studio.rows("#tracks"), ["#1 rest fading 75% 0.05 s", "#2 go current 25% 0.05 s"]);
    await studio.wait(200);
    await studio.do("check", "#parameters [type=checkbox]");
    assert.deepEqual(await studio.rows("#tracks"), ["#3 flinch current 100% 0.00 s"]);
    assert.deepEqual(await studio.texts("#markers .event"), ["ouch", "cry"]);
    await studio.do("fill", "#parameters [type=number]", "0");
    await studio.do("click", "#animations >> text=rest");
    await studio.wait(300);
    await studio.do("click", "[aria-label='Trigger hurt']");
    await studio.wait(260);
    assert.equal((await studio.rows("#events"))[0], "0.80 s cry: loud flinch");
  });
});

test("a controller with its actions", () => {
  const lines = [
    '{"op":"update","dt":500} // rest',
    '{"op":"set_parameter","name":"pace","value":1,}',
    '{"op":"play","state":"nope"}',
    '{"op":"update","dt":1000}',
  ];
  write("actions.jsonl", lines.join("\r\n"));
  const inputs = ["hero", "--controller=controller.json", "--actions=actions.jsonl"];
  reel("preview", ...inputs, "-o", "actions.html");
  return drive("actions.html", async (studio) => {
    await useGrey(studio);
    assert.deepEqual(await studio.texts("#markers .label"), ["rest", "go"]);
    for (const [frame, pace] of [
      [30, "1"],
      [6, "0"],
      [15, "1"],
    ]) {
      await studio.do("fill", "#scrubber", String(frame));
      await studio.shows(...inputs, `--frame=${frame}`);
      assert.equal(await studio.page.inputValue("#parameters [type=number]"), pace);
    }
    await studio.do("click", "#play");
    await studio.wait(1000);
    assert.equal(await studio.text("#clock"), "Frame 0 0.00 / 1.50 s", "it loops");
    assert.match(await studio.text("#warnings"), /^actions\.jsonl:3:1: no state is named "nope"/);
    assert.equal(await studio.text("#warning-count"), "1");
  });
});

test("a gallery", () => {
  const COPIES = 300;
  write("archive/城镇/英雄 #1?.swf", readFileSync(HERO));
  write("archive/<b>lost.swf", "<html>404</html>");
  const gbk = Buffer.from("cbefcef2bfd5", "hex");
  writeFileSync(Buffer.concat([Buffer.from(join(scratch, "archive/")), gbk, Buffer.from(".swf")]), "no movie");
  editHero(`archive/${MARKUP}`, (bundle) => {
    bundle.animations[`dance${MARKUP}`] = bundle.animations.walk;
  });
  for (let copy = 0; copy < COPIES; copy++)
    write(`archive/many/${copy}/animation.json`, { frame_rate: 24, animations: {} });
  assert.throws(() => reel("preview", join(scratch, "archive"), "-o", "画廊 #1.html"), { status: 1 });

  return drive("画廊 #1.html", async (gallery, errors) => {
    const { page } = gallery;
    const follow = async (action) => {
      await Promise.all([page.waitForEvent("load"), action()]);
      await gallery.loaded();
    };
    assert.equal(await gallery.text("#facts"), `${COPIES + 2} movies`);
    assert.ok((await page.locator("#tiles a").count()) < COPIES, "tiles are made as they are needed");
    await page.click("#failures-summary");
    const [lost, old] = await gallery.texts("#failures span");
    assert.match(lost, /^archive\/<b>lost\.swf: .*HTML/);
    assert.match(old, /^archive\/孙悟空\.swf: /);
    await screenshot(page, "gallery");
    const reachesEnd = () => {
      scrollTo(0, document.body.scrollHeight);
      return document.querySelector("#more").hidden;
    };
    await page.waitForFunction(reachesEnd, null, { polling: 50 });
    assert.equal(await page.locator("#tiles a").count(), COPIES + 2);

    await gallery.press("/");
    await page.keyboard.type("DANCE</");
    assert.deepEqual(await gallery.texts("#tiles a > :is(b, small)"), ["script><b>", `< · dance${MARKUP}`]);
    await follow(() => page.click("#tiles a"));
    assert.equal(await gallery.text("#caption"), `dance${MARKUP}`, "it opens on the animation that was searched for");
    await follow(() => page.click("#to-gallery"));
    await page.fill("#search", "nothing");
    assert.ok(await page.isVisible("#no-match"));
    await page.fill("#search", "英雄 城镇");
    assert.equal(await gallery.text("#facts"), `1 of ${COPIES + 2} movies`);
    assert.equal(await page.$eval("#tiles img", (image) => image.decode().then(() => image.naturalWidth)), 256);

    await follow(() => page.click("#tiles a"));
    assert.equal(await gallery.text("#title"), "城镇/英雄 #1?.swf");
    await useGrey(gallery);
    await gallery.shows("hero", "--frame=0");
    await follow(() => page.click("#to-gallery"));
    assert.equal(await page.inputValue("#search"), "英雄 城镇");
    assert.match(await gallery.focused(), /^英雄 #1\?\.swf/);

    rmSync(join(scratch, "画廊 #1.files"), { recursive: true });
    await page.keyboard.press("Enter");
    await page.waitForSelector("#failure:has-text('keep the folder 画廊 #1.files beside this page')");
    assert.match(errors.splice(0).join(), /ERR_FILE_NOT_FOUND/);
    await page.$eval("#failure", (failure) => failure.replaceChildren());
  });
});
