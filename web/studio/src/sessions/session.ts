// A session is whatever the studio is playing. This is the interface that every kind has.

import type { Playable, Rect, SoundPlayer } from "../../../src/api.js";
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
  /** Why there is nothing to see, if so. */
  readonly notice?: string;
  /** Around what it shows. It is the same object for as long as it is the same rectangle. */
  readonly bounds: Rect;
  /** Likewise. What to fit into the viewport, if not the bounds. */
  readonly framing?: Rect;
  /** Likewise. Null for a still picture. */
  readonly timeline: Timeline | null;
  /** Drawn over the picture, in the world. */
  readonly scenery?: SVGElement;
  /** Within the present loop. Setting it seeks, and below 0 goes into the loop before. */
  time: number;
  /** How many loops it has finished, if one can differ from the next. */
  readonly loops?: number | undefined;
  readonly sounds?: SoundPlayer | undefined;
  /** Whether it has come to its end, from where the transport may start it again. */
  readonly ended: boolean;
  /** Where that is more than setting `time` to 0. */
  restart?(): void;
  /** As setting an earlier `time`, but it takes a cross-fade back too instead of ending it. */
  rewind?(ms: number): void;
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
