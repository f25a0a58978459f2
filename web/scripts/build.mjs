// Builds the web player. It needs clang, lld, wasi-libc and esbuild, and no npm package.
//
//   build.mjs --bindings      only src/generated/api.ts, which tsc needs
//   build.mjs [--out FOLDER]  the scripts and their .wasm files; by default in web/dist
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { generateBindings } from "./bindings.mjs";
import { Headers } from "./headers.mjs";

const WEB = fileURLToPath(new URL("..", import.meta.url));
const ROOT = resolve(WEB, "..");
const { values: options } = parseArgs({
  options: { bindings: { type: "boolean" }, out: { type: "string" } },
});
const OUT = resolve(options.out ?? join(WEB, "dist"));
const OBJECTS = options.out ? `${OUT}-objects` : join(WEB, "build");

const CLANG = process.env.REEL_CLANG ?? "clang";
const ESBUILD = process.env.REEL_ESBUILD ?? "esbuild";
const TARGET = ["--target=wasm32-wasi", ...(process.env.WASI_SYSROOT ? [`--sysroot=${process.env.WASI_SYSROOT}`] : [])];
const FLAGS = [
  ...TARGET,
  ..."-std=c11 -flto -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -ffp-contract=off -fno-math-errno".split(
    " ",
  ),
  ..."-Wall -Wextra -DNDEBUG -DREEL_NO_STDIO -DREEL_API=".split(" "),
  ...["include", "src", "web/native"].map((folder) => `-I${join(ROOT, folder)}`),
];
const SOURCE_FOLDERS = "src/base src/draw src/movie src/keyframes src/animator src/stage src/render web/native".split(
  " ",
);
const LEFT_OUT = /render[\\/](cpu|gl[\\/]headless)[\\/]/;
/** What runs for every part in every frame is built for speed, and the rest for size. */
const HOT = /pose[\\/](build|emit)|blend[\\/](place|order|pair)/;
/** Each is a script, and a module with only the C functions that the script calls. */
const BUILDS = [
  { name: "reel", entry: "index.ts", leftOut: /no_effects/ },
  { name: "reel.lite", entry: "lite.ts", leftOut: /plan[\\/]effect/ },
];

const run = (program, list) => promisify(execFile)(program, list, { cwd: ROOT });

function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(path) : [path];
  });
}

/** Whole or not at all, since several builds may share a checkout; and untouched if it is the same. */
function writeIfChanged(path, text) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

/** The C names that TypeScript files mention. */
function namesIn(paths) {
  const sources = paths.filter((path) => !relative(WEB, path).includes("generated"));
  const names = sources.flatMap((path) => readFileSync(path, "utf8").match(/\breel_\w+/g) ?? []);
  return [...new Set(names.map((name) => name.replace(/_input$/, "")))].sort();
}

/** Gives the C that checks the layouts. */
function writeTypes(headers) {
  const bindings = generateBindings(headers, namesIn(filesUnder(join(WEB, "src"))));
  writeIfChanged(join(WEB, "src/generated/api.ts"), bindings.typeScript);
  return bindings.checks;
}

function isCurrent(object) {
  if (!existsSync(object) || !existsSync(`${object}.d`)) return false;
  const inputs = readFileSync(`${object}.d`, "utf8")
    .match(/(\\ |[^\s\\])+/g)
    .slice(1);
  return [...inputs.map((path) => path.replaceAll("\\ ", " ")), fileURLToPath(import.meta.url)].every(
    (path) => existsSync(path) && statSync(path).mtimeMs < statSync(object).mtimeMs,
  );
}

const objectOf = (source) => join(OBJECTS, `${relative(ROOT, source).replace(/\W/g, "_")}.o`);

async function compileAll(sources) {
  const queue = sources.filter((source) => !isCurrent(objectOf(source)));
  async function work() {
    for (let source = queue.pop(); source; source = queue.pop()) {
      const object = objectOf(source);
      const level = HOT.test(relative(ROOT, source)) ? "-O2" : "-Oz";
      const { stderr } = await run(CLANG, [...FLAGS, level, "-MMD", "-MF", `${object}.d`, "-c", source, "-o", object]);
      process.stderr.write(stderr);
    }
  }
  await Promise.all(cpus().slice(0, 8).map(work));
}

