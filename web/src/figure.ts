// Gives access to the animator that a stage keeps for each movie figure.
import { Animator } from "./animator.js";
import { ReelError } from "./error.js";
import type { Movie } from "./movie.js";

/**
 * @internal The animator of a stage's movie figure. C frees it when the figure is gone, so each call asks for it anew.
 */
export class Figure extends Animator {
  #find: () => number;

  constructor(movie: Movie, smooth: boolean, find: () => number) {
    super(movie, { smooth }, find());
    this.#find = find;
  }

  override get pointer(): number {
    const pointer = this.#find();
    if (!pointer) throw new ReelError("unknown_target", "the figure has left the stage");
    return pointer;
  }

  /** Does nothing: the stage owns the animator, and goes on drawing with its overrides. */
  override destroy(): void {}

  /** The stage calls this once the figure is gone. */
  release(): void {
    this.#find = () => 0;
    super.destroy();
  }
}
