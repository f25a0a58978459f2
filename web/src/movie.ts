// Loads a bundle, and says what is in it.
import { ReelError } from "./error.js";
import { type Files, Folder, hooks, isAddress, staysInside } from "./files.js";
import type { Point, Rect } from "./geometry.js";
import { c, heap, init, NONE, readText, times } from "./native.js";
import { Resource } from "./resource.js";
import { listSounds, type Sound } from "./sound.js";
import { decodeFile, decoderOf, fillPage, type LoadOptions, setOwner } from "./texture.js";

export interface Label {
  /** An event's name has no `event_` prefix. */
  name: string;
  frame: number;
  isEvent: boolean;
}

export interface Animation {
  name: string;
  frameCount: number;
  /** Milliseconds. */
  length: number;
  /** The animation that a frame action goes on to from this one. */
  next: string | null;
  /** The labels and events on its own timeline, in order of time. */
  labels: Label[];
}

/** A sprite, or a graphic such as a shape. */
export interface MovieSymbol {
  /** The exported name, or "". */
  name: string;
  /** Its id in the SWF. */
  id: number;
  frameCount: number;
  labels: Label[];
  isSprite: boolean;
  /** Whether its labels are skins. */
  isSkinSlot: boolean;
}

/** An image of the atlas: a rectangle of one page. */
export interface AtlasImage extends Rect {
  /** Such as "12.png". */
  name: string;
  /** An index into the movie's pages. */
  page: number;
  /** Whether a packer turned it 90 degrees clockwise. */
  rotated: boolean;
}

/** A page of the atlas. */
export interface Page {
  /** Its file in the bundle. */
  name: string;
  width: number;
  height: number;
}

/**
 * What becomes of the translation on the root timeline: "keep" gives the SWF's stage coordinates, "drop" ignores it,
 * and "auto" puts the one object that each animation opens on at the origin.
 */
export type Root = "auto" | "drop" | "keep";

export interface MovieOptions extends LoadOptions {
  /** A texture packer's JSON files, for a bundle that was converted with `--images`. Default: its loose images. */
  atlases?: readonly string[] | undefined;
  /** Memory for recording the clips that repeat, which then draw several times as fast. Default: 4 MiB. */
  precomputeBytes?: number | undefined;
}

const ANIMATION_FILE = /\.(json|reel)$/i;
/** A loose image's "file". Sounds have that member too. */
const IMAGE_MEMBER = /"file"\s*:\s*"([\w-]+\.(?!mp3|wav)\w+)"/g;

/** The images and timelines that `reel convert` made of a SWF. It never changes; any number of players may share it. */
export class Movie extends Resource {
  readonly name: string;
  readonly frameRate: number;
  /** The SWF's stage. */
  readonly stage: Rect;
  /** The point that `--anchor` made the origin. */
  readonly anchor: Point;
  /** The animations of the root timeline. A library of symbols has none; see `suggested`. */
  readonly animations: readonly Animation[];
  readonly pages: readonly Page[];
  /** An event that starts or stops one has a `sound`, which a SoundPlayer obeys. */
  readonly sounds: readonly Sound[];
  /** What was skipped or repaired while loading. */
  readonly warnings: readonly ReelError[];

  readonly #animationsByIndex = new Map<number, Animation>();

  private constructor(movie: number, warnings: ReelError[], folder: Folder) {
    super(movie, c.reel_movie_destroy);
    this.name = c.reel_movie_name(movie) ?? "";
    this.frameRate = c.reel_movie_frame_rate(movie);
    this.stage = c.reel_movie_stage(movie);
    this.anchor = c.reel_movie_anchor(movie);
    this.animations = times(c.reel_movie_animation_count(movie), (index) => this.animationAt(index) as Animation);
    this.pages = times(c.reel_movie_page_count(movie), (index) => {
      const texture = c.reel_movie_page(movie, index);
      setOwner(texture, this, index);
      const { width, height } = c.reel_texture_pixels(texture);
      return { name: c.reel_texture_name(texture) ?? "", width, height };
    });
    this.sounds = listSounds(movie, folder);
    this.warnings = warnings;
  }

