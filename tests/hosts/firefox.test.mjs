// The element in Firefox, also as Tor Browser and LibreWolf set it up. It needs no driver: the page reports to the
// server, and the picture is read from the screen of a virtual X display.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { BUILD, DIST, launch, reel, SOURCE, scratch, serve, skipAll } from "../web/browser.mjs";
import { comparePictures } from "../web/compare.mjs";

const FIREFOX = process.env.REEL_FIREFOX ?? "firefox-esr";
for (const program of [FIREFOX, "Xvfb"]) {
  if (spawnSync(program, ["--help"]).error) skipAll(`there is no ${program}`);
}

const VIEW = "-160,-250,300,280";
const BACKGROUND = "#66707a";

/** Runs in the page. */
async function smokeTest() {
  const report = {};
  try {
    const element = document.querySelector("reel-player");
    await element.ready;
    const next = (type) => new Promise((heard) => element.addEventListener(type, ({ detail }) => heard(detail)));
    report.event = (await next("reel-event")).name;
    report.loop = (await next("reel-loop")).state;
    element.animation = "hit";
    report.fade = element.animator.layers[0].tracks.map(({ state }) => state);
    element.paused = true;
    element.animation = "walk";
    element.setAttribute("skin", "crown");
    report.hits = [
      { x: 0, y: -150 },
      { x: -150, y: -240 },
    ].map((point) => element.animator.hit(point) !== null);
    const context = new OffscreenCanvas(8, 8).getContext("2d");
    report.readsNoise = context.getImageData(0, 0, 8, 8).data.some((value) => value > 4);
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  } catch (error) {
    report.error = String(error);
  }
  await fetch(`report?${encodeURIComponent(JSON.stringify(report))}`);
}

cpSync(DIST, scratch, { recursive: true });
reel("convert", join(SOURCE, "samples/hero.swf"), "-o", "hero", "--page-size=256", "--webp");
reel(
  "render",
  "hero",
  "-a",
  "walk",
  "--skin=crown",
  "--at=0",
  `--view=${VIEW}`,
  `--background=${BACKGROUND}`,
  "-o",
  "wanted.png",
);
writeFileSync(
  join(scratch, "page.html"),
  `<!doctype html><meta charset="utf-8"><body style="margin:0">
<reel-player src="hero" animation="walk" speed="4" view="${VIEW}" background="${BACKGROUND}" style="display:block;width:300px"></reel-player>
<script type="module">import "./reel.js"; (${smokeTest})();</script>`,
);

/** Updates and telemetry are off, and whatever else would leave the machine goes to the test's server as its proxy. */
const quietPreferences = (port) => ({
  "network.proxy.type": 1,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": port,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": port,
  "network.proxy.failover_direct": false,
  "network.proxy.allow_bypass": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "app.update.enabled": false,
  "app.normandy.enabled": false,
  "extensions.update.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "browser.region.update.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "dom.push.connection.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "toolkit.telemetry.enabled": false,
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "termsofuse.bypassNotification": true,
  "browser.startup.homepage_override.mstone": "ignore",
  "browser.shell.checkDefaultBrowser": false,
  "webgl.force-enabled": true,
});

/** The top left of the screen as a PNG. The file is an X window dump: a header, a palette, then rows of B, G, R, X. */
function readScreen(page, file, width, height) {
  const dump = readFileSync(file);
  const start = dump.readUInt32BE(0) + 12 * dump.readUInt32BE(76);
  const pixels = Array.from({ length: width * height }, (_, index) => {
    const at = start + Math.floor(index / width) * dump.readUInt32BE(48) + 4 * (index % width);
    return [dump[at + 2], dump[at + 1], dump[at], 255];
  });
  const encode = ([base64, columns]) => {
    const image = new ImageData(
      Uint8ClampedArray.from(atob(base64), (byte) => byte.charCodeAt(0)),
      columns,
    );
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas.toDataURL().split(",")[1];
  };
  return page
    .evaluate(encode, [Buffer.from(pixels.flat()).toString("base64"), width])
    .then((png) => Buffer.from(png, "base64"));
}

async function stop(child) {
  if (child.exitCode === null && child.kill()) await once(child, "exit");
}

/** Calls `check(report, screenFile)` while Firefox shows the page. */
async function inFirefox(preferences, check) {
  const heard = new EventTarget();
  const reporting = once(heard, "report", { signal: AbortSignal.timeout(120_000) });
  const server = await serve(scratch, (path, { url }) => {
    if (path === "/report") heard.dispatchEvent(Object.assign(new Event("report"), { query: url.split("?")[1] }));
  });
  const profile = mkdtempSync(join(scratch, "profile-"));
  const all = Object.entries({ ...quietPreferences(Number(new URL(server.url).port)), ...preferences });
  writeFileSync(
    join(profile, "user.js"),
    all.map((pair) => `user_pref(${pair.map((one) => JSON.stringify(one))});\n`).join(""),
  );
  const screen = `-displayfd 1 -nolisten tcp -nocursor -screen 0 1280x1024x24 -fbdir`.split(" ");
  const children = [spawn("Xvfb", [...screen, profile], { stdio: ["ignore", "pipe", "ignore"] })];
  try {
    const display = String(await once(children[0].stdout, "data")).trim();
    const env = { PATH: process.env.PATH, HOME: profile, DISPLAY: `:${display}` };
    const words = ["--no-remote", "--profile", profile, "--kiosk", `${server.url}page.html`];
    children.unshift(spawn(FIREFOX, words, { env, stdio: "ignore" }));
    const [{ query }] = await reporting;
    await check(JSON.parse(decodeURIComponent(query)), join(profile, "Xvfb_screen0"));
  } finally {
    for (const child of children) await stop(child);
    server.close();
  }
}

// Chromium only encodes and compares the pictures.
const browser = await launch();
after(() => browser.close());
const page = await browser.newPage();
mkdirSync(join(BUILD, "screenshots"), { recursive: true });

for (const resists of [false, true]) {
  const name = resists ? "firefox-resisting-fingerprinting" : "firefox";
  test(`${name}: it plays, fades, is dressed and matches reel render`, () =>
    inFirefox({ "privacy.resistFingerprinting": resists }, async (report, screen) => {
      const wanted = { event: "step", loop: "walk", fade: ["walk", "hit"], hits: [true, false], readsNoise: resists };
      assert.deepEqual(report, wanted);
      // Resisting, Firefox claims a screen twice as dense as it is, and scales the canvas down.
      const limits = resists ? { most: 96, mean: 1.5 } : undefined;
      // Nothing says when a frame has reached the screen.
      for (let triesLeft = 20; ; triesLeft--) {
        await setTimeout(250);
        const shown = await readScreen(page, screen, 300, 280);
        writeFileSync(join(BUILD, "screenshots", `${name}.png`), shown);
        try {
          return await comparePictures(page, name, [shown, readFileSync(join(scratch, "wanted.png"))], limits);
        } catch (error) {
          if (triesLeft === 0) throw error;
        }
      }
    }));
}
