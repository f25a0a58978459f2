// The Animator, which plays several animations at once and fades between them, and the types of its calls and events.
import { Character, type CharacterOptions } from "./character.js";
import { Controller } from "./controller.js";
import type { DrawList } from "./draw-list.js";
import { ReelError } from "./error.js";
import { type ColorTransform, fullColor, type Matrix } from "./geometry.js";
import { Keyframes, readTransform, type Transform } from "./keyframes.js";
import { sizeOf } from "./marshal.js";
import type { Movie } from "./movie.js";
import { c, heap, requireMemory, times } from "./native.js";
import { COLOR_MATRIX_SIZE, withColorMatrix } from "./overrides.js";
import { addCues, type SoundCue } from "./sound.js";
import { readSaved, type StartOptions } from "./tween.js";

export interface TrackOptions {
  /** Default: the first that has the state. */
  layer?: string | undefined;
  /** Where to start, as a fraction of the state's length. */
  offset?: number | undefined;
}

export interface FadeOptions extends TrackOptions {
  /** "pose" moves paired parts; "dissolve" blends whole pictures; "auto", the default, picks by how much pairs up. */
  mode?: "auto" | "pose" | "dissolve" | undefined;
}

export interface SpawnOptions extends TrackOptions {
  /** Up to 1, the default. */
  weight?: number | undefined;
  /** Its place inside the character, as for a projectile. */
  transform?: MatrixLike | undefined;
  /** It joins its layer's pose, instead of being drawn over it. */
  blend?: boolean | undefined;
}

/** A matrix, or its numbers as [a, b, c, d, tx, ty]. */
export type MatrixLike = Readonly<Matrix> | readonly [number, number, number, number, number, number];

/** Overrides of a state for all of its tracks, live or future. `null` clears one. */
export interface StateOverrides {
  layer?: string | undefined;
  speed?: number | null | undefined;
  wrap?: "loop" | "once" | null | undefined;
}

export interface Track {
  /** Counts from 1 in each animator, and is never reused. */
  id: number;
  state: string;
  role: "current" | "fading" | "spawned";
  clipTime: number;
  /** The playhead as a fraction of the state's length. */
  progress: number;
  /** The length of its state, in milliseconds. */
  length: number;
  /** Its own weight, before the layer's is applied. */
  weight: number;
  finished: boolean;
}

export interface Layer {
  name: string;
  weight: number;
  /** 1 minus the weights of the current and fading tracks. It belongs to the held pose, or to no picture at all. */
  rest: number;
  fading: boolean;
  speed: number;
  /** How many states `queue()` has waiting. */
  queued: number;
  /** By rising id. */
  tracks: Track[];
}

export interface AnimatorEvent {
  type: "event" | "enter" | "exit" | "finish" | "loop" | "cycle" | "overflow";
  /** On the animator's clock. */
  time: number;
  layer: string | null;
  /** The track's id, or 0. */
  track: number;
  state: string | null;
  /** This, `data` and `part` are null unless the type is "event": an event of the state, or an `event_` label. */
  name: string | null;
  data: string | null;
  part: string | null;
  /** What the track was at `time`. Test these, and not the current track, which may have changed since. */
  role: Track["role"];
  weight: number;
  /** Only if the event starts or stops one of the movie's sounds. */
  sound?: SoundCue;
}

/** C reads a weight of 0 as the default, and this as 0. */
const ZERO = 1e-300;

/** It checks the numbers here, so that a spawn with a faulty transform adds no track. */
function toMatrix(like: MatrixLike): Matrix {
  const [a, b, c, d, tx, ty] = "tx" in like ? [like.a, like.b, like.c, like.d, like.tx, like.ty] : like;
  const matrix = { a, b, c, d, tx, ty };
  if (Object.values(matrix).every((value) => Number.isFinite(Math.fround(value)))) return matrix;
  throw new ReelError("bad_value", "a transform must be six finite numbers");
}

function create(source: Movie | Controller, options: CharacterOptions): number {
  const from = source instanceof Controller ? { controller: source.pointer } : { movie: source.pointer };
  return c.reel_animator_create({ ...options, ...from });
}

/**
 * A layered state machine that cross-fades any state to any state, itself included. A refused call throws and changes
 * nothing.
 */
export class Animator extends Character {
  #smooth: boolean;

  /** A movie alone gives one layer, with a looping state for each animation. The first update starts the first. */
  constructor(source: Movie | Controller, options?: CharacterOptions);
  /** @internal Wraps an animator that a stage owns. */
  constructor(source: Movie, options: CharacterOptions, lent: number);
  constructor(source: Movie | Controller, options: CharacterOptions = {}, lent = 0) {
    super(lent || create(source, options), source instanceof Controller ? source.movie : source, {
      destroy: lent ? () => {} : c.reel_animator_destroy,
      setTransform: c.reel_animator_set_transform,
      setAlpha: c.reel_animator_set_alpha,
      setOverrides: c.reel_animator_set_overrides,
      bounds: c.reel_animator_bounds,
      pose: c.reel_animator_pose,
      hit: c.reel_animator_hit,
    });
    this.borrow(source);
    this.#smooth = options.smooth ?? false;
  }

