// Decodes images and hands their pixels to C, as a movie's pages or as a Texture.
import { type DecodedImage, decodeInBrowser } from "./decode.js";
import { ReelError } from "./error.js";
import { type FileContents, toBytes } from "./files.js";
import type { Movie } from "./movie.js";
import { c, download, heap, init, resolveUrl } from "./native.js";
import { Resource } from "./resource.js";
import { bitmapsByAddress } from "./webgl.js";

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

/** A temporary copy, for C. */
function copyPixels({ data, width, height }: Pixels) {
  if (data.length !== width * height * 4) {
    throw new ReelError(
      "bad_value",
      `${width} x ${height} pixels take ${width * height * 4} bytes, not ${data.length}`,
    );
  }
  return { width, height, data: heap.copy(new Uint8Array(data.buffer, data.byteOffset, data.length)).data };
}

/** Has the renderer upload a bitmap in place of the pixels at an address, until this object is freed. */
class Bitmap extends Resource {
  constructor(address: number, bitmap: ImageBitmap) {
    super(address, () => {
      bitmapsByAddress.delete(address);
      bitmap.close();
    });
    bitmapsByAddress.set(address, bitmap);
  }
}

function attachBitmap(owner: Resource, texture: number, { bitmap }: DecodedImage): void {
  if (!bitmap) return;
  const attached = new Bitmap(c.reel_texture_pixels(texture).data, bitmap);
  owner.borrow(attached);
  attached.destroy();
}

/** @internal Gives a movie's page its pixels. */
export function fillPage(movie: Movie, texture: number, pixels: Pixels): void {
  heap.scoped(() => c.reel_texture_set_pixels(texture, copyPixels(pixels)));
  attachBitmap(movie, texture, pixels);
}

/**
 * The Movie or Texture that owns each C texture, by its address. A stale entry is replaced when its address is reused.
 */
const owners = new Map<number, { picture: WeakRef<Movie | Texture>; page: number }>();

/** @internal */
export function setOwner(texture: number, picture: Movie | Texture, page: number): void {
  owners.set(texture, { picture: new WeakRef(picture), page });
}

/** @internal */
export function ownerOf(texture: number): { picture: Movie | Texture | null; page: number } {
  const owner = owners.get(texture);
  return { picture: owner?.picture.deref() ?? null, page: owner?.page ?? 0 };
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
    setOwner(this.pointer, this, 0);
    attachBitmap(this, this.pointer, pixels);
  }

  /** Loads an image file from its address or its bytes. */
  static async load(source: URL | FileContents, options: LoadOptions = {}): Promise<Texture> {
    const url = typeof source === "string" || source instanceof URL ? resolveUrl(source) : undefined;
    const [file] = await Promise.all([url ? download(url, options.request) : toBytes(source as FileContents), init()]);
    const name = url?.href ?? "image";
    return new Texture(await decodeFile(file, name, options), name);
  }
}
