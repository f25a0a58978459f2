// The npm package, packed and installed outside the checkout.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DIST, reel, SOURCE, scratch } from "./browser.mjs";
import { esbuild, examplesOf, installPackage, run, TSC } from "./package.mjs";

/** The examples in a page of the docs, each as a module of its own. */
function writeExamples(page) {
  const blocks = examplesOf(page);
  assert.ok(blocks.length > 0, page);
  return blocks.map((code, index) => {
    const file = `${page.replace(/\W/g, "-")}-${index}.ts`;
    writeFileSync(join(scratch, file), `${code}\nexport {};\n`);
    return file;
  });
}

async function checkPlays(script) {
  const { play } = await import(pathToFileURL(join(scratch, script)));
  const [quads, liteQuads, code] = await play(join(scratch, "hero"));
  assert.ok(quads > 10);
  assert.deepEqual([liteQuads, code], [quads, "bad_value"]);
}

test("a consumer and the docs' examples compile against it, and the consumer plays a bundle", async () => {
  const installed = installPackage();
  assert.deepEqual(readdirSync(installed), ["LICENSE", "README.md", "dist", "package.json"]);
  assert.equal(`reel ${JSON.parse(readFileSync(join(installed, "package.json"))).version}`, reel("--version").trim());

  copyFileSync(join(SOURCE, "tests/web/consumer.ts"), join(scratch, "consumer.ts"));
  const examples = ["web/README.md", "docs/web.md", "docs/pixi.md"].flatMap(writeExamples);
  const options = "--strict --module nodenext --target es2022 --lib es2022,dom --skipDefaultLibCheck".split(" ");
  run(process.execPath, TSC, ...options, "consumer.ts", ...examples);

  reel("convert", join(SOURCE, "samples/hero.swf"), "-o", "hero");
  await checkPlays("consumer.js");
});

const bundle = (outfile, ...options) => esbuild("consumer.js", outfile, "--format=esm", ...options);

test("bundled for development, it needs no other file", () =>
  checkPlays(bundle("development/main.js", "--conditions=development")));

test("bundled for production, it finds its .wasm files beside it, or says what to do", async () => {
  const script = bundle("production/main.js");
  const advice = /production\/reel.wasm: there is no such file; copy it there, or give init\(\) its address/;
  await assert.rejects(checkPlays(script), advice);
  writeFileSync(join(scratch, "production/reel.wasm"), "\n<!doctype html>The page of a single-page app.");
  await assert.rejects(checkPlays(script), advice);
  for (const name of ["reel.wasm", "reel.lite.wasm"]) copyFileSync(join(DIST, name), join(scratch, "production", name));
  await checkPlays(script);
});
