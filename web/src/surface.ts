// Getting a draw list onto a canvas. A browser allows a page about sixteen WebGL contexts and then takes the oldest
// away, so after the first few, canvases share one hidden context and get a copy of its picture.
import type { DrawList } from "./draw-list.js";
import { ReelError } from "./error.js";
import type { Rect } from "./geometry.js";
import { Renderer } from "./renderer.js";

export interface Surface {
  readonly renderer: Renderer;
  /** `background` is premultiplied RGBA, and fills the canvas. The list is drawn only inside `clip`, in whole pixels. */
  present(list: DrawList, background: Float32Array, clip: Rect): void;
  destroy(): void;
}

const MAX_OWN_CONTEXTS = 6;
let ownContexts = 0;
let shared: { surface: GlSurface; copies: Set<() => void> } | undefined;

class GlSurface implements Surface {
  readonly renderer: Renderer;
  readonly gl: WebGL2RenderingContext;
  readonly #listening = new AbortController();

  constructor(gl: WebGL2RenderingContext, redraw: () => void) {
    this.gl = gl;
    this.renderer = new Renderer(gl, { skipRestore: true });
    const { signal } = this.#listening;
    // Preventing the default is how a page asks for its context back.
    gl.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), { signal });
    gl.canvas.addEventListener("webglcontextrestored", redraw, { signal });
    ownContexts++;
  }

  /** Draws at the top left of the canvas. */
  present(list: DrawList, background: Float32Array, clip: Rect, { width, height } = this.gl.canvas): void {
    const { gl } = this;
    gl.viewport(0, gl.drawingBufferHeight - height, width, height);
    gl.clearBufferfv(gl.COLOR, 0, background);
    this.renderer.draw(list);

    // The margins are painted over. Given a scissor box, the renderer would read it back, and so wait for the GPU.
    const [right, bottom] = [clip.x + clip.width, clip.y + clip.height];
    const margins = [
      [0, 0, clip.x, height],
      [right, 0, width - right, height],
      [0, 0, width, clip.y],
      [0, bottom, width, height - bottom],
    ] as const;
    for (const [x, y, across, down] of margins) {
      if (across === 0 || down === 0) continue;
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(x, gl.drawingBufferHeight - y - down, across, down);
      gl.clearBufferfv(gl.COLOR, 0, background);
      gl.disable(gl.SCISSOR_TEST);
    }
  }

  destroy(): void {
    this.#listening.abort();
    this.renderer.destroy();
    ownContexts--;
  }
}

function openContext(canvas: HTMLCanvasElement): WebGL2RenderingContext | null {
  return canvas.getContext("webgl2", { antialias: false, depth: false });
}

/** Browsers count a context until it is collected or lost. The canvas can never be drawn on again. */
export function loseContext(canvas: HTMLCanvasElement): void {
  const gl = canvas.getContext("2d") ? null : openContext(canvas);
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
}

function noWebGl(): never {
  throw new ReelError("unsupported", "reel needs WebGL 2, which this browser does not offer for the canvas");
}

function copyingSurface(context: CanvasRenderingContext2D, redraw: () => void): Surface {
  if (!shared) {
    const copies = new Set<() => void>();
    const gl = openContext(document.createElement("canvas")) ?? noWebGl();
    const redrawAll = () => {
      for (const redrawCopy of copies) redrawCopy();
    };
    shared = { surface: new GlSurface(gl, redrawAll), copies };
  }
  const { surface, copies } = shared;
  const source = surface.gl.canvas as HTMLCanvasElement;
  copies.add(redraw);
  return {
    renderer: surface.renderer,
    present(list, background, clip) {
      const { width, height } = context.canvas;
      if (surface.gl.isContextLost()) return;
      if (source.width < width) source.width = width;
      if (source.height < height) source.height = height;
      surface.present(list, background, clip, context.canvas);
      context.globalCompositeOperation = "copy";
      context.drawImage(source, 0, 0, width, height, 0, 0, width, height);
    },
    destroy() {
      copies.delete(redraw);
      if (copies.size > 0) return;
      surface.destroy();
      loseContext(source);
      shared = undefined;
    },
  };
}

/** `redraw` is called when the canvas has lost its picture. */
export function openSurface(canvas: HTMLCanvasElement, redraw: () => void): Surface {
  // A canvas that has had one kind of context refuses the other.
  const copy = ownContexts >= MAX_OWN_CONTEXTS ? canvas.getContext("2d") : null;
  const gl = copy ? null : openContext(canvas);
  return gl ? new GlSurface(gl, redraw) : copyingSurface(copy ?? canvas.getContext("2d") ?? noWebGl(), redraw);
}
