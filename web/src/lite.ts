// The smaller ES module: no animator, keyframes or stage. It finds reel.lite.wasm beside itself.
import { defineElement } from "./element.js";
import { setDefaultSource } from "./native.js";
import { loadPlayerShow } from "./show-player.js";

export * from "./api-lite.js";

setDefaultSource(() => new URL("./reel.lite.wasm", import.meta.url));
defineElement(loadPlayerShow);
