import type { Keyframes } from "../../../src/api.js";
import { byId, fill, html, showFacts } from "../dom.js";
import { brief, channelsOf, seconds } from "../format.js";
import { requestFrame } from "../frames.js";
import type { TextFile } from "../project.js";
import { type Actor, KeyframeSession } from "../sessions/keyframes.js";
import type { Panel, Studio } from "../studio.js";
import { Editor } from "./editor.js";
import { layOut, Picker } from "./picker.js";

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
  readonly #editor = new Editor(() => this.#read());

  constructor(studio: Studio, files: readonly TextFile[], subjects: readonly Subject[]) {
    this.#studio = studio;
    this.#subjects = subjects;
    this.#picker = new Picker(files, () => {
      this.open();
      this.session.time = 0;
      studio.transport.playing = true;
    });
    fill(
      this.#subject,
      subjects.map(({ name }) => new Option(name)),
    );
    byId("subject-field").hidden = subjects.length < 2;
    this.#subject.onchange = () => this.#read();
    byId("save").onclick = () => this.#save();
    byId("upgrade").onclick = () => this.#upgrade();
  }

  open(): void {
    this.#editor.text = this.#picker.choice.text;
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

  /** Paused, it stays at the same moment, so that the values of one keyframe can be tuned by eye. */
  #read(): void {
    const { choice } = this.#picker;
    choice.text = this.#editor.text;
    const keyframes = this.#parse();
    byId("summary").textContent = keyframes
      ? `Version ${keyframes.version}, ${seconds(keyframes.length)}`
      : "The last version that could be read goes on playing.";
    byId("upgrade").hidden = keyframes?.version !== 1;
    const { time } = this.session;
    this.session.play(this.#subjects[this.#subject.selectedIndex]?.cast() ?? [], keyframes);
    if (keyframes) this.session.caption = `${choice.name}, on a visual novel's stage`;
    if (!keyframes || !this.#studio.transport.playing) this.session.time = time;
    requestFrame();
  }

  #upgrade(): void {
    const keyframes = this.#parse();
    if (!keyframes) return;
    this.#editor.text = layOut(keyframes);
    keyframes.destroy();
    this.#read();
    byId("source").focus();
  }

  #save(): void {
    const href = `data:application/json;charset=utf-8,${encodeURIComponent(this.#editor.text)}`;
    html("a", { href, download: `${this.#picker.choice.name}.json` }).click();
  }
}
