// Every control of the studio, on the demo character.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { reel, screenshot } from "../web/browser.mjs";
import { drive, HERO, useGrey, write } from "./driver.mjs";

reel("convert", HERO, "-o", "hero");
const OLD = '[{"duration": 400, "alpha": 0.5, "glow": 2}]';
write("animation/old.json", OLD);
write("animation/torn.json", `{"keyframes": [${"\r\n".repeat(80)}{"time": 5,}]}`);
write("animation/shake.json", { keyframes: [{ time: 200, rotation: 1 }] });
reel("preview", "hero", "--animations", "animation", "-o", "hero.html");

const onHero = (work, options) => drive("hero.html", work, options);
const clock = (studio) => studio.text("#clock");
/** Points of the world that idle's first frame covers. */
const FOREHEAD = [5, -175];
const TAIL = [-70, -60];

test("playing, stepping and scrubbing", () => {
  const work = async (studio) => {
    assert.deepEqual(await studio.texts("#animations .name"), ["idle", "walk", "hit"]);
    await useGrey(studio);
    await studio.wait(500);
    assert.equal(await clock(studio), "Frame 12 0.50 / 2.00 s", "it plays by itself");
    await studio.do("selectOption", "#speed", "0.5");
    await studio.wait(500);
    await studio.do("click", "#play");
    assert.equal(await studio.wait(500), false, "paused, it asks for no frames");
    assert.equal(await clock(studio), "Frame 18 0.75 / 2.00 s");
    await studio.shows("hero", "--frame=18");

    await studio.do("fill", "#scrubber", "47");
    await studio.shows("hero", "--frame=47");
    assert.ok((await studio.differenceFrom("hero", "--frame=18")) > 0.005, "the comparison tells frames apart");
    for (const [button, frame] of [
      ["#step-forward", 0],
      ["#step-forward", 1],
      ["#step-back", 0],
      ["#step-back", 47],
    ]) {
      await studio.do("click", button);
      assert.equal(await studio.text("#clock-frame"), `Frame ${frame}`);
    }

    await studio.do("click", "#loop");
    await studio.do("click", "#play");
    await studio.wait(200);
    assert.equal(await clock(studio), "Frame 47 2.00 / 2.00 s");
    assert.equal(await studio.page.getAttribute("#play", "aria-label"), "Play");
    await studio.do("click", "#play");
    await studio.do("check", "#smooth");
    await studio.wait(620);
    await studio.shows("hero", "--at=310", "--smooth");
  };
  return onHero(work, { reducedMotion: "no-preference" });
});

test("cross-fades, with their tracks and events", () =>
  onHero(async (studio) => {
    await useGrey(studio);
    await studio.do("fill", "#fade-ms", "400");
    await studio.choose("walk");
    await studio.wait(100);
    assert.deepEqual(await studio.rows("#tracks"), ["#1 idle fading 75% 0.10 s", "#2 walk current 25% 0.10 s"]);
    assert.deepEqual(await studio.rows("#events"), ["0.04 s step walk"]);
    assert.deepEqual(await studio.texts("#animations [aria-current=true] .name"), ["walk"]);
    await screenshot(studio.page, "studio-fade");

    await studio.wait(400);
    await studio.do("selectOption", "#fade-mode", "dissolve");
    await studio.choose("walk");
    await studio.wait(200);
    assert.deepEqual(await studio.rows("#tracks"), ["#2 walk fading 50% 0.70 s", "#3 walk current 50% 0.20 s"]);
    const actions = [
      { op: "play", state: "walk" },
      { op: "update", dt: 500 },
      { op: "cross_fade", state: "walk", duration: 400, mode: "dissolve" },
    ];
    write("fade.jsonl", actions.map((action) => JSON.stringify(action)).join("\n"));
    await studio.shows("hero", "--actions=fade.jsonl", "--at=700");
    await studio.press("Space");
    assert.equal(await studio.wait(0), false, "after a click, Space pauses instead of clicking again");
    await studio.do("click", "#step-forward");
    assert.equal((await studio.rows("#tracks")).length, 2, "a step goes on through the fade");

    assert.deepEqual(await studio.texts("#markers .event"), ["step", "step"]);
    await studio.do("click", "#markers .event >> nth=1");
    assert.equal(await studio.text("#clock-frame"), "Frame 13");
    await studio.shows("hero", "-a", "walk", "--frame=13");
  }));

