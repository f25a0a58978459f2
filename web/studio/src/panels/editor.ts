// The text editor for keyframe animations.

import type { ReelError } from "../../../src/api.js";
import { byId, fill, html, scrollWithin } from "../dom.js";

/** How much of the text around a problem is brought into sight with it. */
const CONTEXT_PIXELS = 40;

/** A text area with line numbers, and a list of problems that lead to their places in it. */
export class Editor {
  readonly #source = byId<HTMLTextAreaElement>("source");
  readonly #oninput: () => void;
  /** The browser's Undo knows only of typing, so it is helped past these. */
  #replacements: { before: string; after: string }[] = [];

  constructor(oninput: () => void) {
    this.#source.oninput = this.#oninput = oninput;
    this.#source.onkeydown = (event) => {
      const last = this.#replacements.at(-1);
      const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
      if (!isUndo || last?.after !== this.text) return;
      event.preventDefault();
      this.#replacements.pop();
      this.#change(last.before);
    };
  }

  get text(): string {
    return this.#source.value;
  }

  set text(text: string) {
    this.#source.value = text;
    this.#replacements = [];
    byId("editor").scrollTop = 0;
  }

  /** Unlike setting `text`, it counts as an edit, which Undo takes back. */
  replace(text: string): void {
    this.#replacements.push({ before: this.text, after: text });
    this.#change(text);
  }

  /** They are warnings if the text could be read all the same. */
  showProblems(problems: readonly ReelError[], kind: "error" | "warning"): void {
    const faulty = new Set(problems.map(({ line }) => line));
    const lines = this.text
      .split("\n")
      .map((text, index) => html("div", { class: faulty.has(index + 1) ? kind : "" }, text));
    fill(byId("lines"), lines);
    this.#source.ariaInvalid = String(kind === "error");
    const items = problems.map((problem) => {
      const button = html("button", { class: kind, title: "Go there" }, problem.message);
      button.onclick = () => this.#goTo(problem);
      return html("li", {}, button);
    });
    fill(byId("problems"), items);
  }

  #change(text: string): void {
    this.#source.value = text;
    this.#source.setSelectionRange(0, 0);
    this.#source.focus({ preventScroll: true });
    this.#oninput();
  }

  #goTo({ line, column }: ReelError): void {
    const lines = this.text.split("\n");
    const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n");
    this.#source.setSelectionRange(before.length, before.length + 1);
    this.#source.focus({ preventScroll: true });
    // The text area is as tall as its text, so the browser has nothing to scroll.
    const row = byId("lines").children[line - 1];
    if (row) scrollWithin(byId("editor"), row, CONTEXT_PIXELS);
  }
}
