// The ES module, which finds reel.wasm beside itself.
import { defineElement } from "./element.js";
import { setDefaultSource } from "./native.js";
import { loadShow } from "./show-full.js";

export * from "./api.js";

setDefaultSource(() => new URL("./reel.wasm", import.meta.url));
defineElement(loadShow);
