// Loads and samples WebGAL's keyframe animations, and converts transforms between its JSON and C's array of channels.
import { ReelError } from "./error.js";
import { type FileContents, hooks, jsonBytes } from "./files.js";
import type { reel_override } from "./generated/api.js";
import type { Point } from "./geometry.js";
import { sizeOf } from "./marshal.js";
import { c, download, heap, init, readText, resolveUrl, times, withHost } from "./native.js";
import { Resource } from "./resource.js";

type ScalarProperty =
  | "rotation"
  | "alpha"
  | "blur"
  | "brightness"
  | "contrast"
  | "saturation"
  | "gamma"
  | `color${"Red" | "Green" | "Blue"}`
  | `bevel${"" | "Thickness" | "Rotation" | "Softness" | "Red" | "Green" | "Blue"}`
  | `bloom${"" | "Brightness" | "Blur" | "Threshold"}`
  | `${"old" | "dot" | "reflection" | "glitch" | "rgb" | "godray"}Film`
  | "shockwaveFilter"
  | "radiusAlphaFilter";

/** An object's whole state, as WebGAL's JSON spells it. */
export type Transform = Record<ScalarProperty, number> & { position: Point; scale: Point };
/** Any of the properties of a Transform. */
export type PartialTransform = Partial<Record<ScalarProperty, number> & Record<"position" | "scale", Partial<Point>>>;

export type Ease = "linear" | "anticipate" | `${"ease" | "circ" | "back" | "bounce"}${"In" | "Out" | "InOut"}`;

export interface KeyframesOptions {
  /** The name in messages. Default: "animation". */
  file?: string | undefined;
  /** This and `inherit` replace the animation's own flags. Giving either reads a plain array as version 2. */
  relative?: boolean | undefined;
  inherit?: boolean | undefined;
}

/** The names that a C function gives for 0, 1, 2 and so on. */
function namesFrom(nameOf: (index: number) => string | null): string[] {
  const names: string[] = [];
  for (let name = nameOf(0); name; name = nameOf(names.length)) names.push(name);
  return names;
}

let channelPaths: [property: string, axis?: string][] | undefined;

function channels(): [property: string, axis?: string][] {
  channelPaths ??= namesFrom(c.reel_channel_name).map((name) => name.split(".") as [string, string]);
  return channelPaths;
}

/** @internal */
export function readTransform(pointer: number): Transform {
  const { values } = heap.read("reel_transform", pointer);
  const transform: Record<string, unknown> = {};
  for (const [index, [property, axis]] of channels().entries()) {
    transform[property] = axis ? { ...(transform[property] as object), [axis]: values[index] } : values[index];
  }
  return transform as Transform;
}

/** @internal The channels that a transform names, with their values. */
export function namedChannels(transform: PartialTransform): [channel: number, value: number][] {
  return channels().flatMap(([property, axis], channel) => {
    const whole = transform[property as keyof PartialTransform];
    const value = axis ? (whole as Record<string, number> | undefined)?.[axis] : whole;
    return typeof value === "number" ? [[channel, value]] : [];
  });
}

/** @internal The defaults, with what `transform` names laid over them. */
export function toValues(transform: PartialTransform): { values: number[] } {
  const { values } = heap.read("reel_transform", c.reel_transform_default());
  for (const [channel, value] of namedChannels(transform)) values[channel] = value;
  return { values };
}

/** @internal */
export function easeIndex(ease: Ease = "easeInOut"): number {
  const names = namesFrom(c.reel_ease_name);
  if (!names.includes(ease)) throw new ReelError("bad_value", `"${ease}" is not one of ${names.join(", ")}`);
  return names.indexOf(ease);
}

const override = (choice: boolean | undefined): reel_override => (choice === undefined ? "none" : `${choice}`);

/** One WebGAL keyframe animation, of version 1 or 2. It never changes; any number of objects may play it. */
export class Keyframes extends Resource {
  /** Version 1 is the older format: a plain array of keyframes. */
  readonly version: 1 | 2;
  /** The time of the last keyframe. */
  readonly length: number;
  /** Invalid values that took their defaults, and unknown names, each with its line and column. */
  readonly warnings: readonly ReelError[];

  private constructor(load: () => number) {
    const warnings: ReelError[] = [];
    super(withHost({ warn: (warning) => warnings.push(warning) }, load), c.reel_keyframes_destroy);
    this.version = c.reel_keyframes_version(this.pointer) as 1 | 2;
    this.length = c.reel_keyframes_length(this.pointer);
    this.warnings = warnings;
  }

  /** Reads JSON text, or its value. Only malformed JSON throws, with its line and column. */
  static parse(json: FileContents | object, options: KeyframesOptions = {}): Keyframes {
    const { file, relative, inherit } = options;
    const desc = { ...hooks(), file, relative: override(relative), inherit: override(inherit) };
    return new Keyframes(() => c.reel_keyframes_parse(heap.copy(jsonBytes(json)), desc));
  }

  static async load(address: string | URL, options: KeyframesOptions = {}): Promise<Keyframes> {
    const [json] = await Promise.all([download(resolveUrl(address)), init()]);
    if (!json) throw new ReelError("unreadable", `${address}: cannot read: there is no such file`);
    return Keyframes.parse(json, { file: String(address), ...options });
  }

  /** The names of the built-in animations, such as "shake". */
  static get builtIns(): string[] {
    return times(c.reel_builtin_count(), (index) => c.reel_builtin_name(index) ?? "");
  }

  static builtIn(name: string): Keyframes {
    return new Keyframes(() => c.reel_keyframes_find(null, name, hooks()));
  }

  /** The channels that it changes, such as "alpha" and "position.x". */
  get channels(): string[] {
    const bits = BigInt(c.reel_keyframes_channels(this.pointer));
    return namesFrom(c.reel_channel_name).filter((_, channel) => (bits >> BigInt(channel)) & 1n);
  }

  /** The state `ms` after the start, for an object that is otherwise in the state `base`. */
  sample(ms: number, base: PartialTransform = {}): Transform {
    return heap.scoped(() => {
      const transform = heap.temporary(sizeOf("reel_transform"));
      heap.write("reel_transform", transform, toValues(base));
      c.reel_keyframes_sample(this.pointer, ms, transform);
      return readTransform(transform);
    });
  }

  /** One line of JSON with every default filled in. `upgrade` writes version 1 as the version 2 that plays the same. */
  normalize({ upgrade = false } = {}): string {
    return readText((text, capacity) => c.reel_keyframes_to_json(this.pointer, upgrade, text, capacity));
  }
}
