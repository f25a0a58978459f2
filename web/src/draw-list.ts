// The DrawList, which holds one frame as quads, and the types for reading it in a renderer of your own.
import { ReelError } from "./error.js";
import type { reel_draw_data, reel_mark } from "./generated/api.js";
import { type Blend, type ColorTransform, fullColor, type Matrix, type Rect } from "./geometry.js";
import { sizeOf } from "./marshal.js";
import type { Movie } from "./movie.js";
import { c, heap, requireMemory } from "./native.js";
import { Resource } from "./resource.js";
import { ownerOf, type Texture } from "./texture.js";

/** What a View can show: a Player, an Animator, a Stage, or an object of your own. */
export interface Playable {
  update(ms: number): void;
  draw(list: DrawList): void;
}

export interface FrameOptions {
  /** From the world to the target's pixels. Default: the identity. */
  camera?: Matrix | undefined;
  /** The part of the target that can be seen. Quads outside it may be left out. Default: none are. */
  visible?: Rect | undefined;
}

/** Consecutive quads that share a texture and a blend mode. */
export interface Batch {
  /** What the texture belongs to. Together with `page`, it identifies the texture. Null after garbage collection. */
  picture: Movie | Texture | null;
  /** An index into a movie's pages; 0 for a Texture. */
  page: number;
  /** The name of that page within its movie, or of the Texture. */
  texture: string;
  firstQuad: number;
  quadCount: number;
  /** For a host that ignores the marks: the blend mode and the opacity that the quads inherit from their groups. */
  blend: Blend;
  alpha: number;
  /** For a host that obeys the marks: the blend mode onto the innermost open group. */
  ownBlend: Blend;
  /** The quads are pieces of one picture, so their edges must not be softened. */
  tiled: boolean;
}

const FILTER_TYPES = [
  "drop_shadow",
  "blur",
  "glow",
  "bevel",
  "gradient_glow",
  "convolution",
  "color_matrix",
  "gradient_bevel",
  "effects",
] as const;

/**
 * As `reel_filter` in reel/filter.h, which has the flags and the layout of `values`. Lengths are pixels of the target.
 */
export interface Filter {
  type: (typeof FILTER_TYPES)[number];
  flags: number;
  passes: number;
  /** Straight RGBA in 0..255. */
  color: readonly number[];
  highlight: readonly number[];
  blurX: number;
  blurY: number;
  offsetX: number;
  offsetY: number;
  strength: number;
  values: number[];
}

/** It takes effect before the batch of index `batch`. Each mask, group and mix is closed by an "end". */
export type Mark = { batch: number } & (
  | { /** What follows shows only where these have alpha. */ type: "mask"; batches: Batch[] }
  | {
      /** What follows is filtered, coloured and blended as one picture. */ type: "group";
      filters: Filter[];
      color: ColorTransform;
      blend: Blend;
    }
  | { /** The weighted sum of its branches, each drawn over its own copy of the backdrop. */ type: "mix" }
  | { type: "branch"; weight: number }
  | { type: "end" }
);

/** Where a part that `Overrides.slot()` marked was drawn. A dissolve has one for each picture that shows the part. */
export interface Slot {
  id: number;
  /** From the part to the world. */
  matrix: Matrix;
  /** What a child of the part would inherit. */
  color: ColorTransform;
  /** It lies after this many batches and this many marks. */
  batch: number;
  mark: number;
  /** This and `alpha` mean what they do in a Batch. */
  blend: Blend;
  alpha: number;
}

const BATCH_TILED = 1;

function readBatches(address: number, first: number, count: number): Batch[] {
  return heap.readArray("reel_batch", address + first * sizeOf("reel_batch"), count).map((batch) => ({
    ...ownerOf(batch.texture),
    texture: c.reel_texture_name(batch.texture) ?? "",
    firstQuad: batch.firstQuad,
    quadCount: batch.quadCount,
    blend: batch.flatBlend,
    alpha: batch.flatAlpha,
    ownBlend: batch.blend,
    tiled: (batch.flags & BATCH_TILED) !== 0,
  }));
}

