// The playback controls under the picture.

import { byId, isPressed, setAttributes, setText, togglePressed } from "./dom.js";
import { seconds } from "./format.js";
import { requestFrame } from "./frames.js";
import { fitMarkerNames, showMarkers } from "./markers.js";
import type { Session, Timeline } from "./sessions/session.js";

/** After a longer gap, such as in a hidden tab, time goes on from where it was. */
const LONGEST_STEP_MS = 250;
/** A seek goes this far into a frame, so that rounding cannot leave it on the one before. */
const INTO_FRAME_MS = 0.001;

/** Playing, pausing, stepping and scrubbing the session that shows. */
export class Transport {
  readonly #scrubber = byId<HTMLInputElement>("scrubber");
  readonly #speed = byId<HTMLSelectElement>("speed");
  readonly #loop = byId("loop");
  readonly #sound = byId("sound");
  readonly #smooth = byId<HTMLInputElement>("smooth");
  #session: Session;
  #shownTimeline: Timeline | null | undefined;
  #playing = false;
  #lastTime: number | undefined;

  constructor(session: Session) {
    this.#session = session;
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    byId("play").onclick = () => {
      this.playing = !this.playing;
    };
    byId("step-back").onclick = () => this.#stepBack();
    byId("step-forward").onclick = () => this.#stepForward();
    this.#loop.onclick = () => {
      const looping = togglePressed(this.#loop);
      this.#session.setLooping?.(looping);
    };
    this.#sound.onclick = () => {
      const { sounds } = this.#session;
      if (sounds) sounds.muted = !togglePressed(this.#sound);
    };
    this.#smooth.onchange = () => this.show(this.#session);
    this.#scrubber.oninput = () => this.seek(this.#scrubber.valueAsNumber * this.#frameMs);
    new ResizeObserver(fitMarkerNames).observe(byId("timeline"));
  }

  show(session: Session): void {
    if (this.#session.sounds && session !== this.#session) this.#session.sounds.paused = true;
    this.#session = session;
    this.#sound.hidden = !session.sounds;
    this.#pauseSounds();
    session.setLooping?.(isPressed(this.#loop));
    session.setSmooth?.(this.#smooth.checked);
    requestFrame();
  }

  get playing(): boolean {
    return this.#playing;
  }

  set playing(playing: boolean) {
    if (playing && this.#session.ended) this.#restart();
    this.#playing = playing;
    this.#pauseSounds();
    this.#lastTime = undefined;
    const action = playing ? "Pause" : "Play";
    setAttributes(byId("play"), { "aria-label": action, title: `${action} (Space)` });
    byId("play-icon").setAttribute("href", `#icon-${action.toLowerCase()}`);
    requestFrame();
  }

  /** It also pauses. */
  seek(ms: number): void {
    this.playing = false;
    this.#session.time = ms + INTO_FRAME_MS;
    this.#pauseSounds();
  }

  /** To the next marker, or with -1 the one before. */
  jump(direction: 1 | -1): void {
    const { timeline, time } = this.#session;
    const ahead = (timeline?.markers ?? []).filter((marker) => (marker.time - time) * direction > 2 * INTO_FRAME_MS);
    const marker = ahead.at(direction > 0 ? 0 : -1);
    if (marker) this.seek(marker.time);
  }

  /** Moves the session on to the frame that is about to be drawn. */
  advance(now: number): void {
    const session = this.#session;
    // A controller with no track may yet start one, so only a picture that has ended stands still.
    if (this.#playing && (session.timeline || !session.ended)) {
      session.update(Math.min(now - (this.#lastTime ?? now), LONGEST_STEP_MS) * Number(this.#speed.value));
      if (session.ended && isPressed(this.#loop)) this.#restart();
      else if (session.ended) this.playing = false;
      requestFrame();
    }
    this.#lastTime = this.#playing ? now : undefined;
    this.#showPosition();
  }

  get #frameMs(): number {
    return this.#session.timeline?.frameMs ?? 1;
  }

  get #frame(): number {
    const { timeline, time, ended } = this.#session;
    const last = timeline?.lastFrame ?? 0;
    return ended ? last : Math.min(Math.floor((time + INTO_FRAME_MS / 2) / this.#frameMs), last);
  }

  /** Sounds ring on past the end of an animation. */
  #pauseSounds(): void {
    const { sounds, ended } = this.#session;
    if (sounds) sounds.paused = !this.#playing && !ended;
  }

  #restart(): void {
    if (this.#session.restart) this.#session.restart();
    else this.#session.time = 0;
  }

  /** Where loops differ, it stops at the very beginning: the next frame after the last would be another picture. */
  #stepBack(): void {
    const session = this.#session;
    const { timeline, loops } = session;
    const last = (timeline?.lastFrame ?? 0) * this.#frameMs;
    let ms = (this.#frame - 1) * this.#frameMs;
    if (ms < 0 && loops) ms = last - (timeline?.length ?? 0);
    else if (ms < 0) ms = loops === undefined && isPressed(this.#loop) ? last : 0;
    this.playing = false;
    if (session.rewind) session.rewind(ms + INTO_FRAME_MS);
    else session.time = ms + INTO_FRAME_MS;
    this.#pauseSounds();
  }

  /** It plays to the next frame instead of seeking, so that a cross-fade can be stepped through. */
  #stepForward(): void {
    const session = this.#session;
    this.playing = false;
    session.sounds?.stop();
    if (!session.ended) session.update(Math.max((this.#frame + 1) * this.#frameMs + INTO_FRAME_MS - session.time, 0));
    else if (isPressed(this.#loop)) this.#restart();
  }

  #showPosition(): void {
    const { timeline, time, loops } = this.#session;
    if (timeline !== this.#shownTimeline) this.#showTimeline(timeline);
    const frame = this.#frame;
    const clock = timeline ? `${(time / 1000).toFixed(2)} / ${seconds(timeline.length)}` : "";
    this.#scrubber.valueAsNumber = frame;
    this.#scrubber.style.setProperty("--played", String(frame / (timeline?.lastFrame || 1)));
    // A screen reader would never finish reading a value that changes with every frame.
    if (!this.#playing) this.#scrubber.ariaValueText = `frame ${frame}, ${clock}`;
    setText(byId("clock-frame"), timeline ? `Frame ${frame}` : "");
    setText(byId("clock-time"), loops ? `${clock}, loop ${loops + 1}` : clock);
  }

  #showTimeline(timeline: Timeline | null): void {
    this.#shownTimeline = timeline;
    byId<HTMLFieldSetElement>("transport").disabled = !timeline;
    this.#scrubber.max = String(timeline?.lastFrame ?? 0);
    const span = (timeline?.lastFrame || 1) * this.#frameMs;
    showMarkers(timeline?.markers ?? [], span, (time) => this.seek(time));
  }
}
