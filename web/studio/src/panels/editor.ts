import type { ReelError } from "../../../src/api.js";
import { byId, fill, html } from "../dom.js";

/** A text area with line numbers, and a list of problems that lead to their places in it. */
export class Editor {
  readonly #source = byId<HTMLTextAreaElement>("source");

  constructor(oninput: () => void) {
    this.#source.oninput = oninput;
  }

  get text(): string {
    return this.#source.value;
  }

  set text(text: string) {
    this.#source.value = text;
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

  #goTo({ line, column }: ReelError): void {
    const lines = this.text.split("\n");
    const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n");
    this.#source.setSelectionRange(before.length, before.length + 1);
    this.#source.focus();
  }
}
