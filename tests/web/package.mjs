// Packs the npm package and installs it in the scratch folder, as a user would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, SOURCE, scratch, skipAll } from "./browser.mjs";

export const TSC = join(SOURCE, "node_modules/typescript/bin/tsc");
if (!existsSync(TSC)) skipAll("typescript is not installed; run npm install");

export function run(program, ...words) {
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd: scratch, encoding: "utf8" });
  assert.equal(status, 0, `${program} ${words.join(" ")}: ${error ?? stdout + stderr}`);
}

/** Gives the package's folder. PixiJS is the checkout's, or the one in REEL_PIXI. */
export function installPackage() {
  run(process.execPath, join(SOURCE, "web/scripts/pack.mjs"), DIST, scratch);
  const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  writeFileSync(join(scratch, "package.json"), '{"type": "module", "private": true}');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  symlinkSync(process.env.REEL_PIXI ?? join(SOURCE, "node_modules/pixi.js"), join(scratch, "node_modules/pixi.js"));
  return join(scratch, "node_modules/reel-player");
}

export function esbuild(entry, outfile, ...options) {
  run(process.env.REEL_ESBUILD ?? "esbuild", entry, "--bundle", `--outfile=${outfile}`, ...options);
  return outfile;
}

/** The TypeScript blocks of a page of the docs. */
export const examplesOf = (page) =>
  Array.from(readFileSync(join(SOURCE, page), "utf8").matchAll(/^```ts\n(.*?)^```/gms), ([, code]) => code);
