// The classic script, with the WebAssembly inside it. Its exports are the global `reel`.
import { defineElement } from "./element.js";
import { setDefaultSource } from "./native.js";
import { unpackWasm } from "./packed-wasm.js";
import { loadShow } from "./show-full.js";

export * from "./api.js";

setDefaultSource(unpackWasm);
defineElement(loadShow);