test("zoom, pan, backgrounds and guides", () =>
  onHero(async (studio) => {
    const { page } = studio;
    const fitted = await studio.camera();
    const corner = () => studio.camera().then(({ x, y }) => studio.colorAt(x + 2, y + 2));
    assert.deepEqual(await corner(), [0, 0, 0, 0]);
    await studio.do("fill", "#background-color", "#102030");
    assert.deepEqual(await corner(), [16, 32, 48, 255]);
    await useGrey(studio);

    for (const [button, zoom] of [
      ["#zoom-actual", "100%"],
      ["#zoom-in", "141%"],
      ["#zoom-out", "100%"],
    ]) {
      await studio.do("click", button);
      assert.equal(await studio.text("#zoom-actual"), zoom);
    }
    const isNear = async (x, y) =>
      (await studio.onScreen(...FOREHEAD)).every((at, i) => Math.abs(at - [x, y][i]) < 1.5);
    const [x, y] = (await studio.onScreen(...FOREHEAD)).map(Math.round);
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -200);
    await page.waitForFunction(
      () => !runFrame(0) && document.querySelector("#zoom-actual").textContent === "141%",
      null,
      { polling: 20 },
    );
    assert.ok(await isNear(x, y), "the wheel zooms about the pointer");
    await page.mouse.down();
    await page.mouse.move(x - 60, y + 30);
    await page.mouse.up();
    await studio.press("ArrowLeft");
    assert.ok(await isNear(x - 28, y + 30), "dragging and the arrow keys pan");
    assert.equal(await page.locator("[role=treeitem][aria-selected=true]").count(), 0, "a drag picks nothing");
    await studio.shows("hero", "--frame=0");
    await studio.do("click", "#zoom-fit");
    assert.deepEqual(await studio.camera(), fitted);

    assert.ok(await page.isHidden("#guides"));
    await studio.do("click", "#show-guides");
    assert.ok(await page.isVisible("#guides"));
  }));

test("skins, parts and the atlas", () =>
  onHero(async (studio) => {
    const { page } = studio;
    await useGrey(studio);
    await studio.do("selectOption", "#skins select", { label: "crown" });
    await studio.shows("hero", "--frame=0", "--skin=crown");
    await studio.do("click", "[aria-label='Hide tail']");
    await studio.shows("hero", "--frame=0", "--skin=crown", "--hide=tail");
    await studio.do("click", "#show-all");
    await studio.shows("hero", "--frame=0", "--skin=crown");

    const isBlue = async (point) => studio.colorAt(...point).then(([red, , blue]) => blue > red);
    await page.mouse.click(...(await studio.onScreen(...FOREHEAD)));
    await studio.wait(0);
    assert.deepEqual(await studio.texts("#parts [aria-selected=true] .name"), ["head"]);
    assert.match(await studio.text("#part-facts"), /^PathheadSymbol/);
    assert.deepEqual([await isBlue(FOREHEAD), await isBlue(TAIL)], [true, false]);
    const [box, [x, y]] = [await page.locator("#highlight").boundingBox(), await studio.onScreen(...FOREHEAD)];
    assert.ok(box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height, "the outline is around it");
    await studio.do("click", "#parts >> text=tail");
    assert.deepEqual([await isBlue(FOREHEAD), await isBlue(TAIL)], [false, true]);
    await studio.do("click", "#parts [aria-label=head] .twisty");
    assert.ok((await studio.texts("#parts .name")).includes("hat"));

    await studio.do("click", "#atlas-tab");
    assert.ok(await page.isDisabled("#play"));
    assert.match(await studio.text("#atlas-facts"), /Size\d+ × \d+Filled\d+%, by \d+ images/);
    await page.$eval("#scenery image", (image) => image.decode());
    await studio.do("click", "#atlas-images > :nth-child(2)");
    const second = await page.locator("#highlight").boundingBox();
    await studio.do("click", "#atlas-images > :first-child");
    await page.mouse.click(second.x + second.width / 2, second.y + second.height / 2);
    assert.equal(await page.getAttribute("#atlas-images > :nth-child(2)", "aria-current"), "true");
    await screenshot(page, "studio-atlas");
    await studio.do("click", "#warnings-tab");
    assert.ok(await page.isVisible("#no-warnings"));
    await studio.shows("hero", "--frame=0", "--skin=crown");
  }));

