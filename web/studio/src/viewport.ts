// The area in which a session is drawn, with zooming and panning.

import type { Point, Rect, View } from "../../src/api.js";
import { byId, setAttributes, setText, svg, togglePressed } from "./dom.js";
import { percent } from "./format.js";
import { requestFrame } from "./frames.js";
import { watchGestures } from "./gestures.js";
import type { Session } from "./sessions/session.js";

interface Shot {
  /** The point of the world in the middle. */
  x: number;
  y: number;
  zoom: number;
}

interface Camera extends Shot {
  /** What it fits or is on its way to, until the user moves it; then null. */
  fitted: Rect | null;
  /** Where and when that way began. */
  glide: { from: Shot; began: number } | null;
}

const MIN_ZOOM = 0.01;
const MAX_ZOOM = 64;
/** Fitting magnifies no more than this, since the art is pixels. */
const MAX_FIT_ZOOM = 2;
/** Pixels of the screen, both sides together. Above and below is where the tools float. */
const FIT_MARGINS = { x: 40, y: 100 };
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };
const GLIDE_MS = 600;

/** Each point of the world moves in a straight line on the screen. */
function between(from: Shot, to: Shot, progress: number): Shot {
  const eased = progress * progress * (3 - 2 * progress);
  const mix = (a: number, b: number) => a + (b - a) * eased;
  const zoom = mix(from.zoom, to.zoom);
  return { x: mix(from.x * from.zoom, to.x * to.zoom) / zoom, y: mix(from.y * from.zoom, to.y * to.zoom) / zoom, zoom };
}

/** The picture, with its camera, its background, and what is drawn over it. */
export class Viewport {
  /** Called with the point of the world that was clicked. */
  onpick: ((point: Point) => void) | null = null;

  readonly #element = byId("viewport");
  readonly #view: View = new reel.View(byId<HTMLCanvasElement>("canvas"));
  /** Each session is as it was left. */
  readonly #cameras = new WeakMap<Session, Camera>();
  #session: Session;
  #guided: Rect | undefined;

  constructor(session: Session) {
    this.#session = session;
    this.show(session);
    new ResizeObserver(() => (this.#camera.fitted ? this.fit() : requestFrame())).observe(this.#element);
    watchGestures(this.#element, {
      pan: (x, y) => this.#pan(x, y),
      zoom: (factor, at) => this.zoomBy(factor, this.#view.toWorld(at)),
      pick: (at) => this.onpick?.(this.#view.toWorld(at)),
    });
    byId("zoom-in").onclick = () => this.zoomBy(Math.SQRT2);
    byId("zoom-out").onclick = () => this.zoomBy(Math.SQRT1_2);
    byId("zoom-actual").onclick = () => this.zoomBy(1 / this.#camera.zoom);
    byId("zoom-fit").onclick = () => this.fit();
    byId("show-guides").onclick = () => this.#element.classList.toggle("guided", togglePressed(byId("show-guides")));
    this.#offerBackgrounds();
  }

  show(session: Session): void {
    this.#session = session;
    this.#view.items = [session];
    byId("scenery").replaceChildren(...(session.scenery ? [session.scenery] : []));
    if (this.#camera.fitted) this.fit();
    requestFrame();
  }

  /** Outlines a rectangle of the world, or nothing. */
  outline(rect: Rect | null): void {
    const { x, y, width, height } = rect ?? NOWHERE;
    setAttributes(byId("highlight"), { x, y, width, height });
  }

  fit(): void {
    const fitted = this.#framing;
    Object.assign(this.#camera, this.#shotOf(fitted), { fitted, glide: null });
    requestFrame();
  }

  /** `anchor` stays where it is on the screen. */
  zoomBy(factor: number, anchor: Point = this.#camera): void {
    const camera = this.#camera;
    const zoom = Math.min(Math.max(camera.zoom * factor, MIN_ZOOM), MAX_ZOOM);
    const toward = (axis: "x" | "y") => anchor[axis] + ((camera[axis] - anchor[axis]) * camera.zoom) / zoom;
    Object.assign(camera, { x: toward("x"), y: toward("y"), zoom, fitted: null });
    requestFrame();
  }

  draw(now: number): void {
    const camera = this.#camera;
    const { bounds, caption, notice = "" } = this.#session;
    this.#follow(now);
    this.#view.world = this.#visible;
    this.#view.draw();
    const { x, y } = this.#view.world;
    byId("world").setAttribute("transform", `scale(${camera.zoom}) translate(${-x} ${-y})`);
    if (bounds !== this.#guided) {
      byId("guides").replaceChildren(svg("path", { d: "M-1e5 0H1e5M0 -1e5V1e5" }), svg("rect", bounds));
      this.#guided = bounds;
    }
    setText(byId("zoom-actual"), percent(camera.zoom));
    setText(byId("caption"), caption);
    setText(byId("notice"), notice);
  }

  get #framing(): Rect {
    return this.#session.framing ?? this.#session.bounds;
  }

  /** Eases a fitted camera to what the session now shows. */
  #follow(now: number): void {
    const camera = this.#camera;
    if (!camera.fitted) return;
    const fitted = this.#framing;
    const { x, y, zoom } = camera;
    if (fitted !== camera.fitted) Object.assign(camera, { fitted, glide: { from: { x, y, zoom }, began: now } });
    if (!camera.glide) return;
    const progress = (now - camera.glide.began) / GLIDE_MS;
    if (progress >= 1) this.fit();
    else Object.assign(camera, between(camera.glide.from, this.#shotOf(fitted), progress));
    requestFrame();
  }

  get #camera(): Camera {
    const camera = this.#cameras.get(this.#session) ?? { x: 0, y: 0, zoom: 1, fitted: NOWHERE, glide: null };
    this.#cameras.set(this.#session, camera);
    return camera;
  }

  get #visible(): Rect {
    const { x, y, zoom } = this.#camera;
    const screen = this.#element.getBoundingClientRect();
    const [width, height] = [screen.width / zoom, screen.height / zoom];
    // On whole pixels of the screen, so that the picture is sharp at its actual size.
    const snap = (at: number) => Math.round(at * zoom * devicePixelRatio) / (zoom * devicePixelRatio);
    return { x: snap(x - width / 2), y: snap(y - height / 2), width, height };
  }

  #shotOf({ x, y, width, height }: Rect): Shot {
    const { clientWidth, clientHeight } = this.#element;
    const zoom = Math.min((clientWidth - FIT_MARGINS.x) / width, (clientHeight - FIT_MARGINS.y) / height);
    return { x: x + width / 2, y: y + height / 2, zoom: Math.min(Math.max(zoom || 1, MIN_ZOOM), MAX_FIT_ZOOM) };
  }

  /** Moves the picture by pixels of the screen. */
  #pan(x: number, y: number): void {
    const camera = this.#camera;
    Object.assign(camera, { x: camera.x - x / camera.zoom, y: camera.y - y / camera.zoom, fitted: null });
    requestFrame();
  }

  /** The colour goes into the canvas, since blend modes cannot act on the page behind it. */
  #offerBackgrounds(): void {
    const presets = [...byId("backgrounds").querySelectorAll("input")];
    for (const input of [...presets, byId<HTMLInputElement>("background-color")]) {
      if (input.type === "radio") input.style.backgroundColor = input.value;
      input.oninput = () => {
        for (const preset of presets) preset.checked = preset === input;
        this.#view.background = input.value;
        requestFrame();
      };
    }
  }
}
