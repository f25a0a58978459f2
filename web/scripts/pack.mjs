// usage: pack.mjs DIST OUT
// Writes the npm package to the folder OUT, from what build.mjs made in DIST. It needs the checkout's TypeScript.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const WEB = fileURLToPath(new URL("..", import.meta.url));
const [dist, out] = process.argv.slice(2).map((path) => resolve(path));
if (!out) {
  console.error("usage: pack.mjs DIST OUT");
  process.exit(2);
}

/** A development server such as Vite's moves a script away from its .wasm file, so it gets an entry that holds that. */
function developmentEntry(build) {
  const wasm = readFileSync(join(dist, `${build}.wasm`), "base64");
  return `import { init } from "./${build}.js";
export * from "./${build}.js";
init(Uint8Array.from(atob("${wasm}"), (character) => character.charCodeAt(0)));
`;
}

const folder = mkdtempSync(join(tmpdir(), "reel-npm-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: folder, stdio: ["ignore", 2, 2] });
try {
  for (const name of "reel.js reel.wasm reel.lite.js reel.lite.wasm reel.pixi.js reel.standalone.js".split(" ")) {
    cpSync(join(dist, name), join(folder, "dist", name));
  }
  for (const build of ["reel", "reel.lite"])
    writeFileSync(join(folder, `dist/${build}.dev.js`), developmentEntry(build));
  for (const name of ["README.md", "package.json"]) cpSync(join(WEB, name), join(folder, name));
  cpSync(join(WEB, "../LICENSE"), join(folder, "LICENSE"));
  // Checking the types is tools/lint.sh's job.
  const declarations = "--noCheck --noEmit false --declaration --emitDeclarationOnly --outDir dist/types".split(" ");
  run(process.execPath, join(WEB, "../node_modules/typescript/bin/tsc"), "-p", WEB, ...declarations);
  run("npm", "pack", "--silent", "--pack-destination", out);
} finally {
  rmSync(folder, { recursive: true });
}
