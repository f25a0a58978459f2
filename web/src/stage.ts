// The Stage, on which backgrounds and figures enter, move and leave.
import type { Animator } from "./animator.js";
import type { DrawList, Playable } from "./draw-list.js";
import { ReelError } from "./error.js";
import { Figure } from "./figure.js";
import { hooks } from "./files.js";
import type { Blend, Rect } from "./geometry.js";
import { type Keyframes, namedChannels, type PartialTransform, readTransform, type Transform } from "./keyframes.js";
import { Movie } from "./movie.js";
import { c, heap, requireMemory, times, withHost } from "./native.js";
import { Resource } from "./resource.js";
import type { Picture, Scene } from "./scene.js";
import { type Finished, type GoalOptions, type StartOptions, toGoal } from "./tween.js";

/** An object of a stage: its id, such as "stage-main", or its handle, which never means another object. */
export type Target = string | number;

export interface EnterOptions {
  id?: string | undefined;
  picture?: Picture | undefined;
  /** A figure is fitted inside the stage, and a background covers it. Default: "center". */
  place?: "center" | "left" | "right" | "left13" | "right13" | "left14" | "right14" | "background" | undefined;
  /** Higher is in front; among equals, the newer. */
  zIndex?: number | undefined;
  blend?: Blend | undefined;
  /** A movie's animation to begin with. Default: its first. */
  motion?: string | undefined;
  /** Default: it fades in over `enterMs`, which is 0. */
  entrance?: Keyframes | undefined;
  enterMs?: number | undefined;
  tag?: number | undefined;
}

export interface LeaveOptions {
  /** Default: it fades out over `exitMs`, which is 0. */
  exit?: Keyframes | undefined;
  exitMs?: number | undefined;
  tag?: number | undefined;
}

export interface StageObject {
  handle: number;
  id: string;
  /** As of the last update. */
  transform: Transform;
  /** Where its animations will leave it. */
  settled: Transform;
  leaving: boolean;
  /** Whether all its animations have finished. */
  idle: boolean;
}

/** An animation, an entrance or an exit that has finished. The tag of a scene's statement is its line. */
export interface StageEvent extends Finished {
  /** The object's handle. */
  object: number;
  /** Whether the animation was its exit, so that the object is gone. */
  gone: boolean;
}

/** The resources that one object of the stage keeps alive, and how many of its animations are running. */
interface Uses {
  picture: Picture | undefined;
  keyframes: Set<Keyframes>;
  running: number;
}

const BOUNDS: Rect = { x: 0, y: 0, width: 2560, height: 1440 };

const toPicture = (picture: Picture | undefined, smooth: boolean) =>
  picture instanceof Movie ? { movie: picture.pointer, smooth } : { texture: picture?.pointer };

/** The stage of a visual novel: backgrounds and figures that enter, move and leave, by a scene or by your calls. */
export class Stage extends Resource implements Playable {
  // With a static field, esbuild would rewrite every private member of the class as a WeakMap.
  /** The stage's rectangle in the world. */
  static get bounds(): Readonly<Rect> {
    return BOUNDS;
  }

  readonly scene: Scene | undefined;
  /** What finished in the last update, seek or skip, in order of time. */
  events: readonly StageEvent[] = [];
  /** One for each motion that a scene asks for and its movies lack. */
  readonly warnings: ReelError[] = [];
  readonly #uses = new Map<number, Uses>();
  readonly #figures = new Map<number, Figure>();
  readonly #warned = new Set<string>();
  #borrowed = new Set<Resource>();
  #smooth = false;

  /** A scene's first statements run in the first update. */
  constructor(scene?: Scene) {
    super(c.reel_stage_create({ ...hooks(), scene: scene?.pointer }), c.reel_stage_destroy);
    this.scene = scene;
    this.borrow(scene);
  }

  /** Advances by `ms`. What your calls do shows after the next update, even one of 0. */
  update(ms: number): void {
    this.#advance(() => c.reel_stage_update(this.pointer, ms));
  }

  /** What a reader's click does: a scene moves to the end of its present statements, and animations are cut. */
  skip(): void {
    this.#advance(() => c.reel_stage_skip(this.pointer));
  }

  /** Setting it seeks. Going back replays the scene, and so forgets your calls; without a scene it is refused. */
  get time(): number {
    return c.reel_stage_time(this.pointer);
  }

  set time(ms: number) {
    const goesBack = ms < this.time;
    this.#advance(() => c.reel_stage_seek(this.pointer, ms));
    if (!goesBack) return;
    this.#releaseFigures();
    this.#uses.clear();
    this.#releaseUnused();
  }

  /** Whether movies interpolate between frames instead of stepping as Flash does: those on stage, and those to come. */
  get smooth(): boolean {
    return this.#smooth;
  }

  set smooth(smooth: boolean) {
    this.#smooth = smooth;
    for (const { handle } of this.objects) {
      const animator = this.animator(handle);
      if (animator) animator.smooth = smooth;
    }
  }