async function link(sources, functions, wasm) {
  // The stack comes first, so that running out of it traps. A pose recurses through up to 256 sprites.
  const linking = ["-z,stack-size=1048576", "--stack-first", "--strip-all", "--compress-relocations"];
  const exported = [...functions, "malloc", "free"].map((name) => `--export=${name}`);
  const linkerFlags = [...linking, ...exported].map((flag) => `-Wl,${flag}`);
  await run(CLANG, [...TARGET, "-mexec-model=reactor", ...linkerFlags, ...sources.map(objectOf), "-o", wasm]);
}

/** Gives the C functions that the script calls. A first pass finds its files, and so the bindings that it needs. */
async function bundle(headers, entry, script, ...flags) {
  const report = join(OBJECTS, `${basename(entry)}.json`);
  const common = [
    join(WEB, "src", entry),
    ..."--bundle --minify --target=es2022 --log-level=error".split(" "),
    ...flags,
  ];
  await run(ESBUILD, [...common, `--outfile=${report}.js`, `--metafile=${report}`]);
  const files = Object.keys(JSON.parse(readFileSync(report, "utf8")).inputs).map((path) => resolve(ROOT, path));
  const { tables } = generateBindings(headers, namesIn(files));
  await run(ESBUILD, [...common, `--outfile=${script}`, `--define:BINDINGS=${JSON.stringify(tables)}`]);
  return Object.keys(tables.signatures);
}

/** reel.wasm also gets `extraFunctions`. */
async function buildModules(headers, checks, extraFunctions) {
  const checksFile = join(OBJECTS, "layout_checks.c");
  writeIfChanged(checksFile, checks);
  const sources = SOURCE_FOLDERS.flatMap((folder) => filesUnder(join(ROOT, folder)))
    .filter((path) => path.endsWith(".c") && !LEFT_OUT.test(relative(ROOT, path)))
    .sort();
  await compileAll([...sources, checksFile]);
  const buildOne = async ({ name, entry, leftOut }) => {
    const functions = await bundle(headers, entry, join(OUT, `${name}.js`), "--format=esm");
    const kept = sources.filter((path) => !leftOut.test(relative(ROOT, path)));
    await link(kept, [...functions, ...(name === "reel" ? extraFunctions : [])], join(OUT, `${name}.wasm`));
  };
  await Promise.all(BUILDS.map(buildOne));
}

/** A classic script with reel.wasm inside it. Gives the C functions that it calls. */
const bundlePacked = (headers, entry, name, ...flags) =>
  bundle(headers, entry, join(OUT, name), '--define:PACKED_WASM="PACKED_WASM"', ...flags);

function insertWasm(...names) {
  const packed = gzipSync(readFileSync(join(OUT, "reel.wasm")), { level: 9 }).toString("base64");
  for (const script of names.map((name) => join(OUT, name))) {
    writeFileSync(script, readFileSync(script, "utf8").replace("PACKED_WASM", packed));
  }
}

/** It imports the library from reel.js, so that a game's movies and its sprites are in the same WebAssembly memory. */
async function buildPixi() {
  const flags = "--bundle --minify --target=es2022 --format=esm --external:pixi.js --external:../api.js".split(" ");
  const { stdout } = await run(ESBUILD, [join(WEB, "src/engines/pixi.ts"), ...flags]);
  writeFileSync(join(OUT, "reel.pixi.js"), stdout.replaceAll(/"[^"]*\/api\.js"/g, '"./reel.js"'));
}

try {
  const headers = new Headers(CLANG, FLAGS, join(WEB, "native/glue.h"));
  const checks = writeTypes(headers);
  if (!options.bindings) {
    mkdirSync(OUT, { recursive: true });
    mkdirSync(OBJECTS, { recursive: true });
    await bundlePacked(headers, "standalone.ts", "reel.standalone.js", "--global-name=reel");
    // The reel program knows its own script by this line.
    const banner = "--banner:js=/* reel webgal install wrote this file. reel is under the MIT licence. */";
    await buildModules(headers, checks, await bundlePacked(headers, "engines/webgal.ts", "reel.webgal.js", banner));
    insertWasm("reel.standalone.js", "reel.webgal.js");
    await buildPixi();
  }
} catch (error) {
  const missing = error.code === "ENOENT" && error.syscall?.startsWith("spawn");
  console.error(missing ? `the web player needs ${error.path}; see docs/web.md` : String(error.stderr || error.stack));
  process.exit(1);
}
