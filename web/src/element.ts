import { Animator, type AnimatorEvent } from "./animator.js";
import { Controller } from "./controller.js";
import type { Files } from "./files.js";
import type { Rect } from "./geometry.js";
import { Movie } from "./movie.js";
import { Scene } from "./scene.js";
import { Stage } from "./stage.js";
import { loseContext } from "./surface.js";
import { type Fit, View } from "./view.js";

export interface ReelPlayerEventMap extends Omit<HTMLElementEventMap, "error"> {
  /** Its message is also shown in the element. */
  error: ErrorEvent;
  /** An `event_` label of the movie, or an event of the controller. */
  "reel-event": CustomEvent<AnimatorEvent>;
  "reel-loop": CustomEvent<AnimatorEvent>;
  /** An animation that plays once has reached its end. */
  "reel-finish": CustomEvent<AnimatorEvent>;
}

const STYLE =
  ":host{display:inline-block;position:relative;max-width:100%;vertical-align:middle}:host([hidden]){display:none}" +
  "canvas{display:block;position:absolute;inset:0;width:100%;height:100%}" +
  "p{margin:0;padding:.5em;font:12px system-ui;overflow-wrap:anywhere}p:empty{display:none}";
const SCENE_FILE = /\.txt([?#]|$)/i;
const DEFAULT_FADE_MS = 200;

/** So that the package can be imported where there is no DOM. */
const Base = globalThis.HTMLElement ?? (class {} as typeof HTMLElement);

/** What the element has loaded. The animator or the stage keeps the rest alive. */
type Content = Animator | Stage;

async function loadContent(source: string | Files, controllerAddress: string | null): Promise<Content> {
  if (typeof source === "string" && SCENE_FILE.test(source)) {
    const scene = await Scene.load(source);
    for (const warning of scene.warnings) console.warn(warning.message);
    const stage = new Stage(scene);
    scene.destroy();
    return stage;
  }
  const movie = await Movie.load(source);
  let controller: Controller | undefined;
  try {
    controller = controllerAddress ? await Controller.load(controllerAddress, { movie }) : undefined;
    return new Animator(controller ?? movie);
  } finally {
    controller?.destroy();
    movie.destroy();
  }
}

/** `<reel-player src="hero/">` plays a bundle or a scene. The README lists its attributes. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface below only adds overloads to an inherited method
export class ReelPlayerElement extends Base {
  static readonly observedAttributes =
    "src controller animation skin paused once speed smooth view fit background".split(" ");

  /** Settles when the present source has loaded and is drawn. */
  ready: Promise<void> = Promise.resolve();
  /** Null until something has loaded, and while the element is out of the document. */
  view: View | null = null;

  readonly #style = new CSSStyleSheet();
  readonly #message = document.createElement("p");
  readonly #root = this.attachShadow({ mode: "open" });
  /** Of each animation, and under `undefined` of all. */
  readonly #bounds = new Map<string | undefined, Rect>();
  #files: Files | undefined;
  #content: Content | undefined;
  /** Each load has a number, so that one that was overtaken can tell. */
  #loads = 0;
  #needsLoad = true;

  constructor() {
    super();
    this.#style.replaceSync(STYLE);
    this.#message.role = "alert";
    this.#root.adoptedStyleSheets = [this.#style];
    this.#root.append(this.#message);
    // A property that was set before the element was defined hides its accessor.
    for (const name of ["src", "animation", "paused"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      queueMicrotask(() => Reflect.set(this, name, value));
    }
  }

  /** Null unless a bundle has loaded. */
  get animator(): Animator | null {
    return this.#content instanceof Animator ? this.#content : null;
  }

  /** Null unless a scene has loaded. */
  get stage(): Stage | null {
    return this.#content instanceof Stage ? this.#content : null;
  }

  /** The attribute, or a bundle's files in memory. */
  get src(): string | Files {
    return this.#files ?? this.getAttribute("src") ?? "";
  }

  set src(source: string | Files) {
    if (typeof source === "string") {
      this.setAttribute("src", source);
      return;
    }
    this.#files = source;
    this.#reload();
  }

  /** The attribute. Setting it cross-fades, also to the animation that is playing. */
  get animation(): string {
    return this.getAttribute("animation") ?? "";
  }

  set animation(name: string) {
    this.setAttribute("animation", name);
  }

  get paused(): boolean {
    return this.hasAttribute("paused");
  }

  set paused(paused: boolean) {
    this.toggleAttribute("paused", paused);
  }

  /** @internal */
  connectedCallback(): void {
    if (this.#needsLoad) this.#reload();
  }

  /** @internal One that is only being moved is back before the microtask, and keeps everything. */
  disconnectedCallback(): void {
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#unload();
      this.#needsLoad = true;
      if (!this.view) return;
      this.view.destroy();
      loseContext(this.view.canvas);
      this.view.canvas.remove();
      this.view = null;
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (name === "src") this.#files = undefined;
    if (name === "src" || name === "controller") {
      if (before !== now || !this.#content) this.#reload();
    } else if (this.#content) {
      this.#attempt(() => this.#apply(name, this.paused ? 0 : this.#number("fade", DEFAULT_FADE_MS)));
    }
  }

  #reload(): void {
    this.#needsLoad = !this.isConnected;
    if (this.#needsLoad) return;
    const load = ++this.#loads;
    this.ready = this.#load(load);
    this.ready.catch((error) => load === this.#loads && this.#fail(error));
  }

  async #load(load: number): Promise<void> {
    // Attributes that are set together make one load.
    await Promise.resolve();
    if (load !== this.#loads) return this.isConnected ? this.ready : undefined;
    this.#unload(load);
    if (!this.src) return;
    const content = await loadContent(this.src, this.getAttribute("controller"));
    if (load !== this.#loads) {
      content.destroy();
      return;
    }
    this.#content = content;
    this.#show(content);
    this.dispatchEvent(new Event("load"));
  }

  #unload(load = this.#loads + 1): void {
    this.#loads = load;
    this.#message.textContent = "";
    if (this.view) {
      this.view.stop();
      this.view.items = [];
      this.view.draw();
    }
    this.#content?.destroy();
    this.#content = undefined;
    this.#bounds.clear();
  }

  #show(content: Content): void {
    if (!this.view) {
      this.view = new View(document.createElement("canvas"));
      this.view.onframe = () => this.#afterUpdate();
      this.view.onerror = (error) => this.#fail(error);
      this.#root.prepend(this.view.canvas);
    }
    const update = (ms: number) => content.update(this.stage ? ms * Math.max(this.#number("speed", 1), 0) : ms);
    this.view.items = [{ update, draw: (list) => content.draw(list) }];
    this.#apply(undefined, 0);

    // Like an image, it has a size of its own unless the page gives it one.
    const { width, height } = this.view.world ?? Stage.bounds;
    this.#style.replaceSync(`${STYLE}:host{width:${Math.ceil(width)}px;aspect-ratio:${width}/${height}}`);
  }

  /** Makes the content follow the attribute that changed, or all of them. */
  #apply(changed: string | undefined, fadeMs: number): void {
    const { view, animator } = this;
    if (!view) return;
    const follows = (name: string) => changed === name || (!changed && this.hasAttribute(name));
    this.#message.textContent = "";
    if (follows("fit")) view.fit = (this.getAttribute("fit") ?? "contain") as Fit;
    if (follows("background")) view.background = this.getAttribute("background") ?? "transparent";
    if (animator) {
      if (follows("speed")) animator.speed = this.#number("speed", 1);
      if (follows("smooth")) animator.smooth = this.hasAttribute("smooth");
      if (follows("once") && !this.hasAttribute("controller")) {
        const wrap = this.hasAttribute("once") ? "once" : null;
        for (const { name } of animator.movie.animations) animator.setState(name, { wrap });
      }
      if (follows("skin")) {
        animator.overrides.clear();
        for (const skin of this.getAttribute("skin")?.match(/\S+/g) ?? []) animator.overrides.skin(skin);
      }
      if (follows("animation") && this.animation) animator.crossFade(this.animation, fadeMs);
    }
    if (!changed || changed === "animation") this.#content?.update(0);
    view.world = this.#world() ?? view.world;
    view.draw();
    if (this.paused) view.stop();
    else view.start();
    if (!changed || changed === "animation") this.#dispatchEvents();
  }

  #afterUpdate(): void {
    if (this.view) this.view.world = this.#world() ?? this.view.world;
    this.#dispatchEvents();
  }

  #dispatchEvents(): void {
    for (const detail of this.animator?.events ?? []) {
      if (!["event", "loop", "finish"].includes(detail.type)) continue;
      this.dispatchEvent(new CustomEvent(`reel-${detail.type}`, { detail, bubbles: true }));
    }
  }

  /** By default the animations that are playing, by their weights, so that the camera moves with a fade. */
  #world(): Rect | undefined {
    const { animator } = this;
    const choice = this.getAttribute("view");
    const [x = 0, y = 0, width = 0, height = 0] = (choice ?? "")
      .trim()
      .split(/[\s,]+/)
      .map(Number);
    if (width > 0 && height > 0) return { x, y, width, height };
    if (!animator) return Stage.bounds;
    if (choice === "stage") return animator.movie.stage;
    if (choice === "all" || this.hasAttribute("controller")) return this.#boundsOf(animator.movie);

    const tracks = (animator.layers[0]?.tracks ?? [])
      .filter(({ role }) => role !== "spawned")
      .map(({ state, weight }) => ({ weight, ...this.#boundsOf(animator.movie, state) }))
      .filter((track) => track.width > 0);
    const total = tracks.reduce((sum, { weight }) => sum + weight, 0);
    const mean = (key: keyof Rect) => tracks.reduce((sum, track) => sum + (track[key] * track.weight) / total, 0);
    return total > 0 ? { x: mean("x"), y: mean("y"), width: mean("width"), height: mean("height") } : undefined;
  }

  #boundsOf(movie: Movie, animation?: string): Rect {
    const bounds = this.#bounds.get(animation) ?? movie.bounds(animation);
    this.#bounds.set(animation, bounds);
    return bounds;
  }

  #number(name: string, fallback: number): number {
    const value = Number.parseFloat(this.getAttribute(name) ?? "");
    return Number.isFinite(value) ? value : fallback;
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    this.#message.textContent = message;
    this.dispatchEvent(new ErrorEvent("error", { error, message }));
  }
}

export interface ReelPlayerElement {
  addEventListener<Type extends keyof ReelPlayerEventMap>(
    type: Type,
    listener: (this: ReelPlayerElement, event: ReelPlayerEventMap[Type]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "reel-player": ReelPlayerElement;
  }
}

/** @internal A second copy of the package on the page leaves the first one's element alone. */
export function defineElement(): void {
  if (globalThis.customElements && !customElements.get("reel-player")) {
    customElements.define("reel-player", ReelPlayerElement);
  }
}