  update(ms: number): void {
    c.reel_animator_update(this.pointer, ms);
  }

  draw(list: DrawList): void {
    list.borrow(this.movie);
    requireMemory(c.reel_animator_draw(this.pointer, list.pointer));
  }

  /** Switches at once. Returns the new track's id. */
  play(state: string, options: TrackOptions = {}): number {
    return this.crossFade(state, 0, options);
  }

  /** It is never ignored: to the state that is playing, it is a smooth restart. Returns the new track's id. */
  crossFade(state: string, ms: number, options: FadeOptions = {}): number {
    return c.reel_animator_switch(this.pointer, { ...options, state, duration: ms });
  }

  /**
   * Cross-fades when the layer's current track finishes or comes to the end of a loop. Several may wait in turn. A
   * play, a cross-fade, a stop or an any-state transition on the layer drops them.
   */
  queue(state: string, ms = 0, options: FadeOptions = {}): void {
    c.reel_animator_queue(this.pointer, { ...options, state, duration: ms });
  }

  /**
   * Shows what playing a track for `ms` would, however many loops that is. The events on the way are skipped. `what`
   * is a track's id, or a layer's name for its current track. Default: the first layer.
   */
  seek(ms: number, what?: number | string): void {
    c.reel_animator_seek(this.pointer, this.#track(what), ms);
  }

  /** The time that `seek()` would go to, to stay where the track is. 0 if there is no such track. */
  trackTime(what?: number | string): number {
    return c.reel_animator_track_time(this.pointer, this.#track(what));
  }

  /** Adds a track outside the state machine, which ends when it finishes or is stopped. Returns its id. */
  spawn(state: string, { weight = 1, transform, blend = false, ...options }: SpawnOptions = {}): number {
    const matrix = transform && toMatrix(transform);
    const track = c.reel_animator_spawn(this.pointer, { ...options, state, weight: weight === 0 ? ZERO : weight });
    c.reel_animator_set_track_blend(this.pointer, track, blend);
    if (matrix) this.setTrackTransform(track, matrix);
    return track;
  }

  /** Moves a spawned track inside the character. */
  setTrackTransform(track: number, transform: MatrixLike): void {
    c.reel_animator_set_track_transform(this.pointer, track, toMatrix(transform));
  }

  /** Fades out a track, by its id, or a layer, by its name. Default: the first layer. */
  stop(what?: number | string, ms = 0): void {
    if (typeof what === "number") c.reel_animator_stop_track(this.pointer, what, ms);
    else c.reel_animator_stop_layer(this.pointer, what ?? null, ms);
  }

  /**
   * Plays keyframes on the whole character, over what its layers give: a `Keyframes`, a built-in's name such as
   * "shake", or an animation's JSON value. Results stay, and parallel ones add up.
   */
  animate(animation: Keyframes | string | object, options: StartOptions = {}): void {
    if (animation instanceof Keyframes) {
      c.reel_animator_animate(this.pointer, animation.pointer, options);
      return;
    }
    const keyframes = typeof animation === "string" ? Keyframes.builtIn(animation) : Keyframes.parse(animation);
    try {
      this.animate(keyframes, options);
    } finally {
      keyframes.destroy();
    }
  }

  /** Whether something that `animate()` started had not finished at the last update. */
  get animating(): boolean {
    return !c.reel_tween_is_idle(c.reel_animator_tween(this.pointer));
  }

  /** Cuts the animations that `animate()` started to their ends. */
  skipAnimations({ keptToo = false } = {}): void {
    c.reel_animator_skip_animations(this.pointer, keptToo);
  }

  /** Drops the animations that `animate()` started, and undoes their results. */
  clearAnimations(): void {
    c.reel_animator_clear_animations(this.pointer);
  }

  /** Its whole state, but for the overrides and the options that it was made with. C reads the same bytes. */
  save(): Uint8Array {
    return readSaved((out, capacity) => c.reel_animator_save(this.pointer, out, capacity));
  }

  /** Makes it the animator that was saved. States are found by name, so the movie may have been reloaded. */
  restore(saved: Uint8Array | ArrayBuffer): void {
    heap.scoped(() => c.reel_animator_restore(this.pointer, heap.copy(new Uint8Array(saved))));
    this.transform = c.reel_animator_transform(this.pointer);
    this.alpha = c.reel_animator_alpha(this.pointer);
  }

  /** Sets a number or bool parameter. */
  set(name: string, value: number | boolean): void {
    if (typeof value === "boolean") c.reel_animator_set_bool(this.pointer, name, value);
    else c.reel_animator_set_number(this.pointer, name, value);
  }

  /** A parameter's value. Bools and triggers are 0 or 1. */
  get(name: string): number {
    const controller = c.reel_animator_controller(this.pointer);
    return c.reel_animator_parameter(this.pointer, c.reel_controller_find_parameter(controller, name));
  }

  /** It stays set until a transition that tests it is taken. */
  trigger(name: string): void {
    c.reel_animator_trigger(this.pointer, name);
  }

  resetTrigger(name: string): void {
    c.reel_animator_reset_trigger(this.pointer, name);
  }

  /** As in `setState("hit", { wrap: "once" })`. */
  setState(state: string, { layer, speed, wrap }: StateOverrides): void {
    const handle = c.reel_animator_handle(this.pointer, layer ?? null, state);
    if (speed === null) c.reel_handle_clear_speed(handle);
    else if (speed !== undefined) c.reel_handle_set_speed(handle, speed);
    if (wrap !== undefined) c.reel_handle_set_wrap(handle, wrap ?? "default");
  }

  setLayerWeight(layer: string, weight: number): void {
    c.reel_animator_set_layer_weight(this.pointer, layer, weight);
  }

  /** Sets the speed of one layer's tracks and fades. 0 is a hit-stop: the other layers run on. */
  setLayerSpeed(layer: string, speed: number): void {
    c.reel_animator_set_layer_speed(this.pointer, layer, speed);
  }

  /** Sets the speed of one track's playhead, but not of its fade. */
  setTrackSpeed(track: number, speed: number): void {
    c.reel_animator_set_track_speed(this.pointer, track, speed);
  }

  /** The world matrix of an instance as it is drawn, through fades and layers, or null if no track shows it. */
  attachment(path: string): Matrix | null {
    const part = c.reel_movie_find_part(this.movie.pointer, path);
    return heap.readFilled("reel_matrix", (matrix) => c.reel_animator_find_part(this.pointer, part, matrix));
  }

  /** The speed of every track, and of fades. It may be 0 or negative. */
  get speed(): number {
    return c.reel_animator_speed(this.pointer);
  }

  set speed(speed: number) {
    c.reel_animator_set_speed(this.pointer, speed);
  }

  /** Tints the whole character, as for a hit flash: `{ add: [1, 1, 1, 0] }`. `{}` is no tint. */
  get color(): ColorTransform {
    return c.reel_animator_color(this.pointer) as unknown as ColorTransform;
  }

  set color(color: ColorTransform) {
    c.reel_animator_set_color(this.pointer, fullColor(color));
  }

  /** A palette swap of the whole character: four rows of five, whose fifth is an offset in 0..255. */
  get colorMatrix(): readonly number[] | null {
    const matrix = c.reel_animator_color_matrix(this.pointer);
    return matrix ? [...new Float32Array(heap.bytes.buffer, matrix, COLOR_MATRIX_SIZE)] : null;
  }

  set colorMatrix(matrix: readonly number[] | null) {
    withColorMatrix(matrix, (floats) => c.reel_animator_set_color_matrix(this.pointer, floats));
  }

  get smooth(): boolean {
    return this.#smooth;
  }

  set smooth(smooth: boolean) {
    c.reel_animator_set_smooth(this.pointer, smooth);
    this.#smooth = smooth;
  }

  /** The milliseconds of all its updates so far. */
  get time(): number {
    return c.reel_animator_time(this.pointer);
  }

  /** What the last update and the calls before it queued, in order. */
  get events(): AnimatorEvent[] {
    const { items, count } = c.reel_animator_events(this.pointer);
    const events: AnimatorEvent[] = heap.readArray("reel_animator_event", items, count);
    return addCues(events, this.sounds, (at, cue) =>
      c.reel_web_animator_cue(this.movie.pointer, this.pointer, at, cue),
    );
  }

  /** A snapshot of the layers, bottom first, with their live tracks and weights. */
  get layers(): Layer[] {
    const animator = this.pointer;
    return times(c.reel_controller_layer_count(c.reel_animator_controller(animator)), (layer) => {
      const { name, weight, rest, fading, trackCount } = c.reel_animator_layer(animator, layer);
      const tracks = times(trackCount, (index) => c.reel_animator_track(animator, layer, index) as Track);
      const speed = c.reel_animator_layer_speed(animator, layer);
      const queued = c.reel_animator_queued_count(animator, layer);
      return { name: name ?? "", weight, rest, fading, speed, queued, tracks };
    });
  }

  /** What the keyframe clips and `animate()` add up to. Drawing applies it to the whole movie. */
  get values(): Transform {
    return heap.scoped(() => {
      const values = heap.temporary(sizeOf("reel_transform"));
      c.reel_animator_values(this.pointer, values);
      return readTransform(values);
    });
  }

  #track(what: number | string | undefined): number {
    if (typeof what === "number") return what;
    const layer = what === undefined ? 0 : c.reel_controller_find_layer(c.reel_animator_controller(this.pointer), what);
    return c.reel_animator_layer(this.pointer, layer).current.id;
  }
}
