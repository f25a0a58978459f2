// C reads files at once, but a browser has to wait for them. So a load is tried, and tried again with what it lacked.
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

  /** Of an address, the part after the last slash is ignored, but its query goes with every file. */
  constructor(source: URL | Files, request?: RequestInit, prefix = "") {
    this.#base = source instanceof URL ? source : undefined;
    this.#known = source instanceof Map ? new Map(source) : new Map(this.#base ? [] : Object.entries(source));
    this.#request = request;
    this.#prefix = prefix;
  }

  /** The folder of an address, and the name in it. An address that `isFile` refuses is itself the folder. */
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

  /** For messages. */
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
   * Runs a C loader until it asks for no file that has not been looked for. `discard` frees the result of a try that
   * went on without one.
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
        // The others may only be what the loader would settle for, and asking for them would log 404s.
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

export const hooks = () => c.reel_web_get_hooks();
