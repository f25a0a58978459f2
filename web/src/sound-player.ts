// Plays the sounds that events ask for, through Web Audio. It keeps track of what should be sounding even while nothing
// can be heard, so music joins in at the right place once it is unmuted, has downloaded, or is allowed by the browser.
import { ReelError } from "./error.js";
import type { Sound, SoundCue } from "./sound.js";

export interface SoundPlayerOptions {
  /** Where the sounds go, such as a GainNode of your game's. Default: the speakers. */
  destination?: AudioNode | undefined;
  muted?: boolean | undefined;
}

/** What a SoundPlayer reads of a player's or an animator's event. */
export interface SoundEvent {
  sound?: SoundCue;
  type?: string;
  track?: number;
  role?: string;
}

/** One playing copy of a sound. */
interface Voice {
  cue: SoundCue;
  track: number | undefined;
  /** On the SoundPlayer's clock. */
  began: number;
  /** Only while it can be heard. */
  node?: AudioBufferSourceNode | undefined;
}

/** As in Flash, further sounds are not started. */
const MAX_VOICES = 32;
/** A sound that is ready within this time is played from its start, since losing its attack would be worse than the lag. */
const TOLERATED_LAG_MS = 100;

let sharedContext: AudioContext | undefined;

/** A browser keeps a page silent until the user has clicked, tapped or typed in it. */
function openSpeakers(): AudioNode {
  if (!sharedContext) {
    const context = new AudioContext();
    for (const type of ["click", "keydown", "touchend"]) addEventListener(type, () => context.resume(), true);
    sharedContext = context;
  }
  return sharedContext.destination;
}

const lengthOf = ({ start, end, plays }: SoundCue) => (end - start) * plays;
const isStream = ({ cue }: Voice) => cue.command === "restart";

/** Plays movies' sounds. Give it the events after each update: `sounds.handle(hero.events)`. */
export class SoundPlayer {
  /** Called once for each file that cannot be fetched or decoded. Default: it is reported as uncaught. */
  onerror: ((error: unknown) => void) | null = null;

  readonly #voices = new Set<Voice>();
  readonly #loading = new WeakMap<Sound, Promise<void>>();
  readonly #buffers = new WeakMap<Sound, AudioBuffer>();
  #destination: AudioNode | undefined;
  #muted: boolean;
  #pausedAt: number | undefined;
  #timePaused = 0;

  constructor({ destination, muted = false }: SoundPlayerOptions = {}) {
    this.#destination = destination;
    this.#muted = muted;
  }

  /** Muted sounds run on in silence. Nothing is fetched for them. */
  get muted(): boolean {
    return this.#muted;
  }

  set muted(muted: boolean) {
    this.#muted = muted;
    this.#refresh();
  }

  /** Paused sounds go on later from where they were. */
  get paused(): boolean {
    return this.#pausedAt !== undefined;
  }

  set paused(paused: boolean) {
    const now = this.#now();
    this.#pausedAt = paused ? now : undefined;
    this.#timePaused = performance.now() - now;
    this.#refresh();
  }

  /** Fetches and decodes sounds in advance, such as `movie.sounds`. Otherwise each is loaded when it is first heard. */
  async load(sounds: readonly Sound[]): Promise<void> {
    await Promise.all(sounds.map((sound) => this.#loading.get(sound) ?? this.#load(sound)));
  }

  /** Obeys the cues among the events. An animator's track starts no sound while it fades out, and its streams end with it. */
  handle(events: readonly SoundEvent[]): void {
    for (const { sound, type, track, role } of events) {
      if (type === "exit") this.#remove((voice) => isStream(voice) && voice.track === track);
      if (sound && (role !== "fading" || sound.command === "stop")) this.#obey(sound, track);
    }
  }

  /** Plays a sound by itself, as a game does with an exported one. */
  play(sound: Sound, { plays = 1, volume = 1 } = {}): void {
    this.#obey({ sound, command: "start", plays, volume, start: sound.start, end: sound.end });
  }

  /** Stops every copy of a sound, or without one, everything. */
  stop(sound?: Sound): void {
    this.#remove(({ cue }) => !sound || cue.sound === sound);
  }

  /** A streamed sound belongs to its place in the timeline, so call this after a seek, or after `Player.play()`. */
  stopStreams(): void {
    this.#remove(isStream);
  }

  #now(): number {
    return this.#pausedAt ?? performance.now() - this.#timePaused;
  }

  #obey(cue: SoundCue, track?: number): void {
    const now = this.#now();
    this.#remove((voice) => !voice.node && now - voice.began > lengthOf(voice.cue) + TOLERATED_LAG_MS);
    if (cue.command === "stop" || cue.command === "restart") this.stop(cue.sound);
    if (cue.command === "stop" || !(lengthOf(cue) > 0) || this.#voices.size >= MAX_VOICES) return;
    if (cue.command === "start_if_quiet" && [...this.#voices].some((voice) => voice.cue.sound === cue.sound)) return;
    this.#voices.add({ cue, track, began: now });
    this.#refresh();
  }

  #remove(isMeant: (voice: Voice) => boolean): void {
    for (const voice of [...this.#voices].filter(isMeant)) {
      voice.node?.stop();
      this.#voices.delete(voice);
    }
  }

  #output(): AudioNode {
    this.#destination ??= openSpeakers();
    return this.#destination;
  }

  #load(sound: Sound): Promise<void> {
    const decode = async (file: Uint8Array) => {
      // The decoder takes its argument's memory away, so it gets a copy.
      const buffer = await this.#output()
        .context.decodeAudioData(new Uint8Array(file).buffer)
        .catch(({ message }) => {
          throw new ReelError("bad_format", `${sound.file}: cannot decode the sound: ${message}`);
        });
      this.#buffers.set(sound, buffer);
      this.#refresh();
    };
    const loading = sound
      .read()
      .then(decode)
      .catch((error) => (this.onerror ?? reportError)(error));
    this.#loading.set(sound, loading);
    return loading;
  }

  /** Gives a node to each voice that can now be heard, and takes it from the others. */
  readonly #refresh = (): void => {
    for (const voice of this.#voices) {
      if (this.#muted || this.paused) {
        voice.node?.stop();
        voice.node = undefined;
      } else if (!voice.node) {
        const { context } = this.#output();
        const buffer = this.#buffers.get(voice.cue.sound);
        if (!buffer) this.load([voice.cue.sound]);
        else if (context.state === "running") this.#sound(voice, buffer);
        else context.addEventListener("statechange", this.#refresh, { once: true });
      }
    }
  };

  #sound(voice: Voice, buffer: AudioBuffer): void {
    const { start, end, volume } = voice.cue;
    const lag = this.#now() - voice.began;
    const skipped = lag > TOLERATED_LAG_MS || isStream(voice) ? lag : 0;
    const left = lengthOf(voice.cue) - skipped;
    if (left <= 0) {
      this.#voices.delete(voice);
      return;
    }
    const output = this.#output();
    const { context } = output;
    const node = new AudioBufferSourceNode(context, {
      buffer,
      loop: true,
      loopStart: start / 1000,
      loopEnd: end / 1000,
    });
    node.connect(new GainNode(context, { gain: volume })).connect(output);
    node.onended = () => voice.node === node && this.#voices.delete(voice);
    node.start(0, (start + (skipped % (end - start))) / 1000, Math.min(left / 1000, Number.MAX_SAFE_INTEGER));
    voice.node = node;
  }
}
