// Questions about the parts of one pose: which of them a click means, and which path finds it in other animations.
import type { Movie, Part, PartNode } from "../../../src/api.js";

/** A clip that holds more than this share of the picture's shapes is the character, and not a part of it. */
const WHOLE_SHARE = 0.75;
/** A clip without a name is a part if it holds no clips, or at most this many shapes, or this share of them. */
const PART_SHAPES = 8;
const PART_SHARE = 1 / 3;

const isShape = ({ frameCount }: Part) => frameCount === 0;

const countShapes = (part: PartNode): number =>
  isShape(part) ? 1 : part.children.reduce((sum, child) => sum + countShapes(child), 0);

export class PartIndex {
  readonly roots: PartNode[];
  /** Parents first. */
  readonly parts: PartNode[] = [];
  readonly #movie: Movie;
  readonly #parents = new Map<Part, PartNode>();

  constructor(movie: Movie, roots: PartNode[]) {
    this.#movie = movie;
    this.roots = roots;
    const add = (part: PartNode) => {
      this.parts.push(part);
      for (const child of part.children) {
        this.#parents.set(child, part);
        add(child);
      }
    };
    roots.forEach(add);
  }

  /** The same instance, which may come from another look at the pose. */
  find({ path, symbolId }: Part): PartNode | undefined {
    return this.parts.find((part) => part.path === path && part.symbolId === symbolId);
  }

  /** Outermost first. */
  ancestorsOf(part: Part): PartNode[] {
    const parent = this.#parents.get(part);
    return parent ? [...this.ancestorsOf(parent), parent] : [];
  }

  /**
   * What a click on a shape means: the innermost instance that the artist named, or else the largest small clip. The
   * shape itself seldom lasts, since a clip swaps its shapes from frame to frame.
   */
  meantBy(shape: PartNode): PartNode {
    const total = this.roots.reduce((sum, root) => sum + countShapes(root), 0);
    const clips = this.ancestorsOf(shape).filter((clip) => countShapes(clip) <= Math.max(total * WHOLE_SHARE, 1));
    const named = [...clips, shape].reverse().find(({ name }) => name);
    const isPart = (clip: PartNode) =>
      countShapes(clip) <= Math.max(total * PART_SHARE, PART_SHAPES) || clip.children.every(isShape);
    return named ?? clips.find(isPart) ?? shape;
  }

  /**
   * The paths that find a part in any animation, as one by depths does not: its name or else `@SYMBOL`, and the same
   * inside its nearest named ancestor.
   */
  pathsOf(part: Part): [string, ...string[]] {
    const step = this.#stepOf(part);
    const owner = this.#ownerOf(part);
    return owner ? [step, `${this.#stepOf(owner)}/${step}`] : [step];
  }

  /** The short one, unless it would also mean the like part of another, as `hand` does with two arms. */
  pathOf(part: Part): string {
    const [short, long = short] = this.pathsOf(part);
    const isAlike = (other: Part) => (part.name ? other.name === part.name : other.symbolId === part.symbolId);
    const owner = this.#ownerOf(part)?.name;
    return this.parts.some((other) => isAlike(other) && this.#ownerOf(other)?.name !== owner) ? long : short;
  }

  #ownerOf(part: Part): PartNode | undefined {
    const parent = this.#parents.get(part);
    return !parent || parent.name ? parent : this.#ownerOf(parent);
  }

  #stepOf({ name, symbolId, path }: Part): string {
    return name ? name.replace(/^[#@]|[\\/]/g, "\\$&") : (this.#movie.symbolPath(symbolId) ?? path);
  }
}
