// The menu from which a keyframe animation is chosen.

import type { Keyframes } from "../../../src/api.js";
import { byId, html } from "../dom.js";
import { count } from "../format.js";
import type { TextFile } from "../project.js";
import { layOut } from "./keyframe-text.js";

const GROUPS = { new: "New", game: "The game's", builtIn: "Built in" };

export interface Choice extends TextFile {
  group: keyof typeof GROUPS;
  /** A text that cannot be read counts as 2, so that it is listed and its error can be seen. */
  version: number;
  /** The text that it came with. */
  original: string;
  /** The text that is safe on disk. */
  saved: string;
}

const STARTER = layOut({
  version: 2,
  keyframes: [
    { time: 300, position: { x: 0, y: -100 }, ease: "easeOut" },
    { time: 600, position: { x: 0, y: 0 }, ease: "easeIn" },
  ],
});

/** Letter case does not keep files apart on Windows and macOS. */
const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

function use<Result>(keyframes: Keyframes, work: (keyframes: Keyframes) => Result): Result {
  const result = work(keyframes);
  keyframes.destroy();
  return result;
}

function versionOf(text: string): number {
  try {
    return use(reel.Keyframes.parse(text), ({ version }) => version);
  } catch {
    return 2;
  }
}

function toChoice(group: Choice["group"], name: string, written: string): Choice {
  // A text area has only these line ends, and a file must not count as edited for having others.
  const text = written.replace(/\r\n?/g, "\n");
  return { group, name, text, original: text, saved: text, version: versionOf(text) };
}

/** The game's keyframe animations, the built-in ones and new ones. Version 1 is only for old scripts, so it is hidden. */
export class Picker {
  readonly #select = byId<HTMLSelectElement>("picker");
  readonly #showsV1 = byId<HTMLInputElement>("show-v1");
  readonly #choices: Choice[];

  constructor(files: readonly TextFile[], onchange: () => void) {
    const builtIns = reel.Keyframes.builtIns.map((name) => {
      const text = use(reel.Keyframes.builtIn(name), (keyframes) => layOut(JSON.parse(keyframes.normalize())));
      // A script reaches a built-in whose name a file has taken as NAME-v2.
      return toChoice("builtIn", files.some((file) => file.name === name) ? `${name}-v2` : name, text);
    });
    this.#choices = [...files.map(({ name, text }) => toChoice("game", name, text)), ...builtIns];

    this.#select.onchange = onchange;
    this.#showsV1.onchange = () => {
      const before = this.choice;
      this.list(before.version > 1 ? before : this.#firstChoice);
      if (this.choice !== before) onchange();
    };
    this.list(this.#firstChoice);
  }

  /** It is the editor's to change, so that edits outlast a look at another. Call `list()` afterwards. */
  get choice(): Choice {
    return this.#choices[Number(this.#select.value)] as Choice;
  }

  get hasUnsavedEdits(): boolean {
    return this.#choices.some(({ text, saved }) => text !== saved);
  }

  /** Another that has the chosen one's name. */
  get namesake(): Choice | undefined {
    return this.#choices.find((other) => other !== this.choice && sameName(other.name, this.choice.name));
  }

  /** Adds one with a name of its own, and chooses it. */
  add(stem = "untitled", text = STARTER): Choice {
    let name = stem;
    for (let number = 2; this.#choices.some((other) => sameName(other.name, name)); number++)
      name = `${stem}-${number}`;
    const choice = toChoice("new", name, text);
    this.#choices.push(choice);
    this.list(choice);
    return choice;
  }

  list(selected = this.choice): void {
    const isListed = (choice: Choice) => choice.version > 1 || this.#showsV1.checked || choice === selected;
    const option = (choice: Choice, index: number) => {
      const marks = (choice.version === 1 ? " (version 1)" : "") + (choice.text === choice.saved ? "" : " *");
      return new Option(choice.name + marks, String(index), false, choice === selected);
    };
    const groups = Object.entries(GROUPS).map(([group, label]) => {
      const options = this.#choices.flatMap((choice, index) =>
        choice.group === group && isListed(choice) ? option(choice, index) : [],
      );
      return html("optgroup", { label }, ...options);
    });
    this.#select.replaceChildren(...groups.filter(({ children }) => children.length > 0));
    const old = this.#choices.filter(({ version }) => version === 1).length;
    byId("show-v1-field").hidden = old === 0;
    byId("show-v1-text").textContent = `Show ${count(old, "version 1 animation")}`;
  }

  get #firstChoice(): Choice {
    const isFirst = ({ group, version, name }: Choice) => version > 1 && (group === "game" || /^shake/.test(name));
    return this.#choices.find(isFirst) as Choice;
  }
}
