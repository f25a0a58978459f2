// A folder of files, on a server or in memory. C's loaders cannot wait for a download, so Folder.load() runs a loader,
// fetches the files that it asked for, and runs it again.
import type { ReelError } from "./error.js";
import { c, download, resolveUrl, withHost } from "./native.js";

export type FileContents = string | ArrayBuffer | Uint8Array;
/** Files in memory, by their paths: "animation.json", "atlas-0.png" and so on. */
export type Files = Readonly<Record<string, FileContents>> | ReadonlyMap<string, FileContents>;

export function toBytes(contents: FileContents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  return contents instanceof Uint8Array ? contents : new Uint8Array(contents);
}

/** The text of JSON that may be given as text, as bytes or as a value. */
export function jsonBytes(json: FileContents | object): Uint8Array {
  const isFile = typeof json === "string" || json instanceof ArrayBuffer || json instanceof Uint8Array;
  return toBytes(isFile ? json : JSON.stringify(json));
}

export const isAddress = (source: unknown): source is string | URL =>
  typeof source === "string" || source instanceof URL;

/** A folder, on a server or in memory. */
export class Folder {
  readonly #known: Map<string, FileContents | undefined>;
  readonly #base: URL | undefined;
  readonly #request: RequestInit | undefined;
  readonly #prefix: string;

  /** An address's file name is ignored. Its query is added to the address of every file. */
  constructor(source: URL | Files, request?: RequestInit, prefix = "") {
    this.#base = source instanceof URL ? source : undefined;
    this.#known = source instanceof Map ? new Map(source) : new Map(this.#base ? [] : Object.entries(source));
    this.#request = request;
    this.#prefix = prefix;
  }

  /** Splits an address into its folder and its file name. If `isFile` does not match, all of it is the folder. */
  static around(address: string | URL, isFile: RegExp, request?: RequestInit): [Folder, string] {
    const url = resolveUrl(address);
    if (!isFile.test(url.pathname)) url.pathname = url.pathname.replace(/\/?$/, "/");
    const name = url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
    return [new Folder(url, request), decodeURIComponent(name.replace(/%(?![\da-f]{2})/gi, "%25"))];
  }

  inside(path: string): Folder {
    const folder = path.replace(/\/?$/, "/");
    if (this.#base) return new Folder(this.#url(folder, this.#base), this.#request);
    return new Folder(this.#known as Files, undefined, this.#prefix + folder);
  }

  /** The same folder, holding on to no file's contents but these. */
  keepingOnly(paths: readonly string[]): Folder {
    const kept = paths.map((path) => [path, this.#peek(path)] as const);
    return new Folder(this.#base ?? (new Map(kept) as Files), this.#request);
  }

  /** A file's full name, for messages. */
  describe(path: string): string {
    return this.#base ? this.#url(path, this.#base).href : this.#prefix + path;
  }

  async read(path: string): Promise<Uint8Array | undefined> {
    if (this.#base && !this.#known.has(path)) {
      this.#known.set(path, await download(this.#url(path, this.#base), this.#request));
    }
    return this.#peek(path);
  }

  /**
   * Runs a C loader again and again, until every file that it asks for has been fetched or found missing. `discard`
   * frees the result of a run that succeeded without a file which had not been fetched yet.
   */
  async load(loader: () => number, discard: (result: number) => void): Promise<[number, ReelError[]]> {
    for (;;) {
      const wanted = new Set<string>();
      const warnings: ReelError[] = [];
      const read = (path: string) => {
        if (this.#base && !this.#known.has(path)) wanted.add(path);
        return this.#peek(path);
      };
      let paths: string[];
      try {
        const result = withHost({ read, warn: (warning) => warnings.push(warning) }, loader);
        if (wanted.size === 0) return [result, warnings];
        discard(result);
        paths = [...wanted];
      } catch (error) {
        if (wanted.size === 0) throw error;
        // Only the first is fetched: the rest may be fallbacks for it, and asking for those would log 404s.
        paths = [...wanted].slice(0, 1);
      }
      await Promise.all(paths.map((path) => this.read(path)));
    }
  }

  #peek(path: string): Uint8Array | undefined {
    const contents = this.#known.get(this.#prefix + path.replace(/^(\.\/)+/, ""));
    return contents === undefined ? undefined : toBytes(contents);
  }

  #url(path: string, base: URL): URL {
    const url = new URL(`./${path.split(/[\\/]/).map(encodeURIComponent).join("/")}`, base);
    url.search = base.search;
    return url;
  }
}

/** Whether a path from a script stays inside its folder. */
export const staysInside = (path: string) => !/^[\\/]|^.:|(^|[\\/])\.\.[. ]*([\\/]|$)/.test(path);

/** The callbacks for the `files`, `warnings` and `pictures` of a C desc. */
export const hooks = () => c.reel_web_get_hooks();
