// The element <reel-player>: it loads its source, keeps a View of it, and turns attributes into calls and events into
// DOM events.
import type { Animator } from "./animator.js";
import { readSettings, type Settings } from "./attributes.js";
import type { Files } from "./files.js";
import type { Player } from "./player.js";
import type { Show, ShowEvent, ShowLoader } from "./show.js";
import { SoundPlayer } from "./sound-player.js";
import type { Stage } from "./stage.js";
import { loseContext } from "./surface.js";
import { View } from "./view.js";

export interface ReelPlayerEventMap extends Omit<HTMLElementEventMap, "error"> {
  /** The source or an attribute is wrong. The message is also shown in the element. */
  error: ErrorEvent;
  /** An `event_` label of the movie, or an event of the controller. */
  "reel-event": CustomEvent<ShowEvent>;
  "reel-loop": CustomEvent<ShowEvent>;
  /** A scene, or an animation that plays once, has reached its end. */
  "reel-finish": CustomEvent<ShowEvent>;
}

const STYLE =
  ":host{display:inline-block;position:relative;min-width:0;max-width:100%;vertical-align:middle}:host([hidden]){display:none}" +
  "canvas{display:block;position:absolute;inset:0;width:100%;height:100%}" +
  "p{position:relative;margin:0;padding:.5em;font:12px system-ui;white-space:pre-line;overflow-wrap:anywhere;color:#a00;background:#fff}" +
  "p:empty{display:none}i{position:absolute;transition:color 1ms step-start,background-color 1ms step-start}";
/** The attributes that take effect without loading again, in the order that they are applied after a load. */
const LIVE_ATTRIBUTES = "fit background speed fade smooth once skin animation view paused sound".split(" ");

/** An empty class stands in where there is no DOM, so that the package can be imported under Node. */
const Base = globalThis.HTMLElement ?? (class {} as typeof HTMLElement);
/** The lite build and the full one each set their own. */
let loadShow: ShowLoader;

