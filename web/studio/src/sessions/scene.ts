// The session that plays a WebGAL scene.

import type { DrawList, Scene, Stage } from "../../../src/api.js";
import { continuousTimeline, type Session, stageMatte, type Timeline } from "./session.js";

const FRAME_MS = 1000 / 30;
/** A scene in which nothing moves may still have a movie in it to watch. */
const SHORTEST_MS = 2000;

/** A line of the script that is not blank. */
export interface Line {
  number: number;
  text: string;
  isComment: boolean;
  /** When its statement runs. */
  time: number;
}

export class SceneSession implements Session {
  readonly bounds = reel.Stage.bounds;
  readonly scenery = stageMatte();
  readonly caption = "";
  readonly lines: readonly Line[];
  readonly stage: Stage;
  readonly timeline: Timeline;
  readonly #scene: Scene;

  constructor(scene: Scene, script: string) {
    this.#scene = scene;
    this.stage = new reel.Stage(scene);
    this.stage.update(0);
    this.lines = script.split("\n").flatMap((written, index) => {
      const [number, text] = [index + 1, written.trimEnd()];
      return text ? { number, text, isComment: /^\s*;/.test(text), time: scene.lineTime(number) } : [];
    });
    const times = new Set(this.lines.flatMap(({ isComment, time }) => (isComment ? [] : time)));
    const markers = [...times].map((time) => ({ time, name: `line ${scene.lineAt(time)}`, kind: "tick" as const }));
    this.timeline = continuousTimeline(Math.ceil(scene.length) || SHORTEST_MS, FRAME_MS, markers);
  }

  get time(): number {
    return this.stage.time;
  }

  set time(ms: number) {
    this.stage.time = Math.min(ms, this.timeline.length);
  }

  /** When the statements that ran last began. */
  get stepTime(): number {
    return this.#scene.lineTime(this.#scene.lineAt(this.time));
  }

  get ended(): boolean {
    return this.time >= this.timeline.length - 1e-6;
  }

  setSmooth(smooth: boolean): void {
    this.stage.smooth = smooth;
  }

  update(ms: number): void {
    this.stage.update(Math.max(Math.min(ms, this.timeline.length - this.time), 0));
  }

  draw(list: DrawList): void {
    this.stage.draw(list);
  }
}
