// WebAssembly's memory as JavaScript sees it: temporaries, strings, structs, and calls that take and give them.
import { type Codec, codecOf, layouts } from "./codecs.js";
import { ReelError } from "./error.js";
import type { Inputs, Structs } from "./generated/api.js";

export interface CoreExports {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(block: number): void;
  _initialize(): void;
}

const SCRATCH_BYTES = 16384;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export const sizeOf = (type: keyof Structs): number => codecOf(type).size;

export class Heap {
  readonly #exports: CoreExports;
  #view: DataView;
  #bytes: Uint8Array;
  /** Temporaries are stacked in one block, and come from malloc when that is full. */
  #scratch: number;
  readonly #scratchEnd: number;
  readonly #overflow: number[] = [];

  constructor(exports: CoreExports) {
    this.#exports = exports;
    this.#view = new DataView(exports.memory.buffer);
    this.#bytes = new Uint8Array(exports.memory.buffer);
    this.#scratch = this.allocate(SCRATCH_BYTES);
    this.#scratchEnd = this.#scratch + SCRATCH_BYTES;
  }

  /** Growing the memory empties its views, so never keep one across a call. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.#exports.memory.buffer);
      this.#view = new DataView(this.#bytes.buffer);
    }
    return this.#bytes;
  }

  get view(): DataView {
    return this.bytes && this.#view;
  }

  tryAllocate(size: number): number {
    return size < 2 ** 31 ? this.#exports.malloc(size || 1) >>> 0 : 0;
  }

  allocate(size: number): number {
    const block = this.tryAllocate(size);
    if (!block) throw new ReelError("no_memory", "out of memory");
    return block;
  }

  free(block: number): void {
    this.#exports.free(block);
  }

  /** Runs `work`, then frees the temporaries that it made. */
  scoped<Result>(work: () => Result): Result {
    const scratch = this.#scratch;
    const overflow = this.#overflow.length;
    try {
      return work();
    } finally {
      this.#scratch = scratch;
      while (this.#overflow.length > overflow) this.free(this.#overflow.pop() as number);
    }
  }

  /** Uninitialised memory, until the innermost scoped() ends. */
  temporary(size: number): number {
    const block = this.#scratch;
    const padded = Math.ceil(size / 8) * 8;
    if (block + padded <= this.#scratchEnd) {
      this.#scratch += padded;
      return block;
    }
    const large = this.allocate(padded);
    this.#overflow.push(large);
    return large;
  }

  zeroed(size: number): number {
    const block = this.temporary(size);
    const { view } = this;
    // For so few bytes, fill() costs more in the call than in the work.
    for (let at = block; at < block + size; at += 4) view.setInt32(at, 0);
    return block;
  }

  /** A temporary copy, with a NUL after it. */
  copy(contents: string | Uint8Array): { data: number; size: number } {
    const bytes = typeof contents === "string" ? encoder.encode(contents) : contents;
    const data = this.temporary(bytes.length + 1);
    this.bytes.set(bytes, data);
    this.bytes[data + bytes.length] = 0;
    return { data, size: bytes.length };
  }

  /** A temporary array of strings, with NULL after it. */
  copyStrings(texts: readonly string[]): number {
    const pointers = Uint32Array.of(...texts.map((text) => this.copy(text).data), 0);
    return this.copy(new Uint8Array(pointers.buffer)).data;
  }

  string(address: number): string | null {
    if (!address) return null;
    const bytes = this.bytes;
    return decoder.decode(bytes.subarray(address, bytes.indexOf(0, address)));
  }

  read<Name extends keyof Structs>(type: Name, address: number): Structs[Name] {
    return codecOf(type).read(this, address) as Structs[Name];
  }

  readArray<Name extends keyof Structs>(type: Name, address: number, count: number): Structs[Name][] {
    const items: Structs[Name][] = [];
    while (items.length < count) items.push(this.read(type, address + items.length * sizeOf(type)));
    return items;
  }

  /** For the C functions that return an array, and its length through a pointer. */
  readCounted<Name extends keyof Structs>(type: Name, call: (count: number) => number): Structs[Name][] {
    return this.scoped(() => {
      const count = this.temporary(4);
      const items = call(count);
      return this.readArray(type, items, this.view.getUint32(count, true));
    });
  }

  /** For the C functions that fill a struct through a pointer, or return false. */
  readFilled<Name extends keyof Structs>(type: Name, call: (struct: number) => boolean): Structs[Name] | null {
    return this.scoped(() => {
      const struct = this.temporary(sizeOf(type));
      return call(struct) ? this.read(type, struct) : null;
    });
  }

  write<Name extends keyof Inputs>(type: Name, address: number, value: Inputs[Name]): void {
    codecOf(type).write(this, address, value);
  }

  /**
   * Wraps a C function. `signature` is its result's type and then its parameters'. An error that it reports is thrown.
   */
  bind(native: (...values: (number | bigint)[]) => number, signature: string): (...values: unknown[]) => unknown {
    const [resultType, ...types] = signature.split(" ") as [string, ...string[]];
    const result = codecOf(resultType);
    const returnsStruct = resultType in layouts;
    if (!returnsStruct && types.every((type) => /^([ui]32|f32|f64|bool)$/.test(type))) {
      return (...values) => result.fromResult(this, native(...(values as number[])));
    }
    // The error is always the last parameter.
    const errorSize = types.at(-1) === "error" ? sizeOf("reel_error") : 0;
    const parameters: Codec[] = types.slice(0, errorSize ? -1 : undefined).map(codecOf);
    return (...values) =>
      this.scoped(() => {
        const output = returnsStruct ? this.temporary(result.size) : 0;
        const list: (number | bigint)[] = output ? [output] : [];
        let next = 0;
        for (const parameter of parameters) list.push(parameter.toArgument(this, values[next++]));
        const error = errorSize && this.temporary(errorSize);
        if (error) {
          this.view.setUint32(error, 0);
          list.push(error);
        }
        const returned = native(...list);
        if (error && this.view.getUint32(error)) throw this.error(error);
        return result.fromResult(this, output || returned);
      });
  }

  error(address: number): ReelError {
    const { status, message, line, column } = this.read("reel_error", address);
    return new ReelError(status, message, line, column);
  }
}
