// The live tables under the scrubber.
import type { Layer, Stage, StageObject } from "../../../src/api.js";
import { byId, showCells, syncChildren } from "../dom.js";
import { brief, channelsOf, percent, seconds } from "../format.js";
import { onFrame } from "../frames.js";
import type { MovieSession } from "../sessions/movie.js";

interface Row {
  cells: string[];
  kind?: string;
  /** Drawn as a bar. */
  weight?: number;
}

function showTable(name: string, rows: () => Row[]): void {
  const table = byId(name);
  byId(`${name}-section`).hidden = false;
  const write = (element: HTMLElement, { cells, kind = "", weight = 0 }: Row) => {
    showCells(element, cells);
    if (element.className !== kind) element.className = kind;
    element.style.setProperty("--weight", percent(weight));
  };
  onFrame(() => syncChildren(table, () => "tr", rows(), write));
}

function trackRows({ name, tracks, rest, weight }: Layer, _: number, layers: Layer[]): Row[] {
  const layer = layers.length > 1 ? `${name}${weight < 1 ? ` at ${percent(weight)}` : ""}: ` : "";
  const rows = tracks.map(({ id, state, role, weight, clipTime }) => ({
    cells: [`#${id}`, layer + state, role, "", percent(weight), seconds(clipTime)],
    kind: role,
    weight,
  }));
  if (rest < 0.005) return rows;
  return [...rows, { cells: ["", `${layer}held or empty`, "rest", "", percent(rest), ""], kind: "rest", weight: rest }];
}

export function showTracks(session: MovieSession): void {
  showTable("tracks", () => session.animator.layers.flatMap(trackRows));
}

export function showEvents({ events }: MovieSession): void {
  showTable("events", () =>
    events.map(({ time, name, data, state }) => ({
      cells: [seconds(time), [name, data].filter(Boolean).join(": "), state ?? ""],
    })),
  );
}

/** Each object, with the channels that are not at their defaults. */
export function showObjects(stage: Stage): void {
  const tween = new reel.Tween();
  const defaults = channelsOf(tween.transform);
  tween.destroy();
  const row = ({ id, leaving, transform }: StageObject): Row => {
    const changed = [...channelsOf(transform)].filter(([channel, value]) => value !== defaults.get(channel));
    const values = changed.map(([channel, value]) => `${channel} ${brief(value)}`);
    return { cells: [leaving ? `${id} (leaving)` : id, values.join(" · ")] };
  };
  showTable("objects", () => stage.objects.map(row));
}
