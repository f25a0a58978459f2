// The npm package, packed and installed outside the checkout.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DIST, reel, SOURCE, scratch, skipAll } from "./browser.mjs";

const TSC = join(SOURCE, "node_modules/typescript/bin/tsc");
if (!existsSync(TSC)) skipAll("typescript is not installed; run npm install");

function run(program, ...words) {
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd: scratch, encoding: "utf8" });
  assert.equal(status, 0, `${program} ${words.join(" ")}: ${error ?? stdout + stderr}`);
}

/** The examples in a page of the docs, each as a module of its own. */
function writeExamples(page) {
  const blocks = [...readFileSync(join(SOURCE, page), "utf8").matchAll(/^```ts\n(.*?)^```/gms)];
  assert.ok(blocks.length > 0, page);
  return blocks.map(([, code], index) => {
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
  run(process.execPath, join(SOURCE, "web/scripts/pack.mjs"), DIST, scratch);
  const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  writeFileSync(join(scratch, "package.json"), '{"type": "module", "private": true}');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  const installed = join(scratch, "node_modules/reel-player");
  assert.deepEqual(readdirSync(installed), ["LICENSE", "README.md", "dist", "package.json"]);
  assert.equal(`reel ${JSON.parse(readFileSync(join(installed, "package.json"))).version}`, reel("--version").trim());

  copyFileSync(join(SOURCE, "tests/web/consumer.ts"), join(scratch, "consumer.ts"));
  const examples = ["web/README.md", "docs/web.md"].flatMap(writeExamples);
  const options = "--strict --module nodenext --target es2022 --lib es2022,dom --skipDefaultLibCheck".split(" ");
  run(process.execPath, TSC, ...options, "consumer.ts", ...examples);

  reel("convert", join(SOURCE, "samples/hero.swf"), "-o", "hero");
  await checkPlays("consumer.js");
});

function bundle(outfile, ...options) {
  run(
    process.env.REEL_ESBUILD ?? "esbuild",
    "consumer.js",
    "--bundle",
    "--format=esm",
    `--outfile=${outfile}`,
    ...options,
  );
  return outfile;
}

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
