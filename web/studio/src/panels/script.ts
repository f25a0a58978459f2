// The listing of a scene's script, which follows playback.

import { byId, fill, html, rove, scrollWithin } from "../dom.js";
import { onFrame } from "../frames.js";
import type { SceneSession } from "../sessions/scene.js";
import type { Studio } from "../studio.js";

/** Whether a line goes on with the statement of the one before, by the rule of src/stage/script.c. */
const continues = (line: string, before = "") =>
  before.endsWith("\\") || (/^ \s*[-|]/.test(line) && !line.includes("-concat"));

/** The scene's lines, with those that ran last marked. Choosing one goes to the moment at which it runs. */
export function showScript(studio: Studio, session: SceneSession, script: string): void {
  const list = byId("script");
  const { steps } = session;
  const linesOfStep: HTMLElement[][] = steps.map(() => []);
  let step = 0;
  const lines = script.replaceAll("\r", "").split("\n");
  const buttons = lines.flatMap((text, index) => {
    if (!text.trim()) return [];
    if (!continues(text, lines[index - 1])) {
      while ((steps[step]?.line ?? 0) <= index && step + 1 < steps.length) step++;
    }
    const isComment = text.trimStart().startsWith(";");
    const number = html("small", {}, String(index + 1));
    const button = html("button", { class: isComment ? "comment" : "" }, number, html("span", {}, text));
    const time = steps[step]?.time ?? 0;
    button.onclick = () => {
      const { playing } = studio.transport;
      studio.showMain();
      studio.transport.seek(time);
      studio.transport.playing = playing && !session.ended;
    };
    if (!isComment) linesOfStep[step]?.push(button);
    return [button];
  });
  fill(list, buttons);
  rove(list);
  byId("script-section").hidden = false;

  let marked: HTMLElement[] = [];
  onFrame(() => {
    const { time } = session;
    const next = steps.findIndex((step) => step.time > time);
    const ran = linesOfStep.at(next < 0 ? -1 : next - 1) ?? [];
    if (ran === marked) return;
    for (const line of marked) line.ariaCurrent = "false";
    for (const line of ran) line.ariaCurrent = "true";
    marked = ran;
    const last = ran.at(-1);
    if (last && !list.matches(":hover")) scrollWithin(list, last);
  });
}
