// Unpacks the WebAssembly of the scripts that carry it inside them.

/** Gzipped, then in base64. The build script defines it. */
declare const PACKED_WASM: string;

export function unpackWasm(): Response {
  const packed = Uint8Array.from(atob(PACKED_WASM), (character) => character.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
}
