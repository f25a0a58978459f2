// The session that plays one keyframe animation.

import type { DrawList, EnterOptions, Keyframes, Overrides, Stage, Transform } from "../../../src/api.js";
import { seconds } from "../format.js";
import { continuousTimeline, type Marker, type Session, stageMatte, type Timeline } from "./session.js";

const FRAME_MS = 20;
/** The end state is held for a while, so that it can be seen before the loop. Some animations are nothing else. */
const REST_MS = 600;
const SHORTEST_MS = 1500;

export type Actor = EnterOptions & { overrides?: Overrides };

function keyMarkers(keyframes: Keyframes): Marker[] {
  const keys: { time: number }[] = JSON.parse(keyframes.normalize({ upgrade: true })).keyframes;
  return keys.map(({ time }) => ({ time, name: seconds(time), kind: "label" }));
}

/** One keyframe animation on a visual novel's stage, where it has the size and the effects that a scene gives it. */
export class KeyframeSession implements Session {
  readonly bounds = reel.Stage.bounds;
  readonly scenery = stageMatte();
  caption = "";
  timeline: Timeline | null = null;

  #stage: Stage = new reel.Stage();
  #cast: readonly Actor[] = [];
  #keyframes: Keyframes | undefined;
  #subject: number | string = "stage-main";

  /** Starts again. The last of the cast is animated. It takes over the keyframes, and keeps its own if given none. */
  play(cast: readonly Actor[], keyframes = this.#keyframes): void {
    if (keyframes !== this.#keyframes) this.#keyframes?.destroy();
    this.#cast = cast;
    this.#keyframes = keyframes;
    if (keyframes) {
      const length = Math.max(keyframes.length + REST_MS, SHORTEST_MS);
      this.timeline = continuousTimeline(length, FRAME_MS, keyMarkers(keyframes));
    }
    this.#restart();
  }

  /** Drops the keyframes. The next `play()` without any shows the cast at rest. */
  clear(): void {
    this.#keyframes?.destroy();
    this.#keyframes = undefined;
    this.timeline = null;
  }

  /** The channels that the animation changes. */
  get channels(): string[] {
    return this.#keyframes?.channels ?? [];
  }

  get transform(): Transform | undefined {
    return this.#stage.find(this.#subject)?.transform;
  }

  get time(): number {
    return this.#stage.time;
  }

  set time(ms: number) {
    if (ms < this.time) this.#restart();
    this.update(ms - this.time);
  }

  get ended(): boolean {
    return this.#left <= 1e-6;
  }

  setSmooth(smooth: boolean): void {
    this.#stage.smooth = smooth;
  }

  update(ms: number): void {
    this.#stage.update(Math.max(Math.min(ms, this.#left), 0));
  }

  draw(list: DrawList): void {
    this.#stage.draw(list);
  }

  get #left(): number {
    return (this.timeline?.length ?? 0) - this.time;
  }

  #restart(): void {
    const { smooth } = this.#stage;
    this.#stage.destroy();
    this.#stage = new reel.Stage();
    this.#stage.smooth = smooth;
    for (const { overrides, ...entrance } of this.#cast) {
      this.#subject = this.#stage.enter(entrance);
      const animator = this.#stage.animator(this.#subject);
      if (animator && overrides) animator.overrides = overrides;
    }
    this.#stage.update(0);
    if (this.#keyframes) this.#stage.play(this.#subject, this.#keyframes);
    this.#stage.update(0);
  }
}
