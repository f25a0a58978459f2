// The panel that lists warnings.

import { byId, fill, html } from "../dom.js";
import { onFrame } from "../frames.js";
import type { Warning } from "../project.js";
import type { Panel } from "../studio.js";

export const warningCard = ({ code, message }: Warning) =>
  html("li", { class: "warning" }, html("span", {}, message), html("small", {}, code));

/** `current` gives them all, and may give more as the session plays. */
export function warningsPanel(current: () => Warning[]): Panel {
  const badge = byId("warning-count");
  let shown = 0;
  onFrame(() => {
    const warnings = current();
    if (warnings.length === shown) return;
    shown = warnings.length;
    fill(byId("warnings"), warnings.map(warningCard));
    badge.textContent = String(shown);
    badge.hidden = false;
    byId("no-warnings").hidden = true;
  });
  return {};
}
