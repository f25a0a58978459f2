import { type Blend, type ColorTransform, fullColor, type Matrix, type Rect } from "./geometry.js";
import { c, heap, requireMemory } from "./native.js";
import { Resource } from "./resource.js";
import type { Texture } from "./texture.js";

/** What a View can show: a Player, an Animator, a Stage, or an object of your own. */
export interface Playable {
  update(ms: number): void;
  draw(list: DrawList): void;
}

export interface FrameOptions {
  /** From the world to the target's pixels. Default: the identity. */
  camera?: Matrix | undefined;
  /** Of the target: what cannot reach it may be left out. Default: nothing is. */
  visible?: Rect | undefined;
}

/** Consecutive quads that share a texture. Its blend and alpha are for a host that draws no masks or groups. */
export interface Batch {
  /** The name of a movie's page, or of a Texture. */
  texture: string;
  firstQuad: number;
  quadCount: number;
  blend: Blend;
  alpha: number;
}

/** A quad is four corners as x, y; then u0, v0, u1, v1; then RGBA to multiply by, and RGBA to add. */
export const FLOATS_PER_QUAD = 20;

/** One frame as textured quads, in pixels of the target. Draw it with a Renderer, or with your own code. */
export class DrawList extends Resource {
  constructor() {
    super(c.reel_draw_list_create(null), c.reel_draw_list_destroy);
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

  /** A view of WebAssembly memory, not a copy: it is valid until the next call into reel. */
  get quads(): Float32Array {
    const { quads, quadCount } = c.reel_draw_list_data(this.pointer);
    return new Float32Array(heap.bytes.buffer, quads, quadCount * FLOATS_PER_QUAD);
  }

  /** In drawing order. The quads of masks are in none of them. */
  get batches(): Batch[] {
    const { batches, batchCount } = c.reel_draw_list_data(this.pointer);
    return heap.readArray("reel_batch", batches, batchCount).map((batch) => ({
      texture: c.reel_texture_name(batch.texture) ?? "",
      firstQuad: batch.firstQuad,
      quadCount: batch.quadCount,
      blend: batch.flatBlend,
      alpha: batch.flatAlpha,
    }));
  }
}
