// A movie's sounds, and what its events ask of them. sound-player.ts plays them.
import { ReelError } from "./error.js";
import type { Folder } from "./files.js";
import { c, heap, times } from "./native.js";

/** One of a movie's sound files. */
export interface Sound {
  /** The exported name, or else the id. A timeline's streamed sound is "stream" or "stream-ID". */
  name: string;
  /** An MP3 or a WAV, by its path in the bundle. */
  file: string;
  /** The part of the file that is the sound, in milliseconds. An MP3 begins with some silence of its encoder's. */
  start: number;
  end: number;
  /** Gets the file from where the movie came from. Loading a movie fetches none of its sounds. */
  read(): Promise<Uint8Array>;
}

/** What an event asks the host to do with a sound. */
export interface SoundCue {
  sound: Sound;
  /**
   * "start" plays it over any copy that is still playing, and "start_if_quiet" only if there is none. "stop" stops every
   * copy. "restart" stops it and then plays it: a streamed sound comes in such pieces.
   */
  command: "start" | "start_if_quiet" | "restart" | "stop";
  /** How often it plays in a row: 1 or more. */
  plays: number;
  /** From 0 to 1. */
  volume: number;
  /** The part of the file to play each time, in milliseconds. */
  start: number;
  end: number;
}

/** @internal */
export function listSounds(movie: number, bundle: Folder): Sound[] {
  const sounds = times(c.reel_movie_sound_count(movie), (index) => c.reel_movie_sound(movie, index));
  const folder = bundle.keepingOnly(sounds.map(({ file }) => file as string));
  return sounds.map((sound) => soundIn(folder, sound as Omit<Sound, "read">));
}

function soundIn(folder: Folder, { name, file, start, end }: Omit<Sound, "read">): Sound {
  async function read() {
    const bytes = await folder.read(file);
    if (!bytes) throw new ReelError("unreadable", `${folder.describe(file)}: cannot read: there is no such file`);
    return bytes;
  }
  return { name, file, start, end, read };
}

/** @internal Gives `sound` to the events that have a cue. `find` fills a C struct for the event of that index. */
export function addCues<Event extends { sound?: SoundCue }>(
  events: Event[],
  sounds: readonly Sound[],
  find: (index: number, cue: number) => boolean,
): Event[] {
  if (sounds.length === 0) return events;
  for (const [index, event] of events.entries()) {
    const cue = heap.readFilled("reel_sound_cue", (out) => find(index, out));
    if (cue) event.sound = { ...cue, sound: sounds[cue.sound] as Sound };
  }
  return events;
}