test("a part inside a hidden one", () =>
  onHero(async (studio) => {
    const whole = await studio.picture();
    await studio.do("click", "#parts [aria-label=head] .twisty");
    await studio.do("click", "[aria-label='Hide hat']");
    const hatless = await studio.picture();
    await studio.do("click", "[aria-label='Hide head']");
    await studio.do("click", "[aria-label='Show hat']");
    assert.equal(await studio.picture(), whole, "showing it shows what it is in");
    assert.ok(await studio.page.isHidden("#show-all"));
    await studio.do("click", "[aria-label='Hide hat']");
    assert.equal(await studio.picture(), hatless);
  }));

test("stepping back through a cross-fade, and many tracks", () =>
  onHero(async (studio) => {
    await studio.do("fill", "#fade-ms", "5000");
    await studio.choose("walk");
    await studio.wait(1010);
    await studio.press("k");
    const paused = [await studio.text("#clock-frame"), (await studio.rows("#tracks")).length];
    await studio.press(".");
    const next = await studio.picture();
    await studio.press(",", ",");
    assert.equal(await clock(studio), "Frame 23 0.96 / 1.00 s");
    await studio.press(".");
    assert.deepEqual([await studio.text("#clock-frame"), (await studio.rows("#tracks")).length], paused);
    await studio.press(".");
    assert.equal(await studio.picture(), next);

    for (const name of ["idle", "hit", "walk", "idle"]) {
      await studio.choose(name);
      await studio.wait(100);
    }
    assert.ok((await studio.rows("#tracks")).length >= 5);
    assert.ok(await studio.isWithin("#tracks .current", "#tracks-box"), "the current track is in sight");
    await studio.page.setViewportSize({ width: 390, height: 750 });
    await studio.loaded();
    assert.ok(await studio.isWithin("#tracks .current", "#tracks-box"), "also when the table has shrunk");
  }));

test("shortcuts after a drop-down or Enter", () =>
  onHero(async (studio) => {
    const { page } = studio;
    const isPlaying = async () => (await page.getAttribute("#play", "aria-label")) === "Pause";
    await page.focus("#speed");
    await studio.press("ArrowUp", "1", "ArrowRight", "Space");
    assert.deepEqual(
      [await page.inputValue("#speed"), await studio.text("#zoom-actual, #clock-frame"), await isPlaying()],
      ["0.5", "100% Frame 1", true],
    );
    await page.focus("#animations > :nth-child(2)");
    await studio.press("Enter", "Space");
    assert.deepEqual([await studio.text("#tracks .current > :first-child"), await isPlaying()], ["#2", false]);
    await studio.press("ArrowDown", "Space");
    assert.equal(await studio.text("#caption"), "hit", "Space still presses a button that was only moved to");
  }));

