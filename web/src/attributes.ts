// Reads <reel-player>'s attributes. A wrong value is reported, and the default is used in its place.
import { ReelError } from "./error.js";
import type { Rect } from "./geometry.js";
import type { Fit } from "./view.js";

/** @internal */
export interface Settings {
  controller: string | null;
  animation: string | null;
  skins: string[];
  once: boolean;
  smooth: boolean;
  speed: number;
  fadeMs: number;
  /** Null for the bounds of the animation that is playing. */
  view: Rect | "all" | "stage" | null;
  fit: Fit;
  background: string;
  /** By attribute, for those whose value is wrong. */
  errors: Map<string, ReelError>;
}

const DEFAULT_FADE_MS = 200;
const FITS: readonly Fit[] = ["contain", "cover", "none"];

/** `unit` may follow the digits. */
function parseNumber(text: string, unit = "", least = Number.NEGATIVE_INFINITY): number | undefined {
  const value = Number(text.replace(new RegExp(`(\\d)${unit}$`), "$1"));
  return Number.isFinite(value) && value >= least ? value : undefined;
}

function parseView(text: string): Settings["view"] | undefined {
  if (text === "all" || text === "stage") return text;
  const numbers = text.split(/[\s,]+/).map(Number);
  const [x = 0, y = 0, width = 0, height = 0] = numbers;
  const isRect = numbers.length === 4 && numbers.every(Number.isFinite) && width > 0 && height > 0;
  return isRect ? { x, y, width, height } : undefined;
}

/** @internal An empty attribute counts as a missing one, since templates write those. */
export function readSettings(element: Element): Settings {
  const errors: Settings["errors"] = new Map();
  function read<Value>(name: string, fallback: Value, wanted: string, parse: (text: string) => Value | undefined) {
    const text = element.getAttribute(name)?.trim();
    const value = text ? parse(text) : fallback;
    if (value === undefined) errors.set(name, new ReelError("bad_value", `${name}="${text}": it must be ${wanted}`));
    return value ?? fallback;
  }
  const fadeMs = read("fade", DEFAULT_FADE_MS, "milliseconds, 0 or more", (text) => parseNumber(text, "ms", 0));
  return {
    controller: element.getAttribute("controller") || null,
    animation: element.getAttribute("animation") || null,
    skins: element.getAttribute("skin")?.match(/\S+/g) ?? [],
    once: element.hasAttribute("once"),
    smooth: element.hasAttribute("smooth"),
    speed: read("speed", 1, "a number", (text) => parseNumber(text, "x")),
    // A paused fade would never leave the old picture.
    fadeMs: element.hasAttribute("paused") ? 0 : fadeMs,
    view: read("view", null, "all, stage, or X,Y,W,H with a width and a height above 0", parseView),
    fit: read<Fit>("fit", "contain", "contain, cover or none", (text) => FITS.find((fit) => fit === text)),
    background: read("background", "transparent", "a CSS colour", (text) =>
      CSS.supports("color", text) ? text : undefined,
    ),
    errors,
  };
}
