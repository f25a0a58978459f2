// The WebAssembly module: loading it, calling it, and the calls that it makes back.

import { signatures } from "./codecs.js";
import { ReelError } from "./error.js";
import type { Functions, reel_part_info, reel_picture_input } from "./generated/api.js";
import { textImports } from "./libc.js";
import { type CoreExports, Heap } from "./marshal.js";
import { type GlNames, glImports } from "./webgl.js";

/** Where reel.wasm is, or its contents. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

/**
 * What one call into C may ask of JavaScript. None of these may throw, which would skip C's clean-up and leave its
 * stack pointer wrong.
 */
export interface Host {
  read?(path: string): Uint8Array | undefined;
  warn?(warning: ReelError): void;
  picture?(index: number): reel_picture_input | undefined;
  visit?(part: reel_part_info): void;
}

function notReady(): never {
  throw new ReelError("unsupported", "reel is not ready: await init() first");
}

/** The C functions, and the module's memory. Both throw until init() has finished. */
export let c = new Proxy({}, { get: notReady }) as Functions;
export let heap = new Proxy({}, { get: notReady }) as Heap;

/** The module has one host at a time, so C's hooks need not say which. */
let host: Host = {};
let context: GlNames | undefined;
let ready: Promise<void> | undefined;
let instantiated = false;
let defaultSource: () => WasmSource | Promise<WasmSource> = notReady;

export function withHost<Result>(current: Host, work: () => Result): Result {
  const outer = host;
  host = current;
  try {
    return heap.scoped(work);
  } finally {
    host = outer;
  }
}

/** Directs the C renderer's calls at a WebGL context. */
export function withContext<Result>(current: GlNames, work: () => Result): Result {
  context = current;
  try {
    return work();
  } finally {
    current.returnBorrowed();
    context = undefined;
  }
}

export const isReady = (): boolean => instantiated;

/** The browser only gives a classic script's address while that script first runs. */
const scriptAddress = (globalThis.document?.currentScript as HTMLScriptElement | null | undefined)?.src;

/** Finds a file beside a bundler's classic script, which has no `import.meta.url`; failing that, beside the page. */
export const besideScript = (file: string): URL => (scriptAddress ? new URL(file, scriptAddress) : resolveUrl(file));

export function setDefaultSource(source: typeof defaultSource): void {
  defaultSource = source;
}

type NodeFiles = { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> };

/**
 * Node's fetch refuses file: URLs. A plain import would make bundlers look for node:fs. Node 18 has no
 * getBuiltinModule.
 */
async function nodeFiles(): Promise<NodeFiles | undefined> {
  const { process } = globalThis as {
    process?: { versions?: { node?: string }; getBuiltinModule?(name: string): NodeFiles };
  };
  if (!process?.versions?.node) return undefined;
  return process.getBuiltinModule?.("node:fs/promises") ?? new Function('return import("node:fs/promises")')();
}

/** Resolves an address against the page, or under Node against the working directory. */
export function resolveUrl(address: string | URL): URL {
  if (typeof address !== "string" || /^[a-z][\w+.-]+:/i.test(address)) return new URL(address);
  const { process } = globalThis as { process?: { cwd?(): string } };
  const page = globalThis.document?.baseURI ?? globalThis.location?.href;
  if (page) return new URL(address, page);
  const path = /^([a-z]:)?[\\/]/i.test(address) ? address : `${process?.cwd?.()}/${address}`;
  return new URL(`file:///${path.replace(/^\//, "").replace(/[%#?]/g, encodeURIComponent)}`);
}

/** Treats HTML, but not SVG, as a missing file: the server of a single-page app answers every address with its page. */
const unlessHtml = (file: Uint8Array<ArrayBuffer>) =>
  /^\s*<(?!\?xml|svg)/.test(new TextDecoder().decode(file.subarray(0, 64))) ? undefined : file;