test("the keyframe picker and editor", () =>
  onHero(async (studio) => {
    const { page } = studio;
    await useGrey(studio);
    await studio.do("click", "#keyframes-tab");
    const offered = async () => (await studio.texts("#picker option")).filter((name) => /^(old\b|shake)/.test(name));
    assert.deepEqual(await offered(), ["shake", "shake-v2"]);
    await studio.do("check", "#show-v1");
    assert.deepEqual(await offered(), ["old (version 1)", "shake", "shake-v2"]);
    await studio.do("selectOption", "#picker", { label: "old (version 1)" });
    assert.equal(await studio.text("#summary"), "Version 1, 0.40 s");
    await studio.do("click", "#upgrade");
    assert.equal(await studio.text("#summary, #picker :checked"), "old * Version 2, 0.40 s");
    assert.deepEqual(JSON.parse(await page.inputValue("#source")).keyframes, [
      { time: 0, ease: "easeInOut", alpha: 0.5, glow: 2 },
      { time: 400, ease: "easeInOut", alpha: 0.5, glow: 2 },
    ]);
    await studio.press("ControlOrMeta+z");
    assert.deepEqual(
      [await page.inputValue("#source"), await studio.text("#picker :checked")],
      [OLD, "old (version 1)"],
    );
    await studio.do("click", "#upgrade");
    await studio.do("click", "#revert");
    assert.equal(await page.inputValue("#source"), OLD);

    const slide = '{"keyframes": [\n{"time": 1000, "position": {"x": 600}, "brightness": 0.5, "ease": "linear"}]}';
    await studio.do("fill", "#source", slide);
    await studio.do("fill", "#scrubber", "25");
    assert.deepEqual(await studio.texts("#values > *"), ["position.x", "300", "brightness", "0.75"]);
    reel("convert", HERO, "-o", "game/figure/hero");
    write("game/animation/slide.json", slide);
    write("game/scene/a.txt", "changeFigure:hero -id=a -duration=0 -enterDuration=0;\nsetAnimation:slide -target=a;");
    await studio.shows("game/scene/a.txt", "--at=500");

    await studio.do("fill", "#source", slide.replace("600}", "600,}"));
    assert.match(await studio.text("#problems"), /^old\.json:2:\d+: a trailing comma/);
    assert.equal(await page.getAttribute("#source", "aria-invalid"), "true");
    assert.deepEqual(await studio.texts("#values dd"), ["300", "0.75"], "the last good version stays");
    await studio.do("click", "#problems button");
    await studio.press("Delete");
    assert.deepEqual([await page.inputValue("#source"), await studio.text("#problems")], [slide, ""]);
    await studio.do("fill", "#source", slide.replace("linear", "wobbly"));
    assert.match(await studio.text("#problems .warning"), /^old\.json:2:\d+: .*unknown easing/);
    await screenshot(page, "studio-keyframes");

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    assert.equal(download.suggestedFilename(), "old.json");
    assert.equal(readFileSync(await download.path(), "utf8"), slide.replace("linear", "wobbly"));
    await studio.choose("hit");
    assert.equal(await studio.text("#caption"), "hit", "choosing an animation leaves the panel");
  }));

test("unreadable, new and unsaved keyframes", () =>
  onHero(async (studio) => {
    const { page } = studio;
    const asksBeforeLeaving = () =>
      page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    const save = async () => (await Promise.all([page.waitForEvent("download"), page.click("#save")]))[0];
    await studio.do("click", "#keyframes-tab");
    const atRest = await studio.picture();
    await studio.do("selectOption", "#picker", { label: "torn" });
    await studio.wait(150);
    assert.deepEqual(
      [await studio.text("#summary, #values > *"), await studio.picture()],
      ["It cannot be read.", atRest],
    );
    assert.ok(!(await studio.isWithin("#lines > .error", "#editor")));
    await studio.do("click", "#problems button");
    assert.ok(await studio.isWithin("#lines > .error", "#editor"));
    assert.equal(await asksBeforeLeaving(), false);

    await studio.do("selectOption", "#picker", { label: "shake-v2" });
    const builtIn = await page.inputValue("#source");
    const keyframes = [0, 20, 40, 60, 700].map((time) => ({ time, shockwaveFilter: time, radiusAlphaFilter: time }));
    await studio.do("fill", "#source", JSON.stringify({ keyframes }));
    await studio.do("fill", "#scrubber", "20");
    await screenshot(page, "studio-new-keyframes");
    const overflows = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent);
    assert.deepEqual(await page.$$eval("#values > *, #markers > *", overflows), []);
    assert.deepEqual(await studio.texts("#markers > :not(.crowded)"), ["0.06 s", "0.70 s"]);
    assert.equal(await asksBeforeLeaving(), true);
    assert.equal((await save()).suggestedFilename(), "my-shake-v2.json");
    assert.equal(await asksBeforeLeaving(), false);
    await studio.do("selectOption", "#picker", { label: "shake-v2" });
    assert.equal(await page.inputValue("#source"), builtIn);

    await studio.do("click", "#new");
    await page.keyboard.type("Torn");
    assert.ok(await page.isVisible("#name-taken"));
    await page.keyboard.type("ado");
    assert.deepEqual([await page.isVisible("#name-taken"), await studio.text("#problems")], [false, ""]);
    assert.equal((await save()).suggestedFilename(), "Tornado.json");
  }));

