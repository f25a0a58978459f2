// The ES module, which finds reel.wasm beside itself.
import { defineElement } from "./element.js";
import { besideScript, setDefaultSource } from "./native.js";
import { loadShow } from "./show-full.js";

export * from "./api.js";

setDefaultSource(() => (import.meta.url ? new URL("./reel.wasm", import.meta.url) : besideScript("reel.wasm")));
defineElement(loadShow);
