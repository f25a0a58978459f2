// Draws a character with an engine's context: onto its target, or into a texture that it then treats like any other.
import {
  type Character,
  DrawList,
  type Matrix,
  type Movie,
  type Rect,
  Renderer,
  type RendererOptions,
} from "../api.js";

/** A larger picture is drawn at a lower resolution. */
const MAX_SIDE = 4096;
/** Textures grow by this much, so that a changing pose seldom needs a new one. */
const SIDE_STEP = 64;

/** The pixels to draw, from the top left, and the way to them from the character's world. */
export interface Frame {
  width: number;
  height: number;
  camera: Matrix;
}

/** How one pose lies in a texture. */
export interface Layout extends Frame {
  /** What the pixels cover of the character's world. */
  area: Rect;
}

/** `shift` is where the origin falls among the screen's pixels. A clear texel on each side keeps the edges soft. */
function layOutAxis(start: number, length: number, scale: number, shift: number) {
  const density = Math.max(Math.min(scale, (MAX_SIDE - 4) / length), 1e-6);
  const phase = shift - Math.floor(shift);
  const first = Math.floor(start * density + phase) - 1;
  const pixels = Math.ceil((start + length) * density + phase) + 1 - first;
  return { pixels, density, offset: phase - first, start: (first - phase) / density, length: pixels / density };
}

/** Gives a texel to each pixel of the screen. Unless the character is turned they coincide, so nothing is blurred. */
export function layOut(bounds: Rect, { a, b, c, d, tx, ty }: Matrix): Layout {
  const upright = b === 0 && c === 0;
  const x = layOutAxis(bounds.x, bounds.width, Math.hypot(a, b), upright ? Math.sign(a) * tx : 0);
  const y = layOutAxis(bounds.y, bounds.height, Math.hypot(c, d), upright ? Math.sign(d) * ty : 0);
  return {
    width: x.pixels,
    height: y.pixels,
    area: { x: x.start, y: y.start, width: x.length, height: y.length },
    camera: { a: x.density, b: 0, c: 0, d: y.density, tx: x.offset, ty: y.offset },
  };
}

/** The side that a texture should have to hold `needed` pixels: the present one, unless that is short or wasteful. */
export function textureSide(present: number, needed: number): number {
  const rounded = Math.ceil(needed / SIDE_STEP) * SIDE_STEP;
  return present >= needed && present <= 3 * rounded ? present : rounded;
}

/** One for each context. */
export class Painter {
  readonly #gl: WebGL2RenderingContext;
  readonly #renderer: Renderer;
  readonly #list = new DrawList();
  /** What each texture holds. After a lost context, an engine's textures are new objects. */
  readonly #contents = new WeakMap<WebGLTexture, string>();
  #framebuffer: WebGLFramebuffer | undefined;

  constructor(gl: WebGL2RenderingContext, options: RendererOptions = {}) {
    this.#renderer = new Renderer(gl, options);
    this.#gl = gl;
    gl.canvas.addEventListener("webglcontextlost", () => {
      this.#framebuffer = undefined;
    });
  }

  /** Call it when a texture has been resized, and so has lost its picture. */
  forget(texture: WebGLTexture): void {
    this.#contents.delete(texture);
  }

  /** Over the bound framebuffer, in its viewport. */
  drawOnTarget(character: Character, frame: Frame, topDown: boolean): void {
    this.#withList(character, frame, (list) => this.#renderer.draw(list, { topDown }));
  }

  /** Draws nothing if the texture already shows this. Otherwise it calls `around` before and after it uses WebGL. */
  drawIntoTexture(character: Character, frame: Frame, texture: WebGLTexture, around?: () => void): void {
    this.#withList(character, frame, ({ hash }) => {
      const contents = `${frame.width} ${frame.height} ${hash}`;
      if (contents === this.#contents.get(texture)) return;
      around?.();
      try {
        this.#draw(texture, frame);
      } finally {
        around?.();
      }
      this.#contents.set(texture, contents);
    });
  }

  /** Deletes the GPU's copy of a movie's pages. */
  release(movie: Movie): void {
    this.#renderer.release(movie);
  }

  #withList(character: Character, { camera, width, height }: Frame, use: (list: DrawList) => void): void {
    if (this.#gl.isContextLost()) return;
    this.#list.begin({ camera, visible: { x: 0, y: 0, width, height } });
    character.draw(this.#list);
    use(this.#list);
    // The list would keep the movie in memory.
    this.#list.begin();
  }

  #draw(texture: WebGLTexture, { width, height }: Frame): void {
    const gl = this.#gl;
    const outer = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    const viewport: [number, number, number, number] = gl.getParameter(gl.VIEWPORT);
    const attach = (color: WebGLTexture | null) =>
      gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, color, 0);
    this.#framebuffer ??= gl.createFramebuffer();
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#framebuffer);
    try {
      attach(texture);
      gl.viewport(0, 0, width, height);
      gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
      this.#renderer.draw(this.#list, { topDown: true });
    } finally {
      // Otherwise deleting the texture would not free it.
      attach(null);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, outer);
      gl.viewport(...viewport);
    }
  }
}
