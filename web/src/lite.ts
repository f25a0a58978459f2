// The smaller ES module: no animator, keyframes or stage. It finds reel.lite.wasm beside itself.
import { defineElement } from "./element.js";
import { besideScript, setDefaultSource } from "./native.js";
import { loadPlayerShow } from "./show-player.js";

export * from "./api-lite.js";

setDefaultSource(() =>
  import.meta.url ? new URL("./reel.lite.wasm", import.meta.url) : besideScript("reel.lite.wasm"),
);
defineElement(loadPlayerShow);
