// The controls for a controller's parameters.

import type { ParameterDefinition } from "../../../src/api.js";
import { byId, html } from "../dom.js";
import { onFrame, requestFrame } from "../frames.js";
import type { MovieSession } from "../sessions/movie.js";

function control(session: MovieSession, { name, type }: ParameterDefinition): HTMLElement {
  const change = (work: () => void) => {
    work();
    session.update(0);
    requestFrame();
  };
  if (type === "trigger") {
    const button = html("button", { class: "plain", "aria-label": `Trigger ${name}` }, "Trigger");
    button.onclick = () => change(() => session.animator.trigger(name));
    return button;
  }
  const input = html("input", type === "bool" ? { type: "checkbox" } : { type: "number", step: "any" });
  input.oninput = () => {
    const value = type === "bool" ? input.checked : input.valueAsNumber;
    if (!Number.isNaN(value)) change(() => session.animator.set(name, value));
  };
  // Actions change parameters too.
  onFrame(() => {
    const value = session.animator.get(name);
    if (type === "bool") input.checked = value !== 0;
    else if (document.activeElement !== input && input.valueAsNumber !== value) input.valueAsNumber = value;
  });
  return input;
}

/** A control for each parameter of the controller. */
export function showParameters(session: MovieSession): void {
  for (const parameter of session.controller?.parameters ?? []) {
    const name = html("span", { class: "name" }, parameter.name);
    byId("parameters").append(html("label", { class: "field" }, name, control(session, parameter)));
    byId("parameters-section").hidden = false;
  }
}
