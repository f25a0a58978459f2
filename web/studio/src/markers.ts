// The labels above the scrubber and the events below it.
import { byId, fill, html } from "./dom.js";
import { seconds } from "./format.js";
import type { Marker } from "./sessions/session.js";

/** The scrubber has this many places, and markers of one kind at one place are shown as one. */
const PLACES = 500;
/** The name of a row's last marker runs to the left if less than this much of the scrubber is to its right. */
const ROOM_FOR_NAME = 0.12;

/** With fewer pixels than this, a name that does not fit is left to the tooltip. */
const LEAST_NAME_PIXELS = 52;

interface Group {
  /** From 0 to 1. */
  place: number;
  time: number;
  names: Set<string>;
}

function groupsOf(markers: readonly Marker[], span: number): Group[] {
  const groups: Group[] = [];
  for (const { time, name } of markers) {
    const place = Math.min(time / span, 1);
    const last = groups.at(-1);
    if (last && place - last.place < 1 / PLACES) last.names.add(name);
    else groups.push({ place, time, names: new Set([name]) });
  }
  return groups;
}

function row(kind: Marker["kind"], groups: Group[], seek: (time: number) => void): HTMLElement[] {
  return groups.map(({ place, time, names }, index) => {
    const name = [...names].join(", ");
    const title = `${kind === "event" ? "Event " : ""}${name}, at ${seconds(time)}`;
    const attributes = { class: kind, title, "aria-label": title, tabindex: -1 };
    const button = html("button", attributes, kind === "tick" ? "" : name);
    const next = groups[index + 1];
    const roomBefore = (place - (groups[index - 1]?.place ?? 0)) / 2;
    const isBackwards = !next && 1 - place < Math.min(ROOM_FOR_NAME, roomBefore);
    button.classList.toggle("backwards", isBackwards);
    button.style.left = `${place * 100}%`;
    button.style.maxWidth = `${(isBackwards ? roomBefore : (next?.place ?? 1) - place) * 100}%`;
    button.onclick = () => seek(time);
    return button;
  });
}

/** Call it again when the scrubber's width changes. */
export function fitMarkerNames(): void {
  const markers = [...byId("markers").children];
  for (const marker of markers) marker.classList.remove("crowded");
  const isCrowded = ({ clientWidth, scrollWidth }: Element) =>
    scrollWidth > clientWidth && clientWidth < LEAST_NAME_PIXELS;
  for (const marker of markers.filter(isCrowded)) marker.classList.add("crowded");
}

/** `span` is the time at the scrubber's right end. */
export function showMarkers(markers: readonly Marker[], span: number, seek: (time: number) => void): void {
  const rows = (["tick", "label", "event"] as const).flatMap((kind) => {
    const ofKind = markers.filter((marker) => marker.kind === kind);
    return row(kind, groupsOf(ofKind, span), seek);
  });
  fill(byId("markers"), rows);
  fitMarkerNames();
}
