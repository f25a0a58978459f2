import type { Playable, Rect } from "../../../src/api.js";
import { svg } from "../dom.js";

export interface Marker {
  time: number;
  name: string;
  /** A tick shows its name only as a tooltip. */
  kind: "label" | "event" | "tick";
}

export interface Timeline {
  length: number;
  frameMs: number;
  lastFrame: number;
  /** In order of time. */
  markers: readonly Marker[];
}

/** What the viewport shows and the transport drives. */
export interface Session extends Playable {
  readonly caption: string;
  /** What to fit into the viewport. It is the same object for as long as it is the same rectangle. */
  readonly bounds: Rect;
  /** Likewise. Null for a still picture. */
  readonly timeline: Timeline | null;
  /** Drawn over the picture, in the world. */
  readonly scenery?: SVGElement;
  /** Setting it seeks. */
  time: number;
  /** Whether it has come to its end, from where the transport may start it again. */
  readonly ended: boolean;
  setSmooth?(smooth: boolean): void;
  /** For one that loops by itself instead of ending. */
  setLooping?(looping: boolean): void;
}

/** The timeline of something that has no frames of its own, and whose very end can be shown. */
export function continuousTimeline(length: number, frameMs: number, markers: Marker[]): Timeline {
  return { length, frameMs, lastFrame: Math.ceil(length / frameMs - 1e-6), markers };
}

/** Dims what lies outside a visual novel's stage. */
export function stageMatte(): SVGElement {
  const { width, height } = reel.Stage.bounds;
  const far = 1e5;
  return svg("path", { class: "matte", d: `M${-far} ${-far}H${far}V${far}H${-far}Z M0 0V${height}H${width}V0Z` });
}
