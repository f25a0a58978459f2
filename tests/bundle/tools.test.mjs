// Other people's tools: a texture packer's output loads in reel, and reel's atlas loads in pixi.js.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const source = process.env.REEL_SOURCE ?? process.cwd();
const program = process.env.REEL ?? join(source, "build/reel");
const hero = join(source, "samples/hero.swf");

globalThis.navigator ??= { userAgent: "" }; // pixi.js reads it while loading, and Node 20 has none.
let packer, pixi, Jimp;
try {
  packer = await import("free-tex-packer-core");
  pixi = await import("pixi.js");
  ({ Jimp } = await import("jimp")); // The packer's own image library.
} catch (error) {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  console.log("skipped: free-tex-packer-core and pixi.js are not installed; run npm install");
  process.exit(77);
}

const scratch = mkdtempSync(join(tmpdir(), "reel-test-"));
after(() => rmSync(scratch, { recursive: true }));

const reel = (...args) => execFileSync(program, args, { cwd: scratch, encoding: "utf8" });
const readJson = (...path) => JSON.parse(readFileSync(join(scratch, ...path), "utf8"));

async function picture(bundle) {
  reel("render", bundle, "--animation=walk", "--frame=3", "--view=-150,-250,300,300", "-o", "picture.png");
  return (await Jimp.read(join(scratch, "picture.png"))).bitmap.data;
}

/** The largest difference in premultiplied colour or alpha, in levels of 255. */
function difference(a, b) {
  let largest = 0;
  for (let at = 0; at < a.length; at++) {
    const weigh = (pixels) => (at % 4 === 3 ? pixels[at] : (pixels[at] * pixels[at | 3]) / 255);
    largest = Math.max(largest, Math.abs(weigh(a) - weigh(b)));
  }
  return largest;
}

/** reel leaves nothing to trim around the demo's images, so this gives each an uneven margin. */
async function addMargins(bundle) {
  const animation = readJson(bundle, "animation.json");
  const files = [];
  for (const image of Object.values(animation.images).flatMap((first) => [first, ...(first.variants ?? [])])) {
    const [left, top] = [3, 5];
    image.size = [image.size[0] + left + 4, image.size[1] + top + 1];
    image.origin = [
      image.origin[0] - left / image.texels_per_pixel[0],
      image.origin[1] - top / image.texels_per_pixel[1],
    ];
    const padded = new Jimp({ width: image.size[0], height: image.size[1] });
    const { data, width, height } = (await Jimp.read(join(scratch, bundle, "images", image.file))).bitmap;
    for (let row = 0; row < height; row++) {
      data.copy(padded.bitmap.data, padded.getPixelIndex(left, top + row), row * width * 4, (row + 1) * width * 4);
    }
    files.push({ path: image.file, contents: await padded.getBuffer("image/png") });
  }
  return { animation, files };
}

test("loose images, trimmed and rotated by free-tex-packer-core, draw the same picture", async () => {
  reel("convert", hero, "-o", "loose", "--images", "--scale=2");
  const wanted = await picture("loose");
  assert.ok(wanted.filter((value, at) => at % 4 === 3 && value > 0).length > 5000);
  const { animation, files: images } = await addMargins("loose");

  const cases = [
    { exporter: "JsonHash", textureName: "atlas", width: 2048, height: 2048 },
    { exporter: "JsonArray", textureName: "any name", width: 300, height: 300, removeFileExtension: true },
  ];
  for (const options of cases) {
    const bundle = options.exporter;
    mkdirSync(join(scratch, bundle));
    writeFileSync(join(scratch, bundle, "animation.json"), JSON.stringify(animation));
    const files = await packer.packAsync(images, { ...options, padding: 2, allowRotation: true, allowTrim: true });
    for (const file of files) writeFileSync(join(scratch, bundle, file.name), file.buffer);

    const sheets = files.filter((file) => file.name.endsWith(".json")).map((file) => readJson(bundle, file.name));
    const frames = sheets.flatMap((sheet) => Object.values(sheet.frames));
    assert.equal(sheets.length > 1, options.width === 300);
    assert.ok(frames.some((frame) => frame.rotated));
    assert.ok(frames.some((frame) => frame.trimmed));
    const gap = difference(await picture(bundle), wanted);
    assert.ok(gap <= 3, `${bundle} differs by ${gap}`);
  }
});

test("a half-size sheet that is shared with another character draws the same picture", async () => {
  reel("convert", hero, "-o", "shared", "--images", "--scale=4");
  const wanted = await picture("shared");
  const images = [];
  for (const name of readdirSync(join(scratch, "shared/images"))) {
    const contents = readFileSync(join(scratch, "shared/images", name));
    const enemy = (await Jimp.read(contents)).invert();
    images.push({ path: `enemy/${name}`, contents: await enemy.getBuffer("image/png") });
    images.push({ path: `hero/${name}`, contents });
  }
  rmSync(join(scratch, "shared/images"), { recursive: true });
  const options = { exporter: "JsonHash", width: 4096, height: 4096, scale: 0.5, padding: 3, allowRotation: true };
  for (const file of await packer.packAsync(images, options)) {
    writeFileSync(join(scratch, "shared", file.name), file.buffer);
  }
  assert.match(readFileSync(join(scratch, "shared/pack-result.json"), "utf8"), /"w": \d+\.5/);
  const got = await picture("shared");
  const meanGap = got.reduce((sum, value, at) => sum + (wanted[at | 3] === 255 ? Math.abs(value - wanted[at]) : 0), 0);
  assert.ok(meanGap / got.length < 0.5, `the mean difference is ${meanGap / got.length}`);
});

test("each atlas file is a pixi.js spritesheet", async () => {
  reel("convert", hero, "-o", "atlas", "--page-size=128");
  const { atlases, images } = readJson("atlas/animation.json");
  assert.deepEqual(readJson("atlas", atlases[0]).meta.related_multi_packs, atlases.slice(1));
  const textures = {};
  for (const name of atlases) {
    const data = readJson("atlas", name);
    assert.ok(await pixi.spritesheetAsset.loader.testParse(data, { src: name }));
    const { width, height, data: resource } = (await Jimp.read(join(scratch, "atlas", data.meta.image))).bitmap;
    const page = new pixi.Texture({ source: new pixi.BufferImageSource({ resource, width, height }) });
    for (const [file, texture] of Object.entries(await new pixi.Spritesheet(page, data).parse())) {
      assert.ok(texture.frame.right <= width && texture.frame.bottom <= height);
      textures[file] = texture;
    }
  }
  assert.ok(Object.keys(images).length > 5);
  for (const [id, image] of Object.entries(images)) {
    const texture = textures[`${id}.png`];
    assert.deepEqual([texture.width, texture.height], image.size);
  }
});
