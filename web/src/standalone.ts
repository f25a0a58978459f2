// The classic script, with the WebAssembly inside it. Its exports are the global `reel`.
import { defineElement } from "./element.js";
import { setDefaultSource } from "./native.js";
import { loadShow } from "./show-full.js";

export * from "./api.js";

/** Gzipped, then in base64. The build script defines it. */
declare const PACKED_WASM: string;

setDefaultSource(() => {
  const packed = Uint8Array.from(atob(PACKED_WASM), (character) => character.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
});
defineElement(loadShow);
