// The base class of Player and Animator, and the parts that it reports.
import type { DrawList, Playable } from "./draw-list.js";
import { ReelError } from "./error.js";
import type { reel_part_info, reel_pose } from "./generated/api.js";
import { type Blend, type Matrix, matrixAt, type Point, type Rect } from "./geometry.js";
import type { Movie, Root } from "./movie.js";
import { c, heap, readText, withHost } from "./native.js";
import { Overrides } from "./overrides.js";
import { Resource } from "./resource.js";
import type { Sound } from "./sound.js";

export interface CharacterOptions {
  /** Default: "auto". */
  root?: Root | undefined;
  /** Interpolate between frames instead of stepping as Flash does. */
  smooth?: boolean | undefined;
  /** Ignore frame actions, and let skin slots play through their frames until a skin is chosen. */
  noScripts?: boolean | undefined;
}

/** One instance in the present pose. */
export interface Part {
  /** A path that finds this instance and no other, even if it has no name. */
  path: string;
  /** The instance's name, or "". */
  name: string;
  /** The exported name of what it shows, or "". */
  symbolName: string;
  symbolId: number;
  /** How deeply it is nested: 0 on the root timeline. */
  level: number;
  /** Its depth in its parent's timeline. */
  depth: number;
  /** The frame that a clip is on. A shape has no frames. */
  frame: number;
  frameCount: number;
  /** From the part to the world. Use it to attach things. */
  matrix: Matrix;
  blend: Blend;
  filterCount: number;
  isMask: boolean;
  /** Whether it, or one of its ancestors, is hidden. */
  hidden: boolean;
}

export interface PartNode extends Part {
  /** In drawing order. */
  children: PartNode[];
}

export interface Hit {
  /** The topmost shape under the point. */
  shape: Part;
  /** The innermost named instance around it, or the shape again if there is none. */
  named: Part;
}

/** @internal The C functions in which a player and an animator differ. */
export interface CharacterFunctions {
  destroy(pointer: number): void;
  setTransform(pointer: number, transform: Matrix): void;
  setAlpha(pointer: number, alpha: number): void;
  setOverrides(pointer: number, overrides: number): boolean;
  bounds(pointer: number): Rect;
  pose(pointer: number): reel_pose;
  hit(pointer: number, point: Point, hit: number): boolean;
}

/** What players and animators share: a place in the world, overrides, and questions about the present pose. */
export abstract class Character extends Resource implements Playable {
  readonly #movie: Movie | undefined;
  readonly #functions: CharacterFunctions;
  #overrides: Overrides | undefined;
  #ownsOverrides = false;
  #transform = matrixAt(0, 0);
  #alpha = 1;

  /** @internal */
  protected constructor(pointer: number, movie: Movie | undefined, functions: CharacterFunctions) {
    super(pointer, functions.destroy);
    this.#movie = movie;
    this.#functions = functions;
    this.borrow(movie);
  }

  /** Advances by `ms`. */
  abstract update(ms: number): void;
  /** Appends the present pose to the list. */
  abstract draw(list: DrawList): void;

  get movie(): Movie {
    if (!this.#movie) throw new ReelError("bad_value", "the animator's controller has no movie");
    return this.#movie;
  }

  /** @internal */
  protected get sounds(): readonly Sound[] {
    return this.#movie?.sounds ?? [];
  }

  /** Places it in the world. Assign a whole matrix, such as `matrixAt(x, y)`. */
  get transform(): Readonly<Matrix> {
    return this.#transform;
  }

  set transform(transform: Readonly<Matrix>) {
    this.#functions.setTransform(this.pointer, transform);
    this.#transform = transform;
  }

  /** Fades it as one picture, so that its parts do not show through each other. */
  get alpha(): number {
    return this.#alpha;
  }

  set alpha(alpha: number) {
    this.#functions.setAlpha(this.pointer, alpha);
    this.#alpha = alpha;
  }

  /** It makes its own on first use. Assign one Overrides to several characters to share it. */
  get overrides(): Overrides {
    if (!this.#overrides) {
      this.overrides = new Overrides(this.movie);
      this.#ownsOverrides = true;
    }
    return this.#overrides as Overrides;
  }

  set overrides(overrides: Overrides) {
    if (overrides === this.#overrides) return;
    this.#functions.setOverrides(this.pointer, overrides.pointer);
    this.borrow(overrides);
    this.#dropOverrides();
    this.#overrides = overrides;
  }

  /** The box around the present pose in the world, filters included. */
  get bounds(): Rect {
    return this.#functions.bounds(this.pointer);
  }

  /** The tree of instances. On an animator, this, `find()` and `partBounds()` read the track with the most weight. */
  parts(): PartNode[] {
    const visited: reel_part_info[] = [];
    withHost({ visit: (info) => visited.push(info) }, () => c.reel_web_visit(this.#pose()));
    const levels: PartNode[][] = [[]];
    for (const info of visited) {
      const node = { ...this.#describe(info), children: [] };
      levels[info.level]?.push(node);
      levels[info.level + 1] = node.children;
    }
    return levels[0] as PartNode[];
  }

  /** The first instance that a path finds, or null if there is none at this time. */
  find(path: string): Part | null {
    const part = c.reel_movie_find_part(this.movie.pointer, path);
    const info = heap.readFilled("reel_part_info", (out) => c.reel_pose_find(this.#pose(), part, out));
    return info && this.#describe(info);
  }

  /** The box around all the instances that a path finds, in the world. */
  partBounds(path: string): Rect {
    return c.reel_pose_part_bounds(this.#pose(), c.reel_movie_find_part(this.movie.pointer, path));
  }

  /** What is drawn at a point of the world. Transparent pixels do not count. */
  hit(point: Point): Hit | null {
    const hit = heap.readFilled("reel_hit", (out) => this.#functions.hit(this.pointer, point, out));
    return hit && { shape: this.#describe(hit.shape), named: this.#describe(hit.named) };
  }

  override destroy(): void {
    if (this.#ownsOverrides) this.#overrides?.destroy();
    super.destroy();
  }

  #dropOverrides(): void {
    this.giveBack(this.#overrides);
    this.#ownsOverrides = false;
  }

  #pose(): reel_pose {
    return this.#functions.pose(this.pointer);
  }

  #describe({ part, name, symbolName, ...rest }: reel_part_info): Part {
    const path = readText((text, capacity) => c.reel_movie_part_path(this.movie.pointer, part, text, capacity));
    return { path, name: name ?? "", symbolName: symbolName ?? "", ...rest };
  }
}
