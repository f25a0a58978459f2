// A Show is what <reel-player> has loaded: a bundle or a scene, with whatever plays it. Each build makes its own kinds,
// in show-full.ts and show-player.ts. This file has the interface, and the code that they share.
import type { Settings } from "./attributes.js";
import type { Character } from "./character.js";
import type { Playable } from "./draw-list.js";
import type { ReelError } from "./error.js";
import type { Files } from "./files.js";
import type { Rect } from "./geometry.js";
import type { Movie } from "./movie.js";
import type { Sound } from "./sound.js";
import type { SoundPlayer } from "./sound-player.js";

/** The `detail` of the element's `reel-event`, `reel-loop` and `reel-finish`. */
export interface ShowEvent {
  type: "event" | "loop" | "finish";
  /** The animation, or the controller's state. Null for a scene. */
  state: string | null;
  /** This, `data` and `part` are null unless the type is "event": an `event_` label, or an event of the controller. */
  name: string | null;
  data: string | null;
  part: string | null;
}

/** @internal */
export interface Show extends Playable {
  /** For the element's properties of the same names. */
  readonly player?: unknown;
  readonly animator?: unknown;
  readonly stage?: unknown;
  /** The sounds of all its movies. */
  readonly sounds: readonly Sound[];
  /** Nothing outside this rectangle is to be drawn. */
  readonly clip?: Rect;
  /** An error for each picture that did not load. */
  readonly missing?: readonly ReelError[];
  /** Returns the events since the last call. */
  takeEvents(): ShowEvent[];
  /** Applies the setting of one attribute. Throws if that names something the movie lacks. */
  apply(attribute: string, settings: Settings): void;
  /** The rectangle to show, or undefined to keep the last. */
  world(settings: Settings): Rect | undefined;
  destroy(): void;
}

/** @internal */
export type ShowLoader = (source: string | Files, settings: Settings, speaker: SoundPlayer) => Promise<Show>;

/** @internal */
export const isScene = (source: string | Files): source is string =>
  typeof source === "string" && /\.txt([?#]|$)/i.test(source);

/** @internal Returns a function that replaces the skins of its last call, and leaves the page's own overrides alone. */
export function skinChanger(character: Character): (skins: string[]) => void {
  const worn: [name: string, slot: string | undefined][] = [];
  return (skins) => {
    for (const choice of worn.splice(0)) character.overrides.removeSkin(...choice);
    for (const skin of skins) {
      const [, slot, name = skin] = skin.match(/^(.+?)=(.+)$/) ?? [];
      character.overrides.skin(name, slot);
      worn.push([name, slot]);
    }
  };
}

/** @internal Returns a function that gives the rectangle to show an animation in. It measures each only once. */
export function framer(movie: Movie): (view: Settings["view"], animation: string | undefined) => Rect {
  const known = new Map<string | undefined, Rect>();
  return (view, animation) => {
    if (view === "stage") return movie.stage;
    const key = view === "all" ? undefined : animation;
    const bounds = known.get(key) ?? movie.bounds(key);
    known.set(key, bounds);
    return bounds;
  };
}

/** @internal To be seen on the SWF's stage, the picture must keep the stage's coordinates. */
export const rootFor = (view: Settings["view"]) => (view === "stage" ? "keep" : "auto");
