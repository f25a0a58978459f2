import type { Keyframes } from "../../../src/api.js";
import { byId, html } from "../dom.js";
import { count } from "../format.js";
import type { TextFile } from "../project.js";

export interface Choice extends TextFile {
  isBuiltIn: boolean;
  /** As it was loaded. A file that cannot be read counts as 2, so that it is listed and its error can be seen. */
  version: number;
}

/** Normalised JSON, laid out with a line for each keyframe. */
export function layOut(keyframes: Keyframes): string {
  const inline = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n */g, " ");
  const members = Object.entries(JSON.parse(keyframes.normalize({ upgrade: true }))).map(([key, value]) => {
    const text = Array.isArray(value)
      ? `[\n${value.map((item) => `    ${inline(item)}`).join(",\n")}\n  ]`
      : inline(value);
    return `  "${key}": ${text}`;
  });
  return `{\n${members.join(",\n")}\n}\n`;
}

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

/** The game's keyframe animations and the built-in ones. Version 1 is only there for old scripts, so it is hidden. */
export class Picker {
  readonly #select = byId<HTMLSelectElement>("picker");
  readonly #showsV1 = byId<HTMLInputElement>("show-v1");
  readonly #choices: Choice[];

  constructor(files: readonly TextFile[], onchange: () => void) {
    // A script reaches a built-in whose name a file has taken as NAME-v2.
    const builtIns = reel.Keyframes.builtIns.map((name) => ({
      name: files.some((file) => file.name === name) ? `${name}-v2` : name,
      text: use(reel.Keyframes.builtIn(name), layOut),
      isBuiltIn: true,
      version: 2,
    }));
    this.#choices = [
      ...files.map((file) => ({ ...file, isBuiltIn: false, version: versionOf(file.text) })),
      ...builtIns,
    ];

    const old = this.#choices.filter(({ version }) => version === 1).length;
    byId("show-v1-field").hidden = old === 0;
    byId("show-v1-text").textContent = `Show ${count(old, "version 1 animation")}`;
    this.#select.onchange = onchange;
    this.#showsV1.onchange = () => {
      const before = this.choice;
      this.#list(before);
      if (this.choice !== before) onchange();
    };
    this.#list(undefined);
  }

  /** Its text is the editor's to change, so that edits outlast a look at another. */
  get choice(): Choice {
    return this.#choices[Number(this.#select.value)] as Choice;
  }

  #list(kept: Choice | undefined): void {
    const listed = this.#choices.filter(({ version }) => version > 1 || this.#showsV1.checked);
    const selected =
      listed.find((choice) => choice === kept) ??
      listed.find(({ isBuiltIn, name }) => !isBuiltIn || /^shake/.test(name));
    const option = (choice: Choice) => {
      const text = choice.version === 1 ? `${choice.name} (version 1)` : choice.name;
      return new Option(text, String(this.#choices.indexOf(choice)), false, choice === selected);
    };
    const group = (label: string, builtIn: boolean) =>
      html("optgroup", { label }, ...listed.filter(({ isBuiltIn }) => isBuiltIn === builtIn).map(option));
    const groups = [group("The game's", false), group("Built in", true)];
    this.#select.replaceChildren(...groups.filter(({ children }) => children.length > 0));
  }
}
