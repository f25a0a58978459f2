// The list from which an animation or a state is chosen.

import type { FadeOptions } from "../../../src/api.js";
import { byId, fill, html, rove, scrollWithin } from "../dom.js";
import { count, seconds } from "../format.js";
import { onFrame } from "../frames.js";
import type { MovieSession, State } from "../sessions/movie.js";
import type { Studio } from "../studio.js";

/** A longer list gets a filter. */
const SHORT_LIST = 12;

function stateButton(session: MovieSession, state: State): HTMLButtonElement {
  const animation = session.controller ? undefined : session.animationNamed(state.name);
  const stop = animation ? session.movie.earlyStop(animation.name) : null;
  const facts = [
    state.name,
    animation && count(animation.frameCount, "frame"),
    animation?.next && `then ${animation.next}`,
    stop !== null && `a stop() freezes it on frame ${stop}`,
  ];
  const layer = (session.controller?.layers.length ?? 0) > 1 ? `${state.layer} · ` : "";
  // In SYMBOL/LABEL it is the symbol that gives way, so that the actions can be told apart.
  const label = state.name.lastIndexOf("/") + 1;
  const pieces = [state.name.slice(0, label), state.name.slice(label)].map((piece) => html("span", {}, piece));
  return html(
    "button",
    { title: facts.filter(Boolean).join(", ") },
    html("span", { class: "name" }, ...pieces),
    html("small", {}, layer, stop === null ? "" : `stops on ${stop} · `, seconds(state.length)),
  );
}

/** The list of animations, or of a controller's states. Choosing one cross-fades to it, even if it is playing. */
export function showAnimations(studio: Studio, session: MovieSession): void {
  const list = byId("animations");
  const filter = byId<HTMLInputElement>("animations-filter");
  const fadeMs = byId<HTMLInputElement>("fade-ms");
  const rows = session.states.map((state) => ({ state, button: stateButton(session, state) }));

  for (const { state, button } of rows) {
    button.onclick = () => {
      const ms = Math.min(Math.max(fadeMs.valueAsNumber || 0, 0), Number(fadeMs.max));
      studio.showMain();
      session.crossFade(state, ms, byId<HTMLSelectElement>("fade-mode").value as FadeOptions["mode"]);
      // Only now, or an animation that has ended would start again before it faded out.
      studio.transport.playing = true;
    };
  }
  fill(
    list,
    rows.map(({ button }) => button),
  );
  rove(list);
  if (rows.length === 0) list.append(html("p", { class: "hint" }, "This movie has none."));
  if (session.controller) byId("animations-heading").textContent = "States";
  for (const id of ["animations-section", "fade-section"]) byId(id).hidden = false;

  filter.hidden = rows.length <= SHORT_LIST;
  filter.oninput = () => {
    for (const { state, button } of rows)
      button.hidden = !state.name.toLowerCase().includes(filter.value.toLowerCase());
    byId("no-animation").hidden = rows.some(({ button }) => !button.hidden);
    rove(list);
  };

  onFrame(() => {
    const { layers } = session.animator;
    for (const { state, button } of rows) {
      const { tracks = [] } = layers.find(({ name }) => name === state.layer) ?? {};
      const current = String(tracks.some((track) => track.state === state.name && track.role === "current"));
      if (button.ariaCurrent === current) continue;
      button.ariaCurrent = current;
      if (current === "true" && !button.hidden) scrollWithin(list, button);
    }
  });
}
