// The live tables under the scrubber.
import type { AnimatorEvent, Layer, Movie } from "../../../src/api.js";
import { byId, scrollWithin, showCells, syncChildren } from "../dom.js";
import { percent, seconds } from "../format.js";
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
  const write = (element: HTMLElement, { cells, kind = "", weight = 0 }: Row) => {
    showCells(element, cells);
    if (element.className !== kind) element.className = kind;
    element.style.setProperty("--weight", percent(weight));
  };
  onFrame(() => syncChildren(table, () => "tr", rows(), write));
}

type Shorten = (state: string) => string;

/** The columns are narrow, and the actions of one character differ only in the LABEL of SYMBOL/LABEL. */
function shortener(movie: Movie): Shorten {
  const symbols = new Set(movie.symbols().map(({ name }) => name));
  return (state) => state.replace(/^.+(?=\/)/, (symbol) => (symbols.has(symbol) ? "…" : symbol));
}

function trackRows({ name, tracks, rest, weight }: Layer, namesLayer: boolean, shorten: Shorten): Row[] {
  const layer = weight < 1 ? `${name} at ${percent(weight)}` : name;
  const rows = tracks.map(({ id, state, role, weight, clipTime }) => ({
    cells: [`#${id}`, shorten(state) + (namesLayer ? ` (${layer})` : ""), role, "", percent(weight), seconds(clipTime)],
    kind: role,
    weight,
  }));
  // The rest is the weight of the held pose, and of nothing.
  return rest < 0.005 ? rows : [...rows, { cells: ["", `(${layer})`, "rest", "", percent(rest), ""], weight: rest }];
}

function eventRow({ time, name, data, state }: AnimatorEvent, shorten: Shorten): Row {
  return { cells: [seconds(time), [name, data].filter(Boolean).join(": "), shorten(state ?? "")] };
}

export function showMonitor(session: MovieSession): void {
  byId("monitor").hidden = false;
  const shorten = shortener(session.movie);
  showTable("tracks", () => {
    const { layers } = session.animator;
    return layers.flatMap((layer) => trackRows(layer, layers.length > 1, shorten));
  });
  let followed: Element | undefined;
  onFrame(() => {
    // Rows are reused, so this is another one only when the current track has moved in the table.
    const row = [...byId("tracks").children].find((row) => row.firstChild?.textContent === `#${session.current?.id}`);
    if (row && row !== followed) scrollWithin(byId("tracks-box"), row);
    followed = row;
  });
  new ResizeObserver(() => followed && scrollWithin(byId("tracks-box"), followed)).observe(byId("tracks-box"));
  showTable("events", () => session.events.map((event) => eventRow(event, shorten)));
}