test("the keyboard alone", () =>
  onHero(async (studio) => {
    const { page } = studio;
    await useGrey(studio);
    await page.evaluate(() => document.querySelector("#help-open").focus());
    await studio.press("Tab", "ArrowDown", "Enter");
    await studio.wait(300);
    await studio.press("k", "]");
    assert.equal(await studio.text("#clock-frame"), "Frame 13");
    await studio.press("[", ".", "ArrowRight", ",");
    assert.equal(await studio.text("#clock-frame"), "Frame 2");
    await studio.press("1", "+", "l", "g");
    assert.equal(await studio.text("#zoom-actual"), "141%");
    assert.deepEqual(await page.$$eval("[aria-pressed=true]", (all) => all.map(({ id }) => id)), ["show-guides"]);

    const stops = new Set();
    while (!stops.has("parts-tab")) {
      assert.ok(stops.size < 30, "Tab reaches the inspector");
      await page.keyboard.press("Tab");
      const id = await page.evaluate(() => document.activeElement.id || document.activeElement.parentNode.textContent);
      assert.ok(!stops.has(id), `Tab is stuck at ${id}`);
      stops.add(id);
    }
    for (const id of ["fade-ms", "viewport", "zoom-fit", "scrubber", "play", "speed"]) assert.ok(stops.has(id), id);
    await studio.press("Tab", "ArrowRight", "ArrowDown");
    assert.equal(await studio.focused(), "tail");
    await studio.press("h", "Escape", "f");
    await studio.shows("hero", "-a", "walk", "--frame=2", "--hide=tail");
    await studio.press("ArrowLeft", "ArrowLeft");
    assert.equal((await studio.texts("#parts .name")).length, 1);

    await studio.press("Shift+Tab", "ArrowRight");
    await page.focus("#source");
    await page.keyboard.type(" k");
    assert.equal(await page.getAttribute("#play", "aria-label"), "Play", "typing is no shortcut");
    await studio.press("Tab", "?");
    assert.ok(await page.isVisible("#help"));
    await studio.press("Escape");
    assert.ok(await page.isHidden("#help"));
    assert.doesNotMatch(
      await page.locator("#studio").ariaSnapshot(),
      /- (button|slider|combobox|radio|checkbox|spinbutton|textbox|tab|treeitem)\b(?! ["/])/,
      "each control has a name",
    );
  }));

test("a narrow window", () => {
  const work = async (studio) => {
    const { page } = studio;
    assert.ok((await page.locator("#play").boundingBox()).y < 450, "the picture and the transport come first");
    await studio.do("click", "#keyframes-tab");
    await page.locator("#save").scrollIntoViewIfNeeded();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    assert.equal((await page.locator("#viewport").boundingBox()).y, 0, "the picture stays in sight");
    const [screen, transport] = [
      await page.locator("#screen").boundingBox(),
      await page.locator("#transport").boundingBox(),
    ];
    assert.ok(Math.abs(transport.y - screen.height) < 1, "and the transport below it");
    await screenshot(page, "studio-narrow");
  };
  return onHero(work, { viewport: { width: 340, height: 700 }, colorScheme: "dark" });
});