  /** Loads a bundle from the address of its folder or its animation file, or from its files in memory. */
  static async load(source: string | URL | Files, options: MovieOptions = {}): Promise<Movie> {
    if (!isAddress(source)) return Movie.loadFrom(new Folder(source), "", options);
    if (/\.swf([?#]|$)/i.test(String(source))) {
      throw new ReelError("unsupported", `${source}: a page plays bundles; make one with "reel convert"`);
    }
    return Movie.loadFrom(...Folder.around(source, ANIMATION_FILE, options.request), options);
  }

  /** @internal `file` is "" for the folder's own animation file. */
  static async loadFrom(folder: Folder, file: string, options: MovieOptions): Promise<Movie> {
    const [[name, animation]] = await Promise.all([findAnimationFile(folder, file), init()]);
    const atlases = await prefetchAtlases(folder, animation, options.atlases);
    const load = () => {
      const desc = { ...hooks(), name: folder.describe(name), atlases: atlases && heap.copyStrings(atlases) };
      return c.reel_movie_load_memory(heap.copy(animation), desc);
    };
    const movie = new Movie(...(await folder.load(load, c.reel_movie_destroy)), folder);
    try {
      if (decoderOf(options)) await Promise.all(movie.pages.map((_, page) => movie.#loadPage(page, folder, options)));
      if (options.precomputeBytes !== undefined) c.reel_movie_precompute(movie.pointer, options.precomputeBytes);
      return movie;
    } catch (error) {
      movie.destroy();
      throw error;
    }
  }

  /**
   * What the artist most likely meant to be played, best first, for a list to choose from: the root's animations,
   * exported symbols and the labels of characters, but no helper clips.
   */
  get suggested(): Animation[] {
    return this.#suggestedIndexes().map((index) => this.animationAt(index) as Animation);
  }

  /** What plays when no animation is named: the root's first, or else a library's likeliest symbol. */
  get defaultAnimation(): Animation | null {
    return this.animationAt(c.reel_movie_default_animation(this.pointer));
  }

  /**
   * Finds an animation of the root, an exported symbol, "SYMBOL/LABEL", or a label that only one sprite has; also
   * `anim_X` as `X`. Throws, listing the names, if there is none.
   */
  animation(name: string): Animation {
    return this.animationAt(this.indexOf(name)) as Animation;
  }

  /** The frame on which a `stop()` freezes an animation whose later frames would have shown more. */
  earlyStop(animation: string): number | null {
    const frame = c.reel_movie_early_stop(this.pointer, this.indexOf(animation));
    return frame === NONE ? null : frame;
  }

  /** The path "@SYMBOL" for a Part's `symbolId`. Unlike a path by depths, it holds in every animation. */
  symbolPath(symbolId: number): string | null {
    const part = c.reel_movie_symbol_part(this.pointer, symbolId);
    return readText((text, capacity) => c.reel_movie_part_path(this.pointer, part, text, capacity)) || null;
  }

  /**
   * The box around every frame of one or more animations, filters included. Default: of every root animation, or in a
   * library every suggested one.
   */
  bounds(animation?: string | readonly string[], root: Root = "auto"): Rect {
    const all = () => (this.animations.length > 0 ? [...this.animations.keys()] : this.#suggestedIndexes());
    return (animation === undefined ? all() : [animation].flat().map((name) => this.indexOf(name)))
      .map((index) => c.reel_pose_animation_bounds({ movie: this.pointer, animation: index, root }))
      .reduce((all, bounds) => c.reel_rect_union(all, bounds), { x: 0, y: 0, width: 0, height: 0 });
  }

  /** The names of the instances, the events or the skins, sorted and without repeats. */
  names(kind: "instances" | "events" | "skins"): string[] {
    const names = c.reel_movie_names(this.pointer, kind, NONE);
    const { items, count } = heap.read("reel_names", names);
    const texts = times(count, (index) => heap.string(heap.view.getUint32(items + 4 * index, true)) ?? "");
    c.reel_names_destroy(names);
    return texts;
  }

  /** Every symbol, in order of id. */
  symbols(): MovieSymbol[] {
    return times(c.reel_movie_symbol_count(this.pointer), (index) => {
      const { labelCount, ...symbol } = c.reel_movie_symbol(this.pointer, index);
      const labels = times(labelCount, (label) => c.reel_movie_symbol_label(this.pointer, index, label));
      return { ...symbol, labels } as MovieSymbol;
    });
  }

  images(): AtlasImage[] {
    const count = c.reel_movie_image_count(this.pointer);
    return times(count, (index) => c.reel_movie_image(this.pointer, index) as AtlasImage);
  }

  /** @internal */
  indexOf(animation: string): number {
    return c.reel_movie_find_animation(this.pointer, animation);
  }

  /** @internal Gives the same object for the same index. */
  animationAt(index: number): Animation | null {
    const known = this.#animationsByIndex.get(index);
    if (known) return known;
    const { name, frameCount, length, next } = c.reel_movie_animation(this.pointer, index);
    if (name === null) return null;
    const labelCount = c.reel_movie_label_count(this.pointer, index);
    const labels = times(labelCount, (label) => c.reel_movie_label(this.pointer, index, label) as Label);
    const animation = { name, frameCount, length, next, labels };
    this.#animationsByIndex.set(index, animation);
    return animation;
  }

  #suggestedIndexes(): number[] {
    const count = c.reel_movie_suggested_count(this.pointer);
    return times(count, (index) => c.reel_movie_suggested_animation(this.pointer, index));
  }

  async #loadPage(page: number, folder: Folder, options: LoadOptions): Promise<void> {
    const { name } = this.pages[page] as Page;
    const pixels = await decodeFile(await folder.read(name), folder.describe(name), options);
    fillPage(this, c.reel_movie_page(this.pointer, page), pixels);
  }
}

/**
 * Fetches in parallel the files that the C loader would ask for one by one: the atlases' JSON, or else the loose
 * images. Returns the names of the atlases for the loader, or undefined to let it try the names that packers use.
 */
async function prefetchAtlases(folder: Folder, animation: Uint8Array, given: readonly string[] | undefined) {
  const fetchAll = (paths: readonly string[]) =>
    Promise.all(paths.filter(staysInside).map((path) => folder.read(path)));
  const text = new TextDecoder().decode(animation);
  const atlases = text.match(/"atlases"\s*:\s*\[([^\]]*)\]/)?.[1]?.match(/(?<=")[\w-]+\.json(?=")/g) ?? given;
  if (atlases) return fetchAll(atlases).then(() => atlases);
  const images = Array.from(text.matchAll(IMAGE_MEMBER), ([, file]) => `images/${file}`);
  return images[0] && (await folder.read(images[0])) ? fetchAll(images).then(() => []) : undefined;
}

async function findAnimationFile(folder: Folder, file: string): Promise<[string, Uint8Array]> {
  for (const name of file ? [file] : ["animation.json", "animation.reel"]) {
    const bytes = await folder.read(name);
    if (bytes) return [name, bytes];
  }
  const cause = file ? "there is no such file" : "it has no animation.json or animation.reel";
  throw new ReelError("unreadable", `${folder.describe(file) || "the bundle"}: cannot read: ${cause}`);
}