/** Gives undefined if there is no such file. */
export async function download(url: URL, request?: RequestInit): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const files = url.protocol === "file:" ? await nodeFiles() : undefined;
  try {
    if (files) return unlessHtml(await files.readFile(url));
    const response = await fetch(url, request);
    if (response.ok) return unlessHtml(new Uint8Array(await response.arrayBuffer()));
    // Object stores answer 403 for a file that is not there.
    if ([403, 404, 410].includes(response.status)) return undefined;
    throw new Error(`the server answered ${response.status}`);
  } catch (cause) {
    const { code, name, message } = cause as Error & { code?: string };
    if (name === "AbortError") throw cause;
    if (code === "ENOENT" || code === "ENOTDIR" || code === "EISDIR") return undefined;
    throw new ReelError("unreadable", `${url}: cannot read: ${message}`);
  }
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof Response) return WebAssembly.compile(await source.arrayBuffer());
  if (typeof source !== "string" && !(source instanceof URL)) return WebAssembly.compile(source);
  const bytes = await download(resolveUrl(source));
  if (!bytes) {
    throw new ReelError("unreadable", `${source}: there is no such file; copy it there, or give init() its address`);
  }
  return WebAssembly.compile(bytes);
}

const hostImports = {
  read(path: number, contents: number): boolean {
    const bytes = host.read?.(heap.string(path >>> 0) ?? "");
    if (!bytes) return false;
    // C frees it, and may keep it for as long as what it loads.
    const data = heap.tryAllocate(bytes.length);
    if (data) heap.bytes.set(bytes, data);
    heap.write("reel_bytes", contents >>> 0, { data, size: bytes.length });
    return data !== 0;
  },
  warn: (warning: number) => host.warn?.(heap.error(warning >>> 0)),
  picture: (index: number, picture: number) => heap.write("reel_picture", picture >>> 0, host.picture?.(index) ?? {}),
  visit: (part: number) => host.visit?.(heap.read("reel_part_info", part >>> 0)),
};

async function instantiate(source: WasmSource | undefined): Promise<void> {
  const gl = glImports(
    () => heap,
    () => context ?? notReady(),
  );
  const instance = await WebAssembly.instantiate(await compile(source ?? (await defaultSource())), {
    host: hostImports,
    math: { sin: Math.sin, cos: Math.cos, pow: Math.pow },
    text: textImports(() => heap),
    gl,
  });
  const exports = instance.exports as unknown as CoreExports & Record<string, (...values: unknown[]) => number>;
  exports._initialize();
  heap = new Heap(exports);
  const bound = Object.entries(signatures).map(([name, type]) => [name, heap.bind(exports[name] ?? notReady, type)]);
  c = Object.fromEntries(bound);
  instantiated = true;
}

/**
 * Loads the WebAssembly module, once: by default the reel.wasm beside this script. Each `load()` does so by itself, so
 * call this only to give another source, or to make a Stage, a Texture or a Tween, or draw, with nothing loaded.
 */
export function init(source?: WasmSource): Promise<void> {
  ready ??= instantiate(source).catch((error) => {
    ready = undefined;
    throw error;
  });
  return ready;
}

/** For the C functions that fill a buffer as snprintf does. */
export function readText(write: (buffer: number, capacity: number) => number): string {
  return heap.scoped(() => {
    const capacity = write(0, 0) + 1;
    const buffer = heap.temporary(capacity);
    heap.bytes[buffer] = 0;
    write(buffer, capacity);
    return heap.string(buffer) ?? "";
  });
}

/** An array of `length` items, each made from its index. */
export function times<Item>(length: number, item: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => item(index));
}

/** For the C functions whose only failure is to run out of memory. */
export function requireMemory(succeeded: boolean): void {
  if (!succeeded) throw new ReelError("no_memory", "out of memory");
}

/** C's REEL_NONE: the index that stands for no item. */
export const NONE = 0xffffffff;
