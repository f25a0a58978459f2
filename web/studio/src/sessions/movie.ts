// The session that plays a movie through an animator.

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
  SoundPlayer,
  Track,
} from "../../../src/api.js";
import type { MovieProject } from "../project.js";
import { framingOf, sharedFraming } from "./framing.js";
import type { Marker, Session, Timeline } from "./session.js";

export interface State {
  layer: string;
  name: string;
  length: number;
}

/** The latest cross-fade, from which any moment of it can be played again. */
interface Fade {
  track: number;
  ms: number;
  saved: Uint8Array;
}

const KEPT_EVENTS = 20;
/** Finding an animation's bounds plays it through, and a library can have a thousand. */
const MOST_FRAMED_TOGETHER = 24;
/** A seek to within this of the beginning starts the animation anew, so that its first events and sounds come. */
export const BEGINNING_MS = 0.01;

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
  readonly sounds: SoundPlayer | undefined;
  animator: Animator;
  /** The animations that a controller or an actions file plays, which one view has to hold. */
  protected repertoire: readonly string[];

  readonly #project: MovieProject;
  readonly #animations: Map<string, Animation>;
  readonly #timelines = new Map<string, Timeline>();
  readonly #bounds = new Map<string, Rect | undefined>();
  #sharedFraming: Rect | undefined;
  #fade: Fade | undefined;
  #chosenLayer = "";
  #looping = true;

  /** `opening` names the animation to begin with. */
  constructor(project: MovieProject, movie: Movie, opening?: string) {
    this.#project = project;
    this.movie = movie;
    this.#animations = new Map(movie.suggested.map((animation) => [animation.name, animation]));
    const { controller } = project;
    this.controller = controller && new reel.Controller(controller.text, { movie, file: controller.name });
    this.repertoire = this.controller?.animations ?? [];
    this.overrides = new reel.Overrides(movie);
    this.sounds = movie.sounds.length > 0 ? new reel.SoundPlayer({ muted: true }) : undefined;
    this.animator = this.createAnimator();
    const layers = this.controller?.layers ?? [{ name: this.animator.layers[0]?.name ?? "", states: movie.suggested }];
    this.states = layers.flatMap((layer) =>
      layer.states.map(({ name, length }) => ({ layer: layer.name, name, length })),
    );
    // A character that lives in a symbol is what the user came to see, and a library has nothing else.
    const first = this.states.find(({ name }) => name === opening) ?? this.states[0];
    if (first && !this.controller && first.name !== movie.animations[0]?.name) this.animator.play(first.name);
    this.#advance(0);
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

  get notice(): string {
    if (this.states.length === 0) return "This movie has nothing to play.";
    return this.#playsPlainly && !this.#drawnBounds(this.animation) ? "This animation draws nothing." : "";
  }

  /** The SWF's stage if nothing is drawn. */
  get bounds(): Rect {
    return this.#drawnBounds(this.#playsPlainly ? this.animation : this.repertoire) ?? this.movie.stage;
  }

  get framing(): Rect {
    if (!this.#playsPlainly) return this.bounds;
    this.#sharedFraming ??=
      sharedFraming(this.states.slice(0, MOST_FRAMED_TOGETHER).flatMap(({ name }) => this.#drawnBounds(name) ?? [])) ??
      this.movie.stage;
    const bounds = this.#drawnBounds(this.animation);
    return bounds ? framingOf(bounds, this.#sharedFraming) : this.#sharedFraming;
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

  set time(ms: number) {
    this.#fade = undefined;
    this.#seek(ms);
  }

  /** The clips inside an animation play on across its loops. */
  get loops(): number | undefined {
    const track = this.current;
    return track?.length ? Math.round(this.animator.trackTime(track.id) / track.length - track.progress) : 0;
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
    const track = this.animator.crossFade(name, ms, { layer, mode });
    this.#fade = this.#playsPlainly ? { track, ms, saved: this.animator.save() } : undefined;
  }

  restart(): void {
    const track = this.current;
    if (track) this.animator.play(track.state, { layer: track.layer });
    this.#advance(0);
  }

  rewind(ms: number): void {
    const fade = this.#fade;
    const elapsed = this.#unwrap(ms);
    if (!fade || fade.track !== this.current?.id || elapsed >= fade.ms) {
      this.#seek(ms);
      return;
    }
    this.sounds?.stop();
    this.animator.restore(fade.saved);
    this.setLooping(this.#looping);
    this.animator.update(elapsed);
  }

  update(ms: number): void {
    this.#advance(ms);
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

  /** Whether only the user chooses what plays, so that each state is one whole animation. */
  get #playsPlainly(): boolean {
    return !this.controller && !this.#project.actions;
  }

  #advance(ms: number): void {
    this.animator.update(ms);
    const { events } = this.animator;
    this.sounds?.handle(events);
    this.events.unshift(
      ...events
        .filter(({ type }) => type === "event")
        .slice(-KEPT_EVENTS)
        .reverse(),
    );
    this.events.splice(KEPT_EVENTS);
  }

  /** From a time in the present loop to one since the track began. */
  #unwrap(ms: number): number {
    return Math.max((this.loops ?? 0) * (this.current?.length ?? 0) + ms, 0);
  }

  #seek(ms: number): void {
    const track = this.current;
    const elapsed = this.#unwrap(ms);
    this.sounds?.stop();
    if (!track || elapsed < BEGINNING_MS) {
      this.restart();
      return;
    }
    // A seek would leave a cross-fade where it is, so a new track ends it.
    const { state, layer } = track;
    const isFading = this.animator.layers.some(({ name, fading }) => name === layer && fading);
    this.animator.seek(elapsed, isFading ? this.animator.play(state, { layer }) : track.id);
    this.animator.update(0);
  }

  /** Of one animation or several, by default of all, unless they draw nothing. */
  #drawnBounds(animation: string | readonly string[] | undefined): Rect | undefined {
    return remember(this.#bounds, JSON.stringify([animation]), () => {
      const bounds = this.movie.bounds(animation, this.#project.root);
      return bounds.width > 0 && bounds.height > 0 ? bounds : undefined;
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
