// The session that plays a movie from an actions file.

import type { Actions, Movie } from "../../../src/api.js";
import type { MovieProject, TextFile } from "../project.js";
import { BEGINNING_MS, MovieSession } from "./movie.js";
import { continuousTimeline, type Marker, type Timeline } from "./session.js";

/** A track may play keyframes instead. */
function isAnimation(movie: Movie, name: string): boolean {
  try {
    return !!movie.animation(name);
  } catch {
    return false;
  }
}

/** A movie whose animator follows an actions file. The timeline is the file's, and going back plays it again. */
export class ActionsSession extends MovieSession {
  readonly #actions: Actions;
  readonly #caption: string;
  readonly #timeline: Timeline;
  #now = 0;
  /** When the update that was read last ends. */
  #deadline = 0;

  constructor(project: MovieProject, movie: Movie, file: TextFile) {
    super(project, movie);
    this.#actions = new reel.Actions(file.text, file.name);
    this.#caption = file.name;
    this.#timeline = this.#rehearse();
    if (!this.controller) {
      // The root's animations are among them, since the user may click one.
      const started = this.#timeline.markers.filter(({ kind }) => kind === "label");
      const names = new Set([...movie.animations, ...started].map(({ name }) => name));
      this.repertoire = [...names].filter((name) => isAnimation(movie, name));
    }
    this.restart();
  }

  override get caption(): string {
    return this.#caption;
  }

  override get timeline(): Timeline {
    return this.#timeline;
  }

  override get time(): number {
    return this.#now;
  }

  override set time(ms: number) {
    if (ms < this.#now) this.restart();
    this.update(ms - this.#now);
    if (ms > BEGINNING_MS) this.sounds?.stop();
  }

  override get loops(): undefined {
    return undefined;
  }

  override get ended(): boolean {
    return this.#now >= this.#timeline.length;
  }

  /** The actions say which states loop. */
  override setLooping(): void {}

  override restart(): void {
    this.#renew();
    this.#deadline = this.#nextUpdate() ?? Number.POSITIVE_INFINITY;
    this.update(0);
  }

  override rewind(ms: number): void {
    this.time = ms;
  }

  override update(ms: number): void {
    const goal = Math.min(this.#now + ms, this.#timeline.length);
    while (this.#deadline <= goal) {
      this.#advanceTo(this.#deadline);
      this.#deadline += this.#nextUpdate() ?? Number.POSITIVE_INFINITY;
    }
    this.#advanceTo(goal);
  }

  #advanceTo(ms: number): void {
    super.update(ms - this.#now);
    this.#now = ms;
  }

  /** `reel preview` has already turned each refused call into a warning. */
  #nextUpdate(): number | null {
    for (;;) {
      try {
        return this.#actions.next(this.animator);
      } catch (error) {
        if (!(error instanceof reel.ReelError)) throw error;
      }
    }
  }

  #renew(): void {
    const { smooth } = this.animator;
    this.animator.destroy();
    this.animator = this.createAnimator();
    this.animator.smooth = smooth;
    this.#actions.rewind();
    this.events.length = 0;
    this.sounds?.stop();
    this.#now = 0;
  }

  /** Each track's start is a label. Actions that take no time get one pass of the longest track that they start. */
  #rehearse(): Timeline {
    const markers: Marker[] = [];
    const listen = (ms: number) => {
      this.animator.update(ms);
      for (const { type, time, state, name } of this.animator.events) {
        if (type === "enter") markers.push({ time, name: state ?? "", kind: "label" });
        if (type === "event") markers.push({ time, name: name ?? "", kind: "event" });
      }
    };
    this.#renew();
    for (let ms = this.#nextUpdate(); ms !== null; ms = this.#nextUpdate()) listen(ms);
    listen(0);
    const lengths = this.animator.layers.flatMap(({ tracks }) => tracks.map(({ length }) => length));
    if (this.animator.time === 0) listen(Math.max(0, ...lengths));
    return continuousTimeline(this.animator.time, 1000 / this.movie.frameRate, markers);
  }
}
