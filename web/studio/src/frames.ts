// The page draws only when asked to, so a paused studio costs nothing.
import { showFailure } from "./dom.js";

const listeners: ((now: number) => void)[] = [];
let requested = false;

/** Listeners run in the order that they were added. */
export function onFrame(listener: (now: number) => void): void {
  listeners.push(listener);
}

export function requestFrame(): void {
  if (requested) return;
  requested = true;
  requestAnimationFrame((now) => {
    requested = false;
    try {
      for (const listener of listeners) listener(now);
    } catch (error) {
      showFailure(error);
    }
  });
}