  draw(list: DrawList): void {
    list.borrow(this.scene);
    for (const { picture } of this.#uses.values()) list.borrow(picture);
    requireMemory(c.reel_stage_draw(this.pointer, list.pointer));
  }

  /** Adds an object and starts its entrance. Returns its handle. */
  enter({ picture, entrance, ...rest }: EnterOptions): number {
    const desc = { ...rest, picture: toPicture(picture, this.#smooth), entrance: entrance?.pointer };
    const object = c.reel_stage_enter(this.pointer, desc);
    this.#started(object, entrance, picture);
    return object;
  }

  /** Stops the object's animations where they are and starts its exit, after which it is gone. */
  leave(target: Target, { exit, ...rest }: LeaveOptions = {}): void {
    const object = this.#handle(target);
    c.reel_stage_leave(this.pointer, object, { ...rest, exit: exit?.pointer });
    this.#started(object, exit);
  }

  play(target: Target, keyframes: Keyframes, options: StartOptions = {}): void {
    const object = this.#handle(target);
    c.reel_stage_play(this.pointer, object, keyframes.pointer, options);
    this.#started(object, keyframes);
  }

  /** Eases from the present state to absolute values, as a script's setTransform does. */
  to(target: Target, transform: PartialTransform, options: GoalOptions = {}): void {
    const object = this.#handle(target);
    c.reel_stage_to(this.pointer, object, toGoal(transform, options), options);
    this.#started(object, undefined);
  }

  /** Sets values at once. Running animations go on from these as their base. */
  set(target: Target, transform: PartialTransform): void {
    const object = this.#handle(target);
    for (const [channel, value] of namedChannels(transform)) c.reel_stage_set(this.pointer, object, channel, value);
  }

  /** Cuts one object's animations to their ends, also those that were started with `keep`. */
  finish(target: Target): void {
    c.reel_stage_finish(this.pointer, this.#handle(target));
  }

  /** Cross-fades a movie figure to the start of one of its animations, even the one that is playing. */
  setMotion(target: Target, motion: string, fadeMs = 0): void {
    c.reel_stage_set_motion(this.pointer, this.#handle(target), motion, fadeMs);
  }

  /**
   * What plays a movie figure, for its skins, parts, events and speed; null for any other object. The stage updates,
   * places and draws it.
   */
  animator(target: Target): Animator | null {
    const object = this.#handle(target);
    const { movie: pointer, smooth } = c.reel_stage_object(this.pointer, object).picture;
    const pictures = [this.#uses.get(object)?.picture, ...(this.scene?.pictures ?? [])];
    const movie = pictures.find((picture) => picture?.pointer === pointer);
    if (!(movie instanceof Movie)) return null;
    const figure =
      this.#figures.get(object) ?? new Figure(movie, smooth, () => c.reel_stage_animator(this.pointer, object));
    this.#figures.set(object, figure);
    return figure;
  }

  setOrder(target: Target, zIndex: number, blend: Blend = "normal"): void {
    c.reel_stage_set_order(this.pointer, this.#handle(target), zIndex, blend);
  }

  /** Oldest first, so "stage-main", whose transform applies to the whole picture, leads. */
  get objects(): StageObject[] {
    return times(c.reel_stage_object_count(this.pointer), (index) => {
      return this.find(c.reel_stage_object_at(this.pointer, index).object) as StageObject;
    });
  }

  /** Of several objects with one id, it finds the newest that is not leaving. */
  find(target: Target): StageObject | null {
    const handle = typeof target === "string" ? c.reel_stage_find(this.pointer, target) : target;
    const { object, id, transform, settled, leaving, idle } = c.reel_stage_object(this.pointer, handle);
    if (!object) return null;
    return {
      handle,
      id: id ?? "",
      transform: readTransform(transform),
      settled: readTransform(settled),
      leaving,
      idle,
    };
  }

  override destroy(): void {
    super.destroy();
    this.#releaseFigures();
  }

  #releaseFigures(objects: Iterable<number> = this.#figures.keys()): void {
    for (const object of objects) {
      this.#figures.get(object)?.release();
      this.#figures.delete(object);
    }
  }

  #handle(target: Target): number {
    const handle = typeof target === "string" ? c.reel_stage_find(this.pointer, target) : target;
    if (!handle) throw new ReelError("unknown_target", `the stage has no object "${target}"`);
    return handle;
  }

  #advance(step: () => void): void {
    const picture = (index: number) => toPicture(this.scene?.pictures[index], this.#smooth);
    const warn = (warning: ReelError) => {
      if (!this.#warned.has(warning.message)) this.warnings.push(warning);
      this.#warned.add(warning.message);
    };
    withHost({ picture, warn }, step);
    this.events = heap.readCounted("reel_stage_event", (count) => c.reel_stage_events(this.pointer, count));
    for (const { object, gone } of this.events) {
      const uses = this.#uses.get(object);
      if (gone) this.#releaseFigures([object]);
      if (gone) this.#uses.delete(object);
      // A scene starts animations that are not counted here, so its objects keep their keyframes.
      else if (uses && !this.scene && --uses.running === 0) uses.keyframes.clear();
    }
    if (this.events.length > 0) this.#releaseUnused();
  }

  #started(object: number, keyframes: Keyframes | undefined, picture?: Picture): void {
    const uses = this.#uses.get(object) ?? { picture, keyframes: new Set(), running: 0 };
    this.#uses.set(object, uses);
    uses.running++;
    if (keyframes) uses.keyframes.add(keyframes);
    for (const resource of [picture, keyframes]) {
      if (resource && this.borrow(resource)) this.#borrowed.add(resource);
    }
  }

  /** Lets go of the pictures and keyframes that no object uses any more. */
  #releaseUnused(): void {
    const used = [...this.#uses.values()].flatMap(({ picture, keyframes }) => [picture ?? [], ...keyframes].flat());
    const before = this.#borrowed;
    this.#borrowed = new Set(used);
    for (const resource of before) if (!this.#borrowed.has(resource)) this.giveBack(resource);
  }
}
