import type {
  Animation,
  Animator,
  AnimatorEvent,
  Controller,
  DrawList,
  FadeOptions,
  Movie,
  Overrides,
  Rect,
  Track,
} from "../../../src/api.js";
import type { MovieProject } from "../project.js";
import type { Marker, Session, Timeline } from "./session.js";

export interface State {
  layer: string;
  name: string;
  length: number;
}

const KEPT_EVENTS = 20;

function remember<Value>(memory: Map<string, Value>, key: string, make: () => Value): Value {
  if (!memory.has(key)) memory.set(key, make());
  return memory.get(key) as Value;
}

/** A movie on an animator. The timeline is that of the current track. */
export class MovieSession implements Session {
  readonly movie: Movie;
  readonly controller: Controller | undefined;
  readonly overrides: Overrides;
  readonly states: readonly State[];
  /** Newest first. */
  readonly events: AnimatorEvent[] = [];
  animator: Animator;

  readonly #project: MovieProject;
  readonly #animations: Map<string, Animation>;
  readonly #timelines = new Map<string, Timeline>();
  readonly #bounds = new Map<string, Rect>();
  #chosenLayer = "";
  #looping = true;

  constructor(project: MovieProject, movie: Movie) {
    this.#project = project;
    this.movie = movie;
    this.#animations = new Map(movie.suggested.map((animation) => [animation.name, animation]));
    const { controller } = project;
    this.controller = controller && new reel.Controller(controller.text, { movie, file: controller.name });
    this.overrides = new reel.Overrides(movie);
    this.animator = this.createAnimator();
    const layers = this.controller?.layers ?? [{ name: this.animator.layers[0]?.name ?? "", states: movie.suggested }];
    this.states = layers.flatMap((layer) =>
      layer.states.map(({ name, length }) => ({ layer: layer.name, name, length })),
    );
    // A character that lives in a symbol is what the user came to see, and a library has nothing else.
    const [first] = this.states;
    if (first && !this.controller && first.name !== movie.animations[0]?.name) this.animator.play(first.name);
    this.animator.update(0);
  }

  get caption(): string {
    return this.current?.state ?? "";
  }

  /** The current track of the layer that was last chosen, or else of the lowest that has one. */
  get current(): (Track & { layer: string }) | undefined {
    const currents = this.animator.layers.flatMap(({ name, tracks }) =>
      tracks.filter(({ role }) => role === "current").map((track) => ({ ...track, layer: name })),
    );
    return currents.find(({ layer }) => layer === this.#chosenLayer) ?? currents[0];
  }

  /** The movie's animation that is playing, where that is plain. */
  get animation(): string | undefined {
    const state = this.current?.state;
    return this.animationNamed(state)?.name;
  }

  get bounds(): Rect {
    return this.boundsOf(this.controller ? undefined : this.animation);
  }

  get timeline(): Timeline | null {
    const track = this.current;
    if (!track) return null;
    return remember(this.#timelines, JSON.stringify([track.layer, track.state]), () => {
      const frameMs = 1000 / this.movie.frameRate;
      const markers = [...this.#labels(track.state, frameMs), ...this.#eventsOf(track)];
      return {
        length: track.length,
        frameMs,
        lastFrame: Math.max(Math.ceil(track.length / frameMs - 1e-3) - 1, 0),
        markers: markers.filter(({ time }) => time < track.length).sort((a, b) => a.time - b.time),
      };
    });
  }

  get time(): number {
    const track = this.current;
    return track ? track.progress * track.length : 0;
  }

  /** A track cannot seek, so a new one starts there. */
  set time(ms: number) {
    const track = this.current;
    if (!track) return;
    this.animator.play(track.state, { layer: track.layer, offset: Math.min(ms / track.length || 0, 1) });
    this.animator.update(0);
  }

  get ended(): boolean {
    return !this.#looping && !!this.current?.finished && !this.animator.layers.some(({ fading }) => fading);
  }

  /** The movie's animation that has a state's name, if any. */
  animationNamed(state: string | undefined): Animation | undefined {
    return this.#animations.get(state ?? "");
  }

  setLooping(looping: boolean): void {
    this.#looping = looping;
    for (const { name, layer } of this.states) this.animator.setState(name, { layer, wrap: looping ? null : "once" });
  }

  setSmooth(smooth: boolean): void {
    this.animator.smooth = smooth;
  }

  crossFade({ name, layer }: State, ms: number, mode: FadeOptions["mode"]): void {
    this.#chosenLayer = layer;
    this.animator.crossFade(name, ms, { layer, mode });
  }

  update(ms: number): void {
    this.animator.update(ms);
    this.events.unshift(...this.animator.events.filter(({ type }) => type === "event").reverse());
    this.events.splice(KEPT_EVENTS);
  }

  draw(list: DrawList): void {
    this.animator.draw(list);
  }

  protected createAnimator(): Animator {
    const { root, noScripts } = this.#project;
    const animator = new reel.Animator(this.controller ?? this.movie, { root, noScripts });
    animator.overrides = this.overrides;
    return animator;
  }

  /** Of an animation or of all; of the SWF's stage if that draws nothing. */
  protected boundsOf(animation?: string): Rect {
    return remember(this.#bounds, JSON.stringify([animation]), () => {
      const bounds = this.movie.bounds(animation, this.#project.root);
      return bounds.width > 0 && bounds.height > 0 ? bounds : this.movie.stage;
    });
  }

  /** Those of the animation, and of the clip that it shows if that is all it does. */
  #labels(state: string, frameMs: number): Marker[] {
    const animation = this.animationNamed(state);
    if (!animation) return [];
    const player = new reel.Player(this.movie, { animation: state });
    const [only, second] = player.parts();
    player.destroy();
    const clip = second ? undefined : this.movie.symbols().find(({ id }) => id === only?.symbolId);
    return [...animation.labels, ...(clip && !clip.isSkinSlot ? clip.labels : [])]
      .filter(({ isEvent, name, frame }) => !isEvent && !(frame === 0 && name.endsWith(state)))
      .map(({ name, frame }) => ({ name, time: frame * frameMs, kind: "label" }));
  }

  /** Events may lie in any clip at any depth, or in the controller, so it listens to one pass on a spare animator. */
  #eventsOf({ state, layer, length }: Track & { layer: string }): Marker[] {
    const animator = this.createAnimator();
    animator.setState(state, { layer, speed: 1, wrap: "once" });
    const track = animator.play(state, { layer });
    animator.update(length);
    const { events } = animator;
    animator.destroy();
    return events
      .filter((event) => event.type === "event" && event.track === track)
      .map(({ name, time }) => ({ name: name ?? "", time, kind: "event" }));
  }
}
