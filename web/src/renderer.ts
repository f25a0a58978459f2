// Draws a DrawList with WebGL 2, through the C renderer.
import type { DrawList } from "./draw-list.js";
import { ReelError } from "./error.js";
import { Movie } from "./movie.js";
import { c, isReady, times, withContext } from "./native.js";
import { Resource } from "./resource.js";
import type { Texture } from "./texture.js";
import { GlNames } from "./webgl.js";

export interface RendererOptions {
  /** Do not save and restore the context's state: for a context that nothing else draws with. */
  skipRestore?: boolean | undefined;
  /** Bytes of uploaded textures above which those unused for longest are deleted. Default: 512 MiB. */
  textureBudget?: number | undefined;
}

export interface RendererStats {
  /** This and `uploads` count the last draw. */
  drawCalls: number;
  uploads: number;
  /** This and `offscreenBytes` are the GPU memory that it holds now. */
  textureBytes: number;
  offscreenBytes: number;
}

/** The two parts of a context's state that OpenGL does not have, and so the C renderer does not know. */
const UNPACK_FLAGS = ["UNPACK_FLIP_Y_WEBGL", "UNPACK_PREMULTIPLY_ALPHA_WEBGL"] as const;

/** The functions that make and free the C renderer. Neither refers to the Renderer, which can thus be collected. */
function nativeFunctions(names: GlNames, options: RendererOptions): [() => number, (pointer: number) => void] {
  const { gl } = names;
  // Engines add vertex arrays and instancing to a WebGL 1 context, so those say nothing about its version.
  if (typeof gl?.blitFramebuffer !== "function") {
    throw new ReelError("unsupported", 'reel needs a WebGL 2 context, from getContext("webgl2")');
  }
  let pointer = 0;
  const forget = () => {
    c.reel_gl_context_lost(pointer);
    names.clear();
  };
  const create = () => {
    pointer = withContext(names, () => c.reel_web_gl_create(!!options.skipRestore, options.textureBudget ?? 0));
    gl.canvas.addEventListener("webglcontextlost", forget);
    // A lost context reports no true limits, so the renderer must read them again later.
    if (gl.isContextLost()) forget();
    return pointer;
  };
  const free = () => {
    gl.canvas.removeEventListener("webglcontextlost", forget);
    withContext(names, () => c.reel_gl_destroy(pointer));
  };
  return [create, free];
}

/**
 * Draws draw lists with a WebGL 2 context of yours, and leaves its state as it was. While the context is lost it draws
 * nothing; when that is restored it carries on by itself.
 */
export class Renderer extends Resource {
  readonly #names: GlNames;

  /** A renderer may be created before the WebAssembly has loaded. */
  constructor(gl: WebGL2RenderingContext, options: RendererOptions = {}) {
    const names = new GlNames(gl, !!options.skipRestore);
    super(...nativeFunctions(names, options));
    this.#names = names;
  }

  /**
   * Draws over the bound framebuffer, as premultiplied colour. The list's (0, 0) is the top left of the viewport, or
   * with `topDown` its first row, as a texture wants it.
   */
  draw(list: DrawList, { topDown = false } = {}): void {
    this.#run((renderer) => c.reel_gl_draw(renderer, list.pointer, { topDown }));
  }

  /** Uploads textures now, instead of in the first frame that shows them. */
  upload(picture: Movie | Texture): void {
    for (const texture of texturesOf(picture)) this.#run((renderer) => c.reel_gl_upload(renderer, texture));
  }

  /** Compiles every shader now, instead of in the first frame that needs it. */
  warmUp(): void {
    this.#run((renderer) => c.reel_gl_warm_up(renderer));
  }

  /**
   * Deletes the GPU's copy of the textures now, instead of when `textureBudget` is passed. Call it before destroying
   * them.
   */
  release(picture: Movie | Texture): void {
    for (const texture of texturesOf(picture)) this.#run((renderer) => c.reel_gl_release(renderer, texture));
  }

  get stats(): RendererStats {
    if (!isReady()) return { drawCalls: 0, uploads: 0, textureBytes: 0, offscreenBytes: 0 };
    return c.reel_gl_last_stats(this.pointer);
  }

  #run(work: (renderer: number) => void): void {
    const { gl } = this.#names;
    if (gl.isContextLost()) return;
    const { pointer } = this;
    const flags = UNPACK_FLAGS.map((name) => gl[name]).filter((f) => gl.getParameter(f));
    for (const flag of flags) gl.pixelStorei(flag, false);
    try {
      withContext(this.#names, () => work(pointer));
    } catch (error) {
      if (!gl.isContextLost()) throw error;
    } finally {
      for (const flag of flags) gl.pixelStorei(flag, true);
    }
  }
}

function texturesOf(picture: Movie | Texture): number[] {
  if (!(picture instanceof Movie)) return [picture.pointer];
  return times(picture.pages.length, (page) => c.reel_movie_page(picture.pointer, page));
}
