// The session that plays a WebGAL scene.

import type { DrawList, Scene, Stage } from "../../../src/api.js";
import { continuousTimeline, type Session, stageMatte, type Timeline } from "./session.js";

const FRAME_MS = 1000 / 30;
/** A scene in which nothing moves may still have a movie in it to watch. */
const SHORTEST_MS = 2000;

/** A moment at which the script moves on, and the last line that it runs then. */
export interface Step {
  time: number;
  line: number;
}

/** The scene only tells the line at a time, so this bisects, down to a millisecond. */
function findSteps(scene: Scene, from: number, to: number): Step[] {
  const line = scene.lineAt(to);
  if (scene.lineAt(from) === line) return [];
  const middle = Math.floor((from + to) / 2);
  if (middle <= from || middle >= to) return [{ time: to, line }];
  return [...findSteps(scene, from, middle), ...findSteps(scene, middle, to)];
}

export class SceneSession implements Session {
  readonly bounds = reel.Stage.bounds;
  readonly scenery = stageMatte();
  readonly caption = "";
  readonly steps: readonly Step[];
  readonly stage: Stage;
  readonly timeline: Timeline;

  constructor(scene: Scene) {
    this.stage = new reel.Stage(scene);
    this.stage.update(0);
    this.steps = [{ time: 0, line: scene.lineAt(0) }, ...findSteps(scene, 0, Math.ceil(scene.length))];
    const markers = this.steps.map(({ time, line }) => ({ time, name: `line ${line}`, kind: "tick" as const }));
    this.timeline = continuousTimeline(Math.ceil(scene.length) || SHORTEST_MS, FRAME_MS, markers);
  }

  get time(): number {
    return this.stage.time;
  }

  set time(ms: number) {
    this.stage.time = Math.min(ms, this.timeline.length);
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
