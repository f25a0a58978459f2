// usage: build.mjs ESBUILD PLAYER.js OUT.html
// Makes the studio's page, with its styles, its scripts and the player inside it. `reel preview` appends the data.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const [esbuild, player, out] = process.argv.slice(2);
const source = (path) => fileURLToPath(new URL(path, import.meta.url));
const bundle = (entry) =>
  execFileSync(esbuild, [source(entry), "--bundle", "--minify", "--target=es2022", "--log-level=warning"], {
    encoding: "utf8",
  });

/** Either of these would change where the browser ends the element. */
const script = (code) => `<script>${code.replace(/<(?=\/script|!--)/gi, "\\x3c")}</script>`;

const pieces = {
  styles: `<style>${bundle("styles/main.css")}</style>`,
  scripts: script(readFileSync(player, "utf8")) + script(bundle("src/main.ts")),
};
const read = (name) => readFileSync(source(`html/${name}.html`), "utf8").replace(/^ +/gm, "");
writeFileSync(
  out,
  read("page").replace(/<!-- (\w+) -->/g, (_, name) => pieces[name] ?? read(name)),
);
