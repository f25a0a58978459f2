// The browser's image decoder. Some browsers answer every reading of a canvas with noise, to resist fingerprinting.
// There an image cannot be had as pixels, and goes to the GPU as the browser's own bitmap.
import type { Pixels } from "./texture.js";

/** With a `bitmap`, the pixels are only an opaque stand-in of the same size. */
export interface DecodedImage extends Pixels {
  bitmap?: ImageBitmap;
}

const MAX_SIDE = 16384;
/** Milder protections alter the lowest bits of a few pixels, which cannot be seen. */
const TOLERANCE = 4;

let readsTrue: boolean | undefined;
let standInCount = 0;

function openCanvas(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("there is no memory for it");
  return context;
}

function canvasReadsTrue(): boolean {
  const context = openCanvas(4, 4);
  const written = context.createImageData(4, 4);
  written.data.set(written.data.map((_, at) => (at % 4 === 3 ? 255 : at * 4)));
  context.putImageData(written, 0, 0);
  return context
    .getImageData(0, 0, 4, 4)
    .data.every((value, at) => Math.abs(value - (written.data[at] ?? 0)) <= TOLERANCE);
}

/** Each stand-in has a colour of its own, since the renderer identifies a texture by its pixels. */
function standIn(bitmap: ImageBitmap): DecodedImage {
  const { width, height } = bitmap;
  const texels = new Uint32Array(width * height).fill(0xff000000 | ++standInCount);
  return { width, height, data: new Uint8Array(texels.buffer), bitmap };
}

export async function decodeInBrowser(file: Uint8Array): Promise<DecodedImage> {
  const blob = new Blob([file as Uint8Array<ArrayBuffer>]);
  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none", premultiplyAlpha: "premultiply" });
  const { width, height } = bitmap;
  if (Math.max(width, height) > MAX_SIDE) {
    bitmap.close();
    throw new Error(`a side is longer than the limit of ${MAX_SIDE}`);
  }
  readsTrue ??= canvasReadsTrue();
  if (!readsTrue) return standIn(bitmap);
  try {
    const context = openCanvas(width, height);
    context.drawImage(bitmap, 0, 0);
    return context.getImageData(0, 0, width, height);
  } finally {
    bitmap.close();
  }
}
