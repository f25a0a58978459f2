// The text of keyframe animations, as the editor shows it.
import type { Keyframes } from "../../../src/api.js";

type Members = Record<string, unknown>;

const isObject = (value: unknown): value is Members => !!value && typeof value === "object" && !Array.isArray(value);

/** JSON with a line for each keyframe. */
export function layOut(animation: Members): string {
  const inline = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n */g, " ");
  const members = Object.entries(animation).map(([key, value]) => {
    const text = Array.isArray(value)
      ? `[\n${value.map((item) => `    ${inline(item)}`).join(",\n")}\n  ]`
      : inline(value);
    return `  ${JSON.stringify(key)}: ${text}`;
  });
  return `{\n${members.join(",\n")}\n}\n`;
}

/**
 * The version 2 that plays as `keyframes`, which were read from `text`. Normalising drops what reel does not know,
 * which may mean something to the game, so only the timing and the header are taken from it.
 */
export function upgrade(text: string, keyframes: Keyframes): string {
  const written: unknown = JSON.parse(text.replace(/^\uFEFF/, ""));
  const { keyframes: writtenKeys, ...fields } = isObject(written) ? written : { keyframes: written };
  const sources = Array.isArray(writtenKeys) ? writtenKeys.filter(isObject) : [];
  const { keyframes: normalKeys, ...header } = JSON.parse(keyframes.normalize({ upgrade: true }));
  // A copy of the first keyframe may have been put at time 0.
  const added = normalKeys.length - sources.length;
  const keys = (normalKeys as Members[]).map(({ time, ease }, index) => {
    const { time: _time, duration: _duration, ...properties } = sources[Math.max(index - added, 0)] ?? {};
    return { time, ease, ...properties };
  });
  return layOut({ ...header, ...fields, ...header, keyframes: keys });
}
