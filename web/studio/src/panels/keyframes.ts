// The panel in which keyframe animations are chosen, edited and played.

import type { Keyframes } from "../../../src/api.js";
import { byId, fill, html, showFacts } from "../dom.js";
import { brief, channelsOf, seconds } from "../format.js";
import { requestFrame } from "../frames.js";
import type { TextFile } from "../project.js";
import { type Actor, KeyframeSession } from "../sessions/keyframes.js";
import type { Panel, Studio } from "../studio.js";
import { Editor } from "./editor.js";
import { upgrade } from "./keyframe-text.js";
import { type Choice, Picker } from "./picker.js";

/** Something to play keyframes on. */
export interface Subject {
  name: string;
  /** What to put on the stage. The last is what is animated. */
  cast(): Actor[];
}

/** The picker, and an editor whose result plays as it is typed. */
export class KeyframesPanel implements Panel {
  readonly session = new KeyframeSession();
  readonly #studio: Studio;
  readonly #subjects: readonly Subject[];
  readonly #subject = byId<HTMLSelectElement>("subject");
  readonly #picker: Picker;
  readonly #name = byId<HTMLInputElement>("keyframes-name");
  readonly #editor = new Editor(() => this.#edit({ text: this.#editor.text }));
  /** Whose keyframes the session has. */
  #played: Choice | undefined;

  constructor(studio: Studio, files: readonly TextFile[], subjects: readonly Subject[]) {
    this.#studio = studio;
    this.#subjects = subjects;
    const playChoice = () => {
      this.open();
      this.session.time = 0;
      studio.transport.playing = true;
    };
    this.#picker = new Picker(files, playChoice);
    fill(
      this.#subject,
      subjects.map(({ name }) => new Option(name)),
    );
    byId("subject-field").hidden = subjects.length < 2;
    this.#subject.onchange = () => this.#read();
    this.#name.oninput = () => this.#edit({ name: this.#name.value.trim().replace(/\.json$/i, "") || "untitled" });
    byId("new").onclick = () => {
      this.#picker.add();
      playChoice();
      this.#name.focus();
      this.#name.select();
    };
    byId("save").onclick = () => this.#save();
    byId("upgrade").onclick = () => this.#upgrade();
    byId("revert").onclick = () => this.#editor.replace(this.#picker.choice.original);
    addEventListener("beforeunload", (event) => this.#picker.hasUnsavedEdits && event.preventDefault());
  }

  open(): void {
    const { name, text } = this.#picker.choice;
    this.#name.value = name;
    if (this.#editor.text !== text) this.#editor.text = text;
    this.#read();
  }

  refresh(): void {
    const values = channelsOf(this.session.transform ?? {});
    showFacts(
      byId("values"),
      this.session.channels.map((channel) => [channel, brief(values.get(channel) ?? 0)]),
    );
  }

  /** Shows the problems, and gives nothing if the text cannot be read. */
  #parse(): Keyframes | undefined {
    try {
      const keyframes = reel.Keyframes.parse(this.#editor.text, { file: `${this.#picker.choice.name}.json` });
      this.#editor.showProblems(keyframes.warnings, "warning");
      return keyframes;
    } catch (error) {
      if (!(error instanceof reel.ReelError)) throw error;
      this.#editor.showProblems([error], "error");
      return undefined;
    }
  }

  /** A change to a built-in goes to a copy, since a file with the built-in's name would replace it in every script. */
  #edit(change: Partial<TextFile>): void {
    const { group, name, text } = this.#picker.choice;
    if (group === "builtIn") this.#played = this.#picker.add(`my-${name}`, text);
    Object.assign(this.#picker.choice, change);
    if (!change.name) this.#name.value = this.#picker.choice.name;
    this.#read();
  }

  /** Paused, it stays at the same moment, so that the values of one keyframe can be tuned by eye. */
  #read(): void {
    const { choice, namesake } = this.#picker;
    const keyframes = this.#parse();
    if (choice !== this.#played) this.session.clear();
    this.#played = choice;
    choice.version = keyframes?.version ?? choice.version;
    this.#picker.list();
    const instead = this.session.timeline
      ? "The last version that could be read goes on playing."
      : "It cannot be read.";
    byId("summary").textContent = keyframes ? `Version ${keyframes.version}, ${seconds(keyframes.length)}` : instead;
    const other = namesake?.group === "builtIn" ? "A built-in" : "Another animation";
    byId("name-taken").textContent = namesake ? `${other} has this name, and the file would take its place.` : "";
    byId("revert").hidden = choice.text === choice.original;
    byId("upgrade").hidden = keyframes?.version !== 1;
    const { time } = this.session;
    this.session.play(this.#subjects[this.#subject.selectedIndex]?.cast() ?? [], keyframes);
    this.session.caption = `${choice.name}, on a visual novel's stage`;
    if (!keyframes || !this.#studio.transport.playing) this.session.time = time;
    requestFrame();
  }

  #upgrade(): void {
    const keyframes = this.#parse();
    if (!keyframes) return;
    const text = upgrade(this.#editor.text, keyframes);
    keyframes.destroy();
    this.#editor.replace(text);
  }

  #save(): void {
    const { choice } = this.#picker;
    const href = `data:application/json;charset=utf-8,${encodeURIComponent(choice.text)}`;
    html("a", { href, download: `${choice.name}.json` }).click();
    choice.saved = choice.text;
    this.#picker.list();
  }
}
