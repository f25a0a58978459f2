// Moves values between JavaScript and WebAssembly memory, by the layouts that were generated from the C headers.
import { ReelError } from "./error.js";
import type { Inputs, Structs } from "./generated/api.js";

type Field = [name: string, type: string, offset: number, length?: number];
type Layout = [size: number, ...fields: Field[]];

/** The build script defines it, with only what each build calls. */
declare const BINDINGS: {
  enums: Record<string, string[]>;
  layouts: Record<string, Layout>;
  signatures: Record<string, string>;
};
export const { enums, layouts, signatures } = BINDINGS;

export interface CoreExports {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(block: number): void;
  _initialize(): void;
}

const SCRATCH_BYTES = 16384;
const SIZES: Record<string, number> = { bool: 1, u8: 1, u16: 2, u64: 8, f64: 8 };
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export const sizeOf = (type: string): number => layouts[type]?.[0] ?? SIZES[type] ?? 4;

function enumValue(names: string[], value: unknown): number {
  const index = typeof value === "number" ? value : names.indexOf(value as string);
  if (index < 0) throw new ReelError("bad_value", `"${value}" is not one of ${names.join(", ")}`);
  return index;
}

/** Turns what C returned or stored as a number into its JavaScript value. */
function fromScalar(heap: Heap, type: string, value: number): unknown {
  if (type === "bool") return value !== 0;
  if (type === "string") return heap.string(value >>> 0);
  if (type === "u64" || type === "i64") return Number(value);
  if (type === "u32" || type[0] === "*") return value >>> 0;
  const names = enums[type];
  return names ? names[value] : value;
}

export class Heap {
  readonly #exports: CoreExports;
  #view: DataView;
  #bytes: Uint8Array;
  /** Temporaries come from the top of one block, and from malloc when they do not fit. */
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

  /** Views die when the memory grows, so never keep one across a call. */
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
    const large = this.allocate(size);
    this.#overflow.push(large);
    return large;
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
    return this.#read(type, address) as Structs[Name];
  }

  readArray<Name extends keyof Structs>(type: Name, address: number, count: number): Structs[Name][] {
    return Array.from({ length: count }, (_, index) => this.read(type, address + index * sizeOf(type)));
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
    this.#write(type, address, value);
  }

  /** What C takes for `value` as an argument: a number, or the address of a temporary. */
  toArgument(type: string, value: unknown): number | bigint {
    if (value === undefined || value === null) return type === "u64" ? 0n : 0;
    if (type === "string") return this.copy(String(value)).data;
    if (type === "u64") return BigInt(value as number);
    const names = enums[type];
    if (names) return enumValue(names, value);
    const struct = type[0] === "*" ? type.slice(1) : type;
    if (typeof value !== "object" || !layouts[struct]) return Number(value);

    const items = Array.isArray(value) ? value : [value];
    const size = sizeOf(struct);
    const address = this.temporary(size * items.length);
    this.bytes.fill(0, address, address + size * items.length);
    for (let index = 0; index < items.length; index++) this.#write(struct, address + index * size, items[index]);
    return address;
  }

  /** Wraps a C function. `signature` is its result's type and then its parameters'. */
  bind(native: (...values: (number | bigint)[]) => number, signature: string): (...values: unknown[]) => unknown {
    const [result, ...parameters] = signature.split(" ") as [string, ...string[]];
    const resultSize = layouts[result]?.[0];
    if (!resultSize && parameters.every((type) => /^([ui]32|f32|f64|bool)$/.test(type))) {
      return (...values) => fromScalar(this, result, native(...(values as number[])));
    }
    return (...values) =>
      this.scoped(() => {
        const output = resultSize ? this.temporary(resultSize) : 0;
        const list: (number | bigint)[] = output ? [output] : [];
        let error = 0;
        let next = 0;
        for (const type of parameters) {
          if (type === "error") error = this.#emptyError();
          list.push(type === "error" ? error : this.toArgument(type, values[next++]));
        }
        const returned = native(...list);
        if (error && this.view.getUint32(error, true)) throw this.error(error);
        return output ? this.#read(result, output) : fromScalar(this, result, returned);
      });
  }

  error(address: number): ReelError {
    const { status, message, line, column } = this.read("reel_error", address);
    return new ReelError(status, message, line, column);
  }

  #emptyError(): number {
    const error = this.temporary(sizeOf("reel_error"));
    this.view.setUint32(error, 0, true);
    return error;
  }

  #read(type: string, address: number): unknown {
    const layout = layouts[type];
    if (!layout) return fromScalar(this, type, this.#readScalar(type, address));
    const struct: Record<string, unknown> = {};
    for (let index = 1; index < layout.length; index++) {
      const [name, fieldType, offset, length] = layout[index] as Field;
      const at = address + offset;
      if (fieldType === "char") struct[name] = this.string(at);
      else if (!length) struct[name] = this.#read(fieldType, at);
      else struct[name] = Array.from({ length }, (_, i) => this.#read(fieldType, at + i * sizeOf(fieldType)));
    }
    return struct;
  }

  #readScalar(type: string, address: number): number {
    const view = this.view;
    if (type === "f32") return view.getFloat32(address, true);
    if (type === "f64") return view.getFloat64(address, true);
    if (type === "u64") return Number(view.getBigUint64(address, true));
    if (type === "u16") return view.getUint16(address, true);
    return sizeOf(type) === 1 ? view.getUint8(address) : view.getInt32(address, true);
  }

  /** Fields that `value` lacks are left as they are. */
  #write(type: string, address: number, value: unknown): void {
    if (value === undefined) return;
    const layout = layouts[type];
    if (!layout) {
      this.#writeScalar(type, address, this.toArgument(type, value));
      return;
    }
    for (let index = 1; index < layout.length; index++) {
      const [name, fieldType, offset, length] = layout[index] as Field;
      const field = (value as Record<string, unknown>)[name];
      if (!length) this.#write(fieldType, address + offset, field);
      for (let i = 0; field && length && i < length; i++) {
        this.#write(fieldType, address + offset + i * sizeOf(fieldType), (field as unknown[])[i]);
      }
    }
  }

  #writeScalar(type: string, address: number, value: number | bigint): void {
    const view = this.view;
    if (typeof value === "bigint") view.setBigUint64(address, value, true);
    else if (type === "f32") view.setFloat32(address, value, true);
    else if (type === "f64") view.setFloat64(address, value, true);
    else if (type === "u16") view.setUint16(address, value, true);
    else if (sizeOf(type) === 1) view.setUint8(address, value);
    else view.setUint32(address, value, true);
  }
}
