// The Tween, which plays keyframe animations on one object of yours.
import {
  type Ease,
  easeIndex,
  type Keyframes,
  namedChannels,
  type PartialTransform,
  readTransform,
  type Transform,
  toValues,
} from "./keyframes.js";
import { c, heap } from "./native.js";
import { Resource } from "./resource.js";

export interface StartOptions {
  /** Play it on top of the running animations. Default: those are cut to their ends first. */
  parallel?: boolean | undefined;
  /** Let it run on through a `skip()`. */
  keep?: boolean | undefined;
  /** Start from the default transform, not from the object's state. */
  fromDefault?: boolean | undefined;
  /**
   * Also take the channels that it does not name to their defaults. Only for `to()`, or version 1 with `fromDefault`.
   */
  reset?: boolean | undefined;
  /** A whole number of yours, which comes back when the animation finishes. */
  tag?: number | undefined;
}

export interface GoalOptions extends StartOptions {
  /** Default: 500. */
  duration?: number | undefined;
  /** Default: "easeInOut". */
  ease?: Ease | undefined;
}

export interface Finished {
  tag: number;
  time: number;
  /** Whether a skip or a later animation ended it early. */
  cut: boolean;
}

/** @internal */
export function toGoal(transform: PartialTransform, { duration = 500, ease }: GoalOptions) {
  const channels = namedChannels(transform).reduce((bits, [channel]) => bits + 2 ** channel, 0);
  return { channels, transform: toValues(transform), duration, ease: easeIndex(ease) };
}

/** @internal For the C functions that write saved state as snprintf does. */
export function readSaved(write: (out: number, capacity: number) => number): Uint8Array {
  return heap.scoped(() => {
    const size = write(0, 0);
    const out = heap.temporary(size);
    write(out, size);
    return heap.bytes.slice(out, out + size);
  });
}

/** The state of one object of your own, and the keyframe animations that are stacked on it. */
export class Tween extends Resource {
  constructor(transform: PartialTransform = {}) {
    super(c.reel_tween_create({ transform: toValues(transform) }), c.reel_tween_destroy);
  }

  play(keyframes: Keyframes, options: StartOptions = {}): void {
    c.reel_tween_play(this.pointer, this.borrow(keyframes), options);
  }

  /** Eases from the present state to absolute values, as a script's setTransform does. */
  to(transform: PartialTransform, options: GoalOptions = {}): void {
    c.reel_tween_to(this.pointer, toGoal(transform, options), options);
  }

  /** Sets values at once. Running animations go on from these as their base. */
  set(transform: PartialTransform): void {
    for (const [channel, value] of namedChannels(transform)) c.reel_tween_set(this.pointer, channel, value);
  }

  /** Cuts the animations to their ends. */
  skip({ keptToo = false } = {}): void {
    c.reel_tween_skip(this.pointer, keptToo);
  }

  /** Advances by `ms`. What was started, set or skipped shows after the next update, even one of 0. */
  update(ms: number): void {
    c.reel_tween_update(this.pointer, ms);
    if (this.idle) this.giveAllBack();
  }

  /** Its whole state, with the keyframes that it is playing. */
  save(): Uint8Array {
    return readSaved((out, capacity) => c.reel_tween_save(this.pointer, out, capacity));
  }

  restore(saved: Uint8Array | ArrayBuffer): void {
    heap.scoped(() => c.reel_tween_restore(this.pointer, heap.copy(new Uint8Array(saved))));
    this.giveAllBack();
  }

  /** The object's state after the last update. */
  get transform(): Transform {
    return readTransform(c.reel_tween_transform(this.pointer));
  }

  /** Whether every animation has been reported finished. */
  get idle(): boolean {
    return c.reel_tween_is_idle(this.pointer);
  }

  /** The animations that finished in the last update, oldest first. */
  get finished(): Finished[] {
    return heap.readCounted("reel_finished", (count) => c.reel_tween_finished(this.pointer, count));
  }
}
