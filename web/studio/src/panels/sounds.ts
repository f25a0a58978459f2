// The list of a movie's sounds.

import { byId, fill, html, rove } from "../dom.js";
import { seconds } from "../format.js";
import { requestFrame } from "../frames.js";
import type { Warning } from "../project.js";
import type { MovieSession } from "../sessions/movie.js";

/**
 * The list of sounds, in which a click plays one: those that a game starts from its code are heard in no other way.
 * Gives an array that fills with the faults of sounds that cannot be played.
 */
export function showSounds({ movie, sounds }: MovieSession): Warning[] {
  const faults: Warning[] = [];
  if (!sounds) return faults;
  const preview = new reel.SoundPlayer();
  preview.onerror = sounds.onerror = (error) => {
    const fault = error instanceof reel.ReelError ? error : { code: "unreadable", message: String(error) };
    if (!faults.some(({ message }) => message === fault.message)) faults.push(fault);
    requestFrame();
  };
  // A short sound would be over before it was decoded.
  byId("sound").addEventListener("click", () => sounds.load(movie.sounds), { once: true });

  let clicked = { sound: movie.sounds[0], ends: 0 };
  const buttons = movie.sounds.map((sound) => {
    const length = sound.end - sound.start;
    const name = html("span", { class: "name" }, sound.name);
    const button = html("button", { title: `Play or stop ${sound.name}` }, name, html("small", {}, seconds(length)));
    button.onclick = () => {
      const stops = sound === clicked.sound && performance.now() < clicked.ends;
      clicked = { sound, ends: stops ? 0 : performance.now() + length };
      preview.stop();
      if (!stops) preview.play(sound);
    };
    return button;
  });
  fill(byId("sounds"), buttons);
  rove(byId("sounds"));
  byId("sounds-section").hidden = false;
  return faults;
}
