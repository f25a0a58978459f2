// The demo character as a library, like those of many studios: an empty root, and an exported sprite for each action.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reel, SOURCE, scratch } from "./browser.mjs";

/** Returns the bundle's path. */
export function writeLibrary(folder) {
  reel("convert", join(SOURCE, "samples/hero.swf"), "-o", folder);
  const file = join(scratch, folder, "animation.json");
  const bundle = JSON.parse(readFileSync(file, "utf8"));
  for (const [name, { time_lines }] of Object.entries(bundle.animations)) {
    bundle.base_animations[Object.values(time_lines)[0].frames[0].id].name = name;
  }
  writeFileSync(file, JSON.stringify({ ...bundle, animations: {} }));
  return join(scratch, folder);
}
