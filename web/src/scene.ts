// Loads a WebGAL script with the pictures and animations that it names.
import { ReelError } from "./error.js";
import { type FileContents, type Files, Folder, hooks, isAddress, staysInside, toBytes } from "./files.js";
import { Movie } from "./movie.js";
import { c, download, heap, init, resolveUrl, times } from "./native.js";
import { Resource } from "./resource.js";
import { decodeFile, decoderOf, type LoadOptions, Texture } from "./texture.js";

/** What an object of the stage shows. */
export type Picture = Movie | Texture;

export interface SceneOptions extends LoadOptions {
  /** The game: a folder, or files in memory, with figure/, background/ and animation/. */
  game?: string | URL | Files | undefined;
  /** Pictures that you have loaded, by their names in the script or as "figure/NAME". They come before the game's. */
  pictures?: Readonly<Record<string, Picture>> | undefined;
  /** Do not look in animation/, which spares a failed request for each built-in that the script names. */
  builtInsOnly?: boolean | undefined;
  /** How long a line of dialogue holds the picture. Default: 1500. */
  lineMs?: number | undefined;
  /** The script's name in messages. */
  file?: string | undefined;
}

const IMAGE_FILE = /\.(png|jpe?g|webp|gif|avif)$/i;

/** A movie is a bundle's folder or animation file. For `hero.swf` it is the folder `hero` that converting it makes. */
async function loadPicture(folder: Folder, file: string, options: LoadOptions): Promise<Picture | undefined> {
  if (!staysInside(file)) throw new ReelError("bad_value", `${file}: the path leads out of the game's folder`);
  if (IMAGE_FILE.test(file)) {
    if (!decoderOf(options)) return undefined;
    return new Texture(await decodeFile(await folder.read(file), folder.describe(file), options), file);
  }
  const [, path, name] = file.replace(/\.swf$/i, "").match(/^(.*?)([^\\/]*\.(?:json|reel))?$/is) ?? [];
  return Movie.loadFrom(path ? folder.inside(path) : folder, name ?? "", options);
}

/** A WebGAL script with its animations and pictures. It never changes; any number of stages may play it. */
export class Scene extends Resource {
  /** The time from which nothing but a looping movie moves. */
  readonly length: number;
  /** What was skipped or could not be loaded, each with the line of its statement. */
  readonly warnings: ReelError[];
  /** @internal Those of the warnings that are about a picture which did not load. */
  readonly missing: ReelError[] = [];
  /** @internal The loaded pictures, by their indexes in the C scene. */
  readonly pictures: (Picture | undefined)[] = [];

  private constructor(scene: number, warnings: ReelError[]) {
    super(scene, c.reel_scene_destroy);
    this.length = c.reel_scene_length(scene);
    this.warnings = warnings;
  }

  /** Loads a script from its address. The game is by default the folder above its own, as in game/scene/start.txt. */
  static async load(address: string | URL, options: SceneOptions = {}): Promise<Scene> {
    const url = resolveUrl(address);
    const script = await download(url, options.request);
    if (!script) throw new ReelError("unreadable", `${url}: cannot read: there is no such file`);
    return Scene.parse(script, { file: String(address), game: new URL(`..${url.search}`, url), ...options });
  }

  /** Reads a script's text, and loads what it names. */
  static async parse(script: FileContents, options: SceneOptions = {}): Promise<Scene> {
    await init();
    const { game = {}, file = "scene", lineMs = 1500 } = options;
    const folder = isAddress(game) ? Folder.around(game, /^$/, options.request)[0] : new Folder(game);
    const desc = { ...hooks(), file, lineMs, animations: options.builtInsOnly ? null : "animation" };
    const parse = () => c.reel_scene_parse(heap.copy(toBytes(script)), desc);
    const scene = new Scene(...(await folder.load(parse, c.reel_scene_destroy)));
    const count = c.reel_scene_picture_count(scene.pointer);
    await Promise.all(times(count, (index) => scene.#addPicture(index, folder, { ...options, file })));
    return scene;
  }

  /** The line of the last statement that has run by `ms`, from 1; 0 if there is none. */
  lineAt(ms: number): number {
    return c.reel_scene_line_at(this.pointer, ms);
  }

  /** When the statement on a line runs, from 1. A comment or a blank line goes with the next statement. */
  lineTime(line: number): number {
    return c.reel_scene_line_time(this.pointer, line);
  }

  async #addPicture(index: number, game: Folder, options: SceneOptions): Promise<void> {
    const { file, background, line } = c.reel_scene_picture_at(this.pointer, index);
    const name = file ?? "";
    const folder = background ? "background" : "figure";
    const key = [`${folder}/${name}`, name].find((key) => Object.hasOwn(options.pictures ?? {}, key));
    const given = key === undefined ? undefined : options.pictures?.[key];
    try {
      const picture = given ?? (await loadPicture(game.inside(folder), name, options));
      this.borrow(picture);
      this.pictures[index] = picture;
      // The scene has borrowed it, so it is freed with the scene.
      if (!given) picture?.destroy();
    } catch (error) {
      if (!(error instanceof ReelError)) throw error;
      const warning = new ReelError(error.code, `${options.file}:${line}: ${error.message}`, line);
      this.warnings.push(warning);
      this.missing.push(warning);
    }
  }
}
