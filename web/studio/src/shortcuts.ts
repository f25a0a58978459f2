// The studio's keyboard shortcuts.

import { byId, fill, html } from "./dom.js";
import type { Transport } from "./transport.js";

interface Shortcut {
  keys: string[];
  help: string;
  /** Without one it belongs to a list, and is here only for the help. */
  run?: () => void;
}

const click = (id: string) => () => byId(id).click();

/** The control that was last clicked or entered, until the focus moves. Whoever did that means Space to pause. */
let used: EventTarget | null = null;

/** Whether the focused control has its own use for the key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, textarea, [type=search], [type=text]")) return true;
  if (target.matches("[type=number]")) return key !== " ";
  if (key === " ") return target !== used && target.matches("button, a, select, input:not([type=range])");
  // A drop-down keeps the focus after a choice, and would take each letter or digit for another. Up and down are its own.
  return key.length > 1 && target.matches("input, .scrolls, [role=tabpanel]");
}

export function installShortcuts(transport: Transport): void {
  const help = byId<HTMLDialogElement>("help");
  const shortcuts: Shortcut[] = [
    { keys: [" ", "K"], help: "Play or pause", run: click("play") },
    { keys: [",", "ArrowLeft"], help: "Previous frame", run: click("step-back") },
    { keys: [".", "ArrowRight"], help: "Next frame", run: click("step-forward") },
    { keys: ["["], help: "Previous label or event", run: () => transport.jump(-1) },
    { keys: ["]"], help: "Next label or event", run: () => transport.jump(1) },
    { keys: ["L"], help: "Loop", run: click("loop") },
    { keys: ["M"], help: "Sound", run: click("sound") },
    { keys: ["+", "="], help: "Zoom in", run: click("zoom-in") },
    { keys: ["-"], help: "Zoom out", run: click("zoom-out") },
    { keys: ["1"], help: "Actual size", run: click("zoom-actual") },
    { keys: ["F"], help: "Fit", run: click("zoom-fit") },
    { keys: ["G"], help: "Origin and bounds", run: click("show-guides") },
    { keys: ["Arrows"], help: "Move in a list, open and close parts, or pan the picture" },
    { keys: ["H"], help: "Hide or show the highlighted part" },
    { keys: ["Esc"], help: "Highlight nothing" },
    { keys: ["?"], help: "This list", run: click("help-open") },
  ];

  const caps: Record<string, string> = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" };
  const rows = shortcuts.flatMap(({ keys, help }) => [
    html("dt", {}, ...keys.map((key) => html("kbd", {}, caps[key] ?? key))),
    html("dd", {}, help),
  ]);
  fill(byId("shortcuts"), rows);
  byId("help-open").onclick = () => help.showModal();

  document.addEventListener("focusin", () => {
    used = null;
  });
  document.addEventListener("pointerup", () => {
    used = document.activeElement;
  });
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement) used = target;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter") used = event.target;
    const run = shortcuts.find(({ keys }) => keys.some((key) => isShortcut(event, key)))?.run;
    if (!run) return;
    event.preventDefault();
    run();
  });
}

/** Whether a press is `key`, and is meant for the studio as a whole. */
export function isShortcut(event: KeyboardEvent, key: string): boolean {
  // AltGr, which some layouts need for brackets, comes as Control and Alt together.
  const isModified = event.metaKey || event.ctrlKey !== event.altKey;
  return event.key.toLowerCase() === key.toLowerCase() && !isModified && !event.defaultPrevented && !isTaken(event);
}
