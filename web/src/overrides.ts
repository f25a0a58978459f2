// Changes that a game makes to a movie's parts: hiding, tinting, moving, holding, swapping and skins.
import { ReelError } from "./error.js";
import { type ColorTransform, fullColor, type Matrix } from "./geometry.js";
import type { Movie } from "./movie.js";
import { c, heap, NONE } from "./native.js";
import { Resource } from "./resource.js";

/** @internal */
export const COLOR_MATRIX_SIZE = 20;

/** @internal Calls C with the matrix as floats, or with NULL. */
export function withColorMatrix(matrix: readonly number[] | null, call: (floats: number) => void): void {
  if (matrix && matrix.length !== COLOR_MATRIX_SIZE) {
    throw new ReelError("bad_value", `a colour matrix has ${COLOR_MATRIX_SIZE} numbers, not ${matrix.length}`);
  }
  heap.scoped(() => call(matrix ? heap.copy(new Uint8Array(Float32Array.from(matrix).buffer)).data : 0));
}

/**
 * Changes to how a movie looks. A path is `hat` for every instance of that name, `head/hat` for those whose nearest
 * named ancestor is `head`, or the `path` of a Part. An unknown one throws, listing the movie's names.
 */
export class Overrides extends Resource {
  readonly movie: Movie;

  /** Players and animators make their own; make one yourself to share it between many. */
  constructor(movie: Movie) {
    super(c.reel_overrides_create(movie.pointer, null), c.reel_overrides_destroy);
    this.movie = movie;
    this.borrow(movie);
  }

  /** `false` also shows what the artist hid. */
  hide(path: string, hidden = true): void {
    c.reel_overrides_hide(this.pointer, this.#part(path), hidden);
  }

  tint(path: string, color: ColorTransform): void {
    c.reel_overrides_tint(this.pointer, this.#part(path), fullColor(color));
  }

  /** Applies before the instance's own, so a rotation turns it about its registration point. */
  transform(path: string, matrix: Matrix): void {
    c.reel_overrides_transform(this.pointer, this.#part(path), matrix);
  }

  /** A palette swap: four rows of five, whose fifth is an offset in 0..255. `null` undoes it. */
  colorMatrix(path: string, matrix: readonly number[] | null): void {
    withColorMatrix(matrix, (floats) => c.reel_overrides_color_matrix(this.pointer, this.#part(path), floats));
  }

  /** Makes each draw list note where the part was drawn, under `id`: see `DrawList.slots`. `null` undoes it. */
  slot(path: string, id: number | null = 0, side: "behind" | "in_front" = "behind"): void {
    c.reel_overrides_slot(this.pointer, this.#part(path), id ?? NONE, side);
  }

  /** Stops a clip on a frame or a label, while the clips inside it play on. `null` lets it play again. */
  hold(path: string, at: number | string | null): void {
    if (typeof at === "string") c.reel_overrides_hold_label(this.pointer, this.#part(path), at);
    else c.reel_overrides_hold_frame(this.pointer, this.#part(path), at ?? NONE);
  }

  /** Shows another symbol in the instance's place, by its exported name or its id. `null` undoes it. */
  swap(path: string, symbol: string | number | null): void {
    c.reel_overrides_swap(this.pointer, this.#part(path), symbol === null ? null : String(symbol));
  }

  /** Chooses a skin for one slot, by its path, exported name or id, or for every slot that has it. */
  skin(skin: string, slot?: string | number): void {
    c.reel_overrides_skin(this.pointer, slot === undefined ? null : String(slot), skin);
  }

  /** Undoes a `skin()` with the same arguments, in the slots where no later one has replaced it. */
  removeSkin(skin: string, slot?: string | number): void {
    c.reel_overrides_remove_skin(this.pointer, slot === undefined ? null : String(slot), skin);
  }

  /** Undoes every change to one path, or without one, every change and skin. */
  clear(path?: string): void {
    if (path === undefined) c.reel_overrides_reset(this.pointer);
    else c.reel_overrides_clear(this.pointer, this.#part(path));
  }

  #part(path: string) {
    return c.reel_movie_find_part(this.movie.pointer, path);
  }
}
