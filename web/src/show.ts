// What <reel-player> needs of the thing that it plays.
import type { Playable } from "./draw-list.js";
import type { Files } from "./files.js";
import type { Rect } from "./geometry.js";
import type { Movie } from "./movie.js";
import type { Overrides } from "./overrides.js";
import type { Sound } from "./sound.js";
import type { SoundPlayer } from "./sound-player.js";

/** The `detail` of the element's `reel-event`, `reel-loop` and `reel-finish`. */
export interface ShowEvent {
  type: "event" | "loop" | "finish";
  /** The animation, or the controller's state. Null for a scene. */
  state: string | null;
  /** These three are an "event"'s: an `event_` label of the movie, or an event of the controller. */
  name: string | null;
  data: string | null;
  part: string | null;
}

/** @internal The element's attributes. */
export interface Settings {
  controller: string | null;
  animation: string | null;
  skins: string[];
  once: boolean;
  smooth: boolean;
  speed: number;
  fadeMs: number;
  view: string | null;
}

/** @internal */
export interface Show extends Playable {
  /** What the element's properties of these names give. */
  readonly player?: unknown;
  readonly animator?: unknown;
  readonly stage?: unknown;
  /** Of all its movies. */
  readonly sounds: readonly Sound[];
  /** Since the last call. */
  takeEvents(): ShowEvent[];
  /** Makes it obey an attribute. Throws if that names what the movie lacks. */
  follow(attribute: string, settings: Settings): void;
  /** The rectangle to show, or undefined to keep the last. */
  world(settings: Settings): Rect | undefined;
  destroy(): void;
}

/** @internal */
export type ShowLoader = (source: string | Files, settings: Settings, speaker: SoundPlayer) => Promise<Show>;

/** @internal */
export const isScene = (source: string | Files): source is string =>
  typeof source === "string" && /\.txt([?#]|$)/i.test(source);

/** @internal */
export function wearSkins(overrides: Overrides, skins: string[]): void {
  overrides.clear();
  for (const skin of skins) {
    const [, slot, name = skin] = skin.match(/^(.+?)=(.+)$/) ?? [];
    overrides.skin(name, slot);
  }
}

/** @internal Gives the rectangle to show an animation in, and measures each only once. */
export function framer(movie: Movie): (view: string | null, animation: string | undefined) => Rect {
  const known = new Map<string | undefined, Rect>();
  return (view, animation) => {
    if (view === "stage") return movie.stage;
    const key = view === "all" ? undefined : animation;
    const bounds = known.get(key) ?? movie.bounds(key);
    known.set(key, bounds);
    return bounds;
  };
}

/** @internal The stage's rectangle only holds the picture if that keeps its place there. */
export const rootFor = (view: string | null) => (view === "stage" ? "keep" : "auto");
