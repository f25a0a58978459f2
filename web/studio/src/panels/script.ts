// The listing of a scene's script, which follows playback.

import { byId, fill, html, rove, scrollWithin } from "../dom.js";
import { onFrame } from "../frames.js";
import type { SceneSession } from "../sessions/scene.js";
import type { Studio } from "../studio.js";

/** The scene's lines, with those that ran last marked. Choosing one goes to the moment at which it runs. */
export function showScript(studio: Studio, session: SceneSession): void {
  const list = byId("script");
  const rows = session.lines.map(({ number, text, isComment, time }) => {
    const label = [html("small", {}, String(number)), html("span", {}, text)];
    const button = html("button", { class: isComment ? "comment" : "" }, ...label);
    button.onclick = () => {
      const { playing } = studio.transport;
      studio.showMain();
      studio.transport.seek(time);
      studio.transport.playing = playing && !session.ended;
    };
    return { button, isComment, time };
  });
  fill(
    list,
    rows.map(({ button }) => button),
  );
  rove(list);
  byId("script-section").hidden = false;

  let marked: { time?: number; buttons: HTMLElement[] } = { buttons: [] };
  onFrame(() => {
    const time = session.stepTime;
    if (time === marked.time) return;
    const buttons = rows.filter((row) => row.time === time && !row.isComment).map(({ button }) => button);
    for (const button of marked.buttons) button.ariaCurrent = "false";
    for (const button of buttons) button.ariaCurrent = "true";
    marked = { time, buttons };
    const last = buttons.at(-1);
    if (last && !list.matches(":hover")) scrollWithin(list, last);
  });
}
