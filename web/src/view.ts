// The View: a canvas with a camera and a frame loop.
import { DrawList, type Playable } from "./draw-list.js";
import { type Matrix, matrixAt, type Point, type Rect } from "./geometry.js";
import { isReady } from "./native.js";
import type { Renderer } from "./renderer.js";
import { openSurface, type Surface } from "./surface.js";

/** How the world's rectangle goes into the canvas, as in CSS's object-fit. It is always centred. */
export type Fit = "contain" | "cover" | "none";

export interface ViewOptions {
  items?: Playable[] | undefined;
  world?: Rect | null | undefined;
  clip?: Rect | null | undefined;
  fit?: Fit | undefined;
  background?: string | undefined;
  maxPixelRatio?: number | undefined;
}

/** After a longer pause between frames, such as in a hidden tab, time goes on from where it was. */
const LONGEST_STEP_MS = 250;
/** A larger canvas is drawn at a lower resolution. */
const MAX_SIDE = 4096;

/** Gives premultiplied RGBA. It reads the style back and not a pixel, which some browsers would answer with noise. */
function parseColor(color: string): Float32Array {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  if (!context) return new Float32Array(4);
  context.fillStyle = "transparent";
  context.fillStyle = color;
  // The style now reads #rrggbb or rgba(), unless the colour is in a newer notation. Mixing makes that color(srgb).
  if (!/^(#|rgb)/.test(context.fillStyle)) context.fillStyle = `color-mix(in srgb, ${color}, ${color})`;
  const style = context.fillStyle;
  const hex = style.startsWith("#") ? style.match(/\w\w/g)?.map((digits) => Number.parseInt(digits, 16)) : undefined;
  const [red = 0, green = 0, blue = 0, alpha = 1] = hex ?? style.match(/-?[\d.]+(e-?\d+)?/g)?.map(Number) ?? [];
  const full = style.startsWith("color") ? 1 : 255;
  const premultiply = (value: number) => Math.min(Math.max(value / full, 0), 1) * alpha;
  return Float32Array.of(premultiply(red), premultiply(green), premultiply(blue), alpha);
}

/** The whole pixels of the canvas that a rectangle of the world covers. `camera` does not rotate. */
function toPixels(rect: Rect, { a, d, tx, ty }: Matrix, canvas: HTMLCanvasElement): Rect {
  const column = (x: number) => Math.min(Math.max(Math.round(x * a + tx), 0), canvas.width);
  const row = (y: number) => Math.min(Math.max(Math.round(y * d + ty), 0), canvas.height);
  const [x, y] = [column(rect.x), row(rect.y)];
  return {
    x,
    y,
    width: Math.max(column(rect.x + rect.width) - x, 0),
    height: Math.max(row(rect.y + rect.height) - y, 0),
  };
}

/**
 * Shows things on a canvas. It keeps the canvas's pixels equal to the screen's through resizing and zooming, runs the
 * frame loop, and carries on after a lost context. Give the canvas its size with CSS, or with its attributes
 * beforehand.
 */
export class View {
  readonly canvas: HTMLCanvasElement;
  /** Updated and drawn in order. */
  items: Playable[];
  /** The rectangle to show. With none, the default, a unit of the world is a CSS pixel from the top left. */
  world: Rect | null;
  /** A rectangle of the world outside which only the background shows, such as `Stage.bounds`. Default: none. */
  clip: Rect | null;
  /** Default: "contain". */
  fit: Fit;
  /** Trades sharpness for speed on very dense screens. Default: no limit. It applies from the next resize. */
  maxPixelRatio: number;
  /** Called in each frame of the loop, between updating and drawing: the place to read events. */
  onframe: ((ms: number) => void) | null = null;
  /** Called with what stopped the loop. Default: it is reported as uncaught. */
  onerror: ((error: unknown) => void) | null = null;

  readonly #list = new DrawList();
  readonly #surface: Surface;
  readonly #resizing = new ResizeObserver(([entry]) => entry && this.#resize(entry));
  readonly #scrolling = new IntersectionObserver((entries) => {
    this.#onScreen = entries.at(-1)?.isIntersecting ?? true;
  });
  #density = new AbortController();
  #size: { width: number; height: number };
  #background = "transparent";
  #clearColor: Float32Array = new Float32Array(4);
  #onScreen = true;
  #request = 0;
  #lastTime: number | undefined;
  #destroyed = false;

  constructor(canvas: HTMLCanvasElement, options: ViewOptions = {}) {
    this.canvas = canvas;
    this.items = options.items ?? [];
    this.world = options.world ?? null;
    this.clip = options.clip ?? null;
    this.fit = options.fit ?? "contain";
    this.maxPixelRatio = options.maxPixelRatio ?? Number.POSITIVE_INFINITY;
    if (options.background) this.background = options.background;
    this.#surface = openSurface(canvas, () => this.#guard(() => this.draw()));

    // Otherwise a canvas without a size in CSS would grow with its pixels, for ever.
    if (!canvas.style.contain) {
      canvas.style.contain = "size";
      canvas.style.containIntrinsicSize = `${canvas.width}px ${canvas.height}px`;
    }
    this.#size = { width: canvas.clientWidth || canvas.width, height: canvas.clientHeight || canvas.height };
    this.#watchSize();
    this.#scrolling.observe(canvas);
  }

  /** Any CSS colour. Blend modes act on it, as they cannot on the page behind the canvas. Default: transparent. */
  get background(): string {
    return this.#background;
  }

  set background(color: string) {
    this.#background = color;
    this.#clearColor = parseColor(color);
  }

  /** The renderer that draws it, which other views may share. */
  get renderer(): Renderer {
    return this.#surface.renderer;
  }

  /** From the world to CSS pixels of the canvas. */
  get camera(): Matrix {
    const { world } = this;
    if (!world || !(world.width > 0 && world.height > 0)) return matrixAt(0, 0);
    const { width, height } = this.#size;
    const choose = this.fit === "cover" ? Math.max : Math.min;
    const scale = this.fit === "none" ? 1 : choose(width / world.width, height / world.height);
    const x = width / 2 - (world.x + world.width / 2) * scale;
    return matrixAt(x, height / 2 - (world.y + world.height / 2) * scale, scale);
  }

  /** Where a pointer event is in the world. */
  toWorld({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const box = this.canvas.getBoundingClientRect();
    const { a, d, tx, ty } = this.camera;
    const x = ((clientX - box.x) / box.width) * this.#size.width;
    const y = ((clientY - box.y) / box.height) * this.#size.height;
    return { x: (x - tx) / a, y: (y - ty) / d };
  }

  get running(): boolean {
    return this.#request !== 0;
  }

  /** Starts the frame loop. While the canvas is scrolled out of sight it updates without drawing. */
  start(): void {
    if (this.running || this.#destroyed) return;
    this.#lastTime = undefined;
    this.#request = requestAnimationFrame(this.#tick);
  }

  stop(): void {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
  }

  /** Draws the items as they are now: for a loop of your own, or after a change while it is stopped. */
  draw(): void {
    if (this.#destroyed || !isReady()) return;
    const { width, height } = this.canvas;
    const { a, d, tx, ty } = this.camera;
    const across = width / this.#size.width;
    const down = height / this.#size.height;
    const camera = { a: a * across, b: 0, c: 0, d: d * down, tx: tx * across, ty: ty * down };
    const visible = this.clip ? toPixels(this.clip, camera, this.canvas) : { x: 0, y: 0, width, height };
    this.#list.begin({ camera, visible });
    for (const item of this.items) item.draw(this.#list);
    this.#surface.present(this.#list, this.#clearColor, visible);
  }

  /** Stops, and frees what it holds on the GPU. The items are yours to destroy. */
  destroy(): void {
    if (this.#destroyed) return;
    this.#destroyed = true;
    this.stop();
    this.#resizing.disconnect();
    this.#scrolling.disconnect();
    this.#density.abort();
    this.#surface.destroy();
    this.#list.destroy();
  }

  readonly #tick = (time: number): void => {
    const ms = Math.min(Math.max(time - (this.#lastTime ?? time), 0), LONGEST_STEP_MS);
    this.#lastTime = time;
    this.#request = requestAnimationFrame(this.#tick);
    this.#guard(() => {
      for (const item of this.items) item.update(ms);
      this.onframe?.(ms);
      if (this.#onScreen) this.draw();
    });
  };

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.stop();
      (this.onerror ?? reportError)(error);
    }
  }

  /** A new observation always reports the size, so observing again also handles a change of the screen's density. */
  #watchSize(): void {
    this.#resizing.disconnect();
    const exact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    this.#resizing.observe(this.canvas, { box: exact ? "device-pixel-content-box" : "content-box" });
    this.#density = new AbortController();
    const options = { once: true, signal: this.#density.signal };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => this.#watchSize(), options);
  }

  #resize({ contentRect: { width, height }, devicePixelContentBoxSize }: ResizeObserverEntry): void {
    if (!(width > 0 && height > 0)) return;
    this.#size = { width, height };
    const ratio = Math.min(devicePixelRatio, this.maxPixelRatio, MAX_SIDE / width, MAX_SIDE / height);
    // The browser's exact size in pixels ignores an emulated density and our limits, so it is only used if it is close.
    const pixels = (size: number, exact = 0) =>
      Math.max(Math.abs(exact - size * ratio) <= 1 ? exact : Math.round(size * ratio), 1);
    const exact = devicePixelContentBoxSize?.[0];
    this.canvas.width = pixels(width, exact?.inlineSize);
    this.canvas.height = pixels(height, exact?.blockSize);
    this.#guard(() => this.draw());
  }
}
