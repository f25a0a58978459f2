// The data that `reel preview` puts into the page. src/cli/preview/project.c and gallery.c write it.
import type { Movie, Picture, Root } from "../../src/api.js";

export interface TextFile {
  name: string;
  text: string;
}

export interface BinaryFile {
  name: string;
  base64: string;
}

export interface Warning {
  code: string;
  message: string;
}

interface AnyProject {
  title: string;
  warnings: Warning[];
  /** Keyframe files, named as a script would name them. */
  animations?: TextFile[];
}

export interface MovieProject extends AnyProject {
  bundle: BinaryFile[];
  sounds: BinaryFile[];
  root: Root;
  noScripts: boolean;
  controller?: TextFile;
  actions?: TextFile;
}

/** `image` is a file in base64. */
export type PackedPicture = { name: string; background: boolean } & ({ bundle: BinaryFile[] } | { image: string });

export interface SceneProject extends AnyProject {
  script: TextFile;
  lineMs: number;
  pictures: PackedPicture[];
}

export type Project = MovieProject | SceneProject;

export interface GalleryEntry {
  /** Its files in the gallery's folder are ID.js and ID.webp. */
  id: string;
  path: string;
  card?: { thumbnail: boolean; warnings: number; animations: string[] } | null;
  failure?: Warning;
}

export interface Gallery {
  title: string;
  folder: string;
  entries: GalleryEntry[];
}

export interface NamedPicture {
  name: string;
  background: boolean;
  picture: Picture;
}

export function decodeBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export function loadBundle(bundle: BinaryFile[]): Promise<Movie> {
  return reel.Movie.load(
    new Map(bundle.map(({ name, base64 }) => [name.replace(/^(\.\/)+/, ""), decodeBase64(base64)])),
  );
}

export async function loadPicture(packed: PackedPicture): Promise<NamedPicture> {
  const picture = await ("bundle" in packed
    ? loadBundle(packed.bundle)
    : reel.Texture.load(decodeBase64(packed.image)));
  return { name: packed.name, background: packed.background, picture };
}