function readFilters({ filters, values }: reel_draw_data, first: number, count: number): Filter[] {
  const read = heap.readArray("reel_filter", filters + first * sizeOf("reel_filter"), count);
  return read.map(({ type, reserved: _, firstValue, valueCount, ...rest }) => ({
    ...rest,
    type: FILTER_TYPES[type] as Filter["type"],
    values: [...new Float32Array(heap.bytes.buffer, values + 4 * firstValue, valueCount)],
  }));
}

function describeMark(data: reel_draw_data, { type, batch, first, count, blend, weight, color }: reel_mark): Mark {
  if (type === "mask") return { type, batch, batches: readBatches(data.maskBatches, first, count) };
  if (type === "group") {
    return { type, batch, filters: readFilters(data, first, count), color: color as unknown as ColorTransform, blend };
  }
  return type === "branch" ? { type, batch, weight } : { type, batch };
}

/** A quad is four corners as x, y; then u0, v0, u1, v1; then RGBA to multiply by, and RGBA to add. */
export const FLOATS_PER_QUAD = 20;

/** One frame as textured quads, in pixels of the target. Draw it with a Renderer, or with your own code. */
export class DrawList extends Resource {
  /** A list may be created before the WebAssembly has loaded. */
  constructor() {
    super(
      () => c.reel_draw_list_create(null),
      (list) => c.reel_draw_list_destroy(list),
    );
  }

  /** Empties the list for a new frame. */
  begin(options: FrameOptions = {}): void {
    c.reel_draw_list_begin(this.pointer, options);
    this.giveAllBack();
  }

  /** Appends a whole texture, with its top left at the origin of `transform`. */
  addTexture(texture: Texture, transform: Matrix, color: ColorTransform = {}): void {
    requireMemory(c.reel_draw_list_add_texture(this.pointer, this.borrow(texture), transform, fullColor(color)));
  }

  /**
   * For a host that draws only quads: removes the marks, and gives each quad the colour, opacity and blend mode of the
   * groups and fades around it. Masks and filters are lost.
   */
  flatten(): void {
    c.reel_draw_list_flatten(this.pointer);
  }

  /** A view of WebAssembly memory, not a copy: it is valid until the next call into reel. */
  get quads(): Float32Array {
    const { quads, quadCount } = c.reel_draw_list_data(this.pointer);
    return new Float32Array(heap.bytes.buffer, quads, quadCount * FLOATS_PER_QUAD);
  }

  /** In drawing order. The quads of masks are in none of them. */
  get batches(): Batch[] {
    const { batches, batchCount } = c.reel_draw_list_data(this.pointer);
    return readBatches(batches, 0, batchCount);
  }

  /** Where masks, groups and cross-fades begin and end, in drawing order. */
  get marks(): Mark[] {
    const data = c.reel_draw_list_data(this.pointer);
    return heap.readArray("reel_mark", data.marks, data.markCount).map((mark) => describeMark(data, mark));
  }

  /** In drawing order. */
  get slots(): Slot[] {
    const slots = heap.readCounted("reel_slot", (count) => c.reel_draw_list_slots(this.pointer, count));
    return slots.map(({ color, flatBlend, flatAlpha, ...rest }) => ({
      ...rest,
      color: color as unknown as ColorTransform,
      blend: flatBlend,
      alpha: flatAlpha,
    }));
  }

  /**
   * Puts a copy of `other`, which was begun with the same options, at the place of `slots[index]`. It takes on the
   * slot's colour, and the masks, filters and fades around it; draw it at the slot's matrix.
   */
  insert(index: number, other: DrawList): void {
    if (other === this) throw new ReelError("bad_value", "a list cannot be put into itself");
    if (!this.slots[index]) throw new ReelError("bad_value", `the list has no slot ${index}`);
    requireMemory(c.reel_draw_list_insert(this.pointer, index, other.pointer));
    this.borrowAllOf(other);
  }

  /** @internal Two frames with the same hash look the same. */
  get hash(): number {
    return c.reel_web_list_hash(this.pointer);
  }
}
