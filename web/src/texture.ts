import { ReelError } from "./error.js";
import { type FileContents, toBytes } from "./files.js";
import { c, download, heap, init, resolveUrl } from "./native.js";
import { Resource } from "./resource.js";

/** Rows of straight R, G, B, A bytes, top row first. An ImageData is one. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

/** Turns an image file into pixels. */
export type Decoder = (file: Uint8Array, name: string) => Pixels | Promise<Pixels>;

export interface LoadOptions {
  /** Default: the browser's. Node has none, so there movies load without pixels unless you give one. */
  decode?: Decoder | undefined;
  /** For each fetch: an abort signal, credentials, headers. */
  request?: RequestInit | undefined;
}

const MAX_SIDE = 16384;

async function decodeInBrowser(file: Uint8Array): Promise<Pixels> {
  const bitmap = await createImageBitmap(new Blob([file as Uint8Array<ArrayBuffer>]), { colorSpaceConversion: "none" });
  try {
    const { width, height } = bitmap;
    if (Math.max(width, height) > MAX_SIDE) throw new Error(`a side is longer than the limit of ${MAX_SIDE}`);
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("there is no memory for it");
    context.drawImage(bitmap, 0, 0);
    return context.getImageData(0, 0, width, height);
  } finally {
    bitmap.close();
  }
}

/** @internal */
export const decoderOf = (options: LoadOptions): Decoder | undefined =>
  options.decode ?? (typeof createImageBitmap === "function" ? decodeInBrowser : undefined);

/** @internal `file` is undefined if there is no such file. */
export async function decodeFile(file: Uint8Array | undefined, name: string, options: LoadOptions): Promise<Pixels> {
  const decode = decoderOf(options);
  if (!file) throw new ReelError("unreadable", `${name}: cannot read: there is no such file`);
  if (!decode) throw new ReelError("unsupported", `${name}: there is no image decoder here; give the option "decode"`);
  try {
    return await decode(file, name);
  } catch (cause) {
    throw new ReelError("bad_format", `${name}: cannot decode the image: ${(cause as Error).message}`);
  }
}

/** @internal A temporary copy, for C. */
export function copyPixels({ data, width, height }: Pixels) {
  if (data.length !== width * height * 4) {
    throw new ReelError(
      "bad_value",
      `${width} x ${height} pixels take ${width * height * 4} bytes, not ${data.length}`,
    );
  }
  return { width, height, data: heap.copy(new Uint8Array(data.buffer, data.byteOffset, data.length)).data };
}

/** A still picture, for a stage or a draw list. */
export class Texture extends Resource {
  readonly width: number;
  readonly height: number;

  /** Copies the pixels. */
  constructor(pixels: Pixels, name = "") {
    super(
      heap.scoped(() => c.reel_texture_create({ name, pixels: copyPixels(pixels) })),
      c.reel_texture_destroy,
    );
    this.width = pixels.width;
    this.height = pixels.height;
  }

  /** Loads an image file from its address or its bytes. */
  static async load(source: URL | FileContents, options: LoadOptions = {}): Promise<Texture> {
    const url = typeof source === "string" || source instanceof URL ? resolveUrl(source) : undefined;
    const [file] = await Promise.all([url ? download(url, options.request) : toBytes(source as FileContents), init()]);
    const name = url?.href ?? "image";
    return new Texture(await decodeFile(file, name, options), name);
  }
}