/** `<reel-player src="hero/">` plays a bundle or a scene. The README lists its attributes. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface below only adds overloads
export class ReelPlayerElement extends Base {
  // With a static field, esbuild would rewrite every private member of the class as a WeakMap.
  static get observedAttributes(): string[] {
    return ["src", "controller", ...LIVE_ATTRIBUTES];
  }

  /** Settles when the present source has loaded and is drawn. */
  ready: Promise<void> = Promise.resolve();

  readonly #style = new CSSStyleSheet();
  readonly #message = document.createElement("p");
  /** What is wrong now, by the attribute or the job that it concerns. */
  readonly #messages = new Map<string, string>();
  /**
   * An empty box in the background's colour, which has CSS resolve `var()` and `currentColor`. It has a transition so
   * that an event tells when the page changes them.
   */
  readonly #swatch = document.createElement("i");
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #speaker = new SoundPlayer({ muted: true });
  #settings: Settings = readSettings(this);
  #view: View | null = null;
  #files: Files | undefined;
  #show: Show | undefined;
  /** Counts the loads, so that a slow one can tell that a newer one has begun. */
  #loads = 0;
  #needsLoad = true;

  constructor() {
    super();
    this.#style.replaceSync(STYLE);
    this.#speaker.onerror = (error) => this.#fail("sound", error);
    this.#swatch.ontransitionend = (event) => {
      event.stopPropagation();
      this.#setBackground();
      this.#view?.draw();
    };
    this.#message.role = "alert";
    this.#root.adoptedStyleSheets = [this.#style];
    this.#root.append(this.#message, this.#swatch);
    // A property that was set before the element was defined hides its accessor.
    for (const name of ["src", "animation", "paused", "view"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      queueMicrotask(() => Reflect.set(this, name, value));
    }
  }

  /** Null until something has loaded, and while the element is out of the document. */
  get view(): View | null {
    return this.#view;
  }

  /** Sets the attribute. React and Vue assign to a property, if there is one with the attribute's name. */
  set view(shown: string | null | undefined) {
    this.#reflect("view", shown);
  }

  /** Null unless the full build has loaded a bundle. */
  get animator(): Animator | null {
    return (this.#show?.animator ?? null) as Animator | null;
  }

  /** Null unless the lite build has loaded a bundle. */
  get player(): Player | null {
    return (this.#show?.player ?? null) as Player | null;
  }

  /** Null unless a scene has loaded. */
  get stage(): Stage | null {
    return (this.#show?.stage ?? null) as Stage | null;
  }

  /** The attribute, or a bundle's files in memory. */
  get src(): string | Files {
    return this.#files ?? this.getAttribute("src") ?? "";
  }

  set src(source: string | Files | null | undefined) {
    const hadFiles = this.#files !== undefined;
    if (typeof source === "string" || !source) {
      this.#files = undefined;
      this.#reflect("src", source);
    } else {
      this.#files = source;
    }
    if (hadFiles || this.#files) this.#reload();
  }

  /** The attribute. Setting it cross-fades, also to the animation that is playing. */
  get animation(): string {
    return this.getAttribute("animation") ?? "";
  }

  set animation(name: string | null | undefined) {
    this.#reflect("animation", name);
  }

  get paused(): boolean {
    return this.hasAttribute("paused");
  }

  set paused(paused: boolean | undefined) {
    this.toggleAttribute("paused", !!paused);
  }

  /** @internal */
  connectedCallback(): void {
    if (this.#needsLoad) this.#reload();
  }

  /**
   * @internal An element that is only being moved is connected again before the microtask runs, and keeps what it
   * loaded.
   */
  disconnectedCallback(): void {
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#unload();
      this.#needsLoad = true;
      if (!this.#view) return;
      this.#view.destroy();
      loseContext(this.#view.canvas);
      this.#view.canvas.remove();
      this.#view = null;
    });
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    const wasStage = this.#settings.view === "stage";
    this.#settings = readSettings(this);
    if (name === "src") this.#files = undefined;
    if (name === "src" || name === "controller") {
      if (before !== now || !this.#show) this.#reload();
    } else if (wasStage !== (this.#settings.view === "stage")) {
      // Only a new player can change between the stage's coordinates and the character's.
      this.#reload();
    } else {
      this.#apply([name]);
    }
  }

  #reflect(attribute: string, value: string | null | undefined): void {
    if (value === null || value === undefined) this.removeAttribute(attribute);
    else this.setAttribute(attribute, value);
  }

  #reload(): void {
    this.#needsLoad = !this.isConnected;
    if (this.#needsLoad) return;
    const load = ++this.#loads;
    this.ready = this.#load(load);
    this.ready.catch((error) => load === this.#loads && this.#fail("src", error));
  }

  async #load(load: number): Promise<void> {
    // Attributes that are set together make one load.
    await Promise.resolve();
    if (load !== this.#loads) return this.#newerLoad();
    this.#unload(load);
    if (!this.src) return;
    const show = await loadShow(this.src, this.#settings, this.#speaker);
    if (load !== this.#loads) {
      show.destroy();
      return this.#newerLoad();
    }
    this.#show = show;
    this.#view ??= this.#createView();
    this.#view.items = [show];
    this.#view.clip = show.clip ?? null;
    // The view outlasts a source, so it may still have the fit and background of attributes that are gone.
    const given = LIVE_ATTRIBUTES.filter((name) => this.hasAttribute(name) || name === "fit" || name === "background");
    this.#apply(given, 0);
    for (const error of show.missing ?? []) this.#fail(error.message, error);

    // Like an image, it has a size and a shape of its own unless the page gives it others.
    const { width = 0, height = 0 } = this.#view.world ?? {};
    const size = `contain:size;contain-intrinsic-width:${Math.ceil(width)}px;aspect-ratio:${width}/${height}`;
    if (width > 0 && height > 0) this.#style.replaceSync(`${STYLE}:host{${size}}`);
    this.dispatchEvent(new Event("load"));
  }

  /** The `ready` of a load that was replaced settles with that of the newer one. */
  #newerLoad(): Promise<void> | undefined {
    return this.#needsLoad ? undefined : this.ready;
  }

  #unload(load = this.#loads + 1): void {
    this.#loads = load;
    this.#speaker.stop();
    this.#messages.clear();
    this.#showMessages();
    if (this.#view) {
      this.#view.stop();
      this.#view.items = [];
      this.#view.draw();
    }
    this.#show?.destroy();
    this.#show = undefined;
  }

  #createView(): View {
    const view = new View(document.createElement("canvas"));
    view.onframe = () => this.#afterUpdate();
    view.onerror = (error) => this.#fail("drawing", error);
    this.#root.prepend(view.canvas);
    return view;
  }

  /** An attribute that cannot be applied is reported, and the rest plays on. */
  #apply(attributes: string[], fadeMs = this.#settings.fadeMs): void {
    const view = this.#view;
    const show = this.#show;
    if (!view || !show) return;
    const settings = { ...this.#settings, fadeMs };
    for (const name of attributes) {
      if (name === "fit") view.fit = settings.fit;
      if (name === "background") this.#setBackground();
      if (name === "animation") this.#speaker.stopStreams();
      this.#attempt(name, () => {
        show.apply(name, settings);
        if (settings.errors.has(name)) throw settings.errors.get(name);
      });
    }
    this.#speaker.paused = this.paused;
    this.#speaker.muted = !this.hasAttribute("sound");
    if (!this.#speaker.muted) this.#speaker.load(show.sounds);
    if (this.paused) view.stop();
    else view.start();
    this.#attempt("drawing", () => {
      show.update(0);
      this.#afterUpdate();
      view.draw();
    });
  }

  #setBackground(): void {
    this.#swatch.style.backgroundColor = this.#settings.background;
    if (this.#view) this.#view.background = getComputedStyle(this.#swatch).backgroundColor;
  }

  #afterUpdate(): void {
    const show = this.#show;
    if (!this.#view || !show) return;
    const { view } = this.#settings;
    this.#view.world = view && typeof view === "object" ? view : (show.world(this.#settings) ?? this.#view.world);
    for (const detail of show.takeEvents()) {
      this.dispatchEvent(new CustomEvent(`reel-${detail.type}`, { detail, bubbles: true }));
    }
  }

  #attempt(subject: string, work: () => void): void {
    if (this.#messages.delete(subject)) this.#showMessages();
    try {
      work();
    } catch (error) {
      this.#fail(subject, error);
    }
  }

  #fail(subject: string, error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    this.#messages.set(subject, message);
    this.#showMessages();
    this.dispatchEvent(new ErrorEvent("error", { error, message }));
  }

  #showMessages(): void {
    this.#message.textContent = [...this.#messages.values()].join("\n");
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
export function defineElement(loader: ShowLoader): void {
  loadShow = loader;
  if (globalThis.customElements && !customElements.get("reel-player")) {
    customElements.define("reel-player", ReelPlayerElement);
  }
}
