// How each C type crosses to and from JavaScript, by the layouts that were generated from the headers. A type's name is
// looked up once, so that a call in a frame does no more than move numbers.
import { ReelError } from "./error.js";
import type { Heap } from "./marshal.js";

type Field = [name: string, type: string, offset: number, length?: number];
type Layout = [size: number, ...fields: Field[]];

/** The build script defines it, with only the functions and types that this build uses. */
declare const BINDINGS: {
  enums: Record<string, string[]>;
  layouts: Record<string, Layout>;
  signatures: Record<string, string>;
};
export const { enums, layouts, signatures } = BINDINGS;

export interface Codec {
  size: number;
  read(heap: Heap, address: number): unknown;
  /** Leaves alone the fields that `value` lacks. */
  write(heap: Heap, address: number, value: unknown): void;
  /** A number, or the address of a temporary. */
  toArgument(heap: Heap, value: unknown): number | bigint;
  /** Converts a function's result. For a struct, that is its address. */
  fromResult(heap: Heap, result: number): unknown;
}

type Storage = [
  size: number,
  get: (view: DataView, at: number) => number,
  set: (view: DataView, at: number, value: never) => void,
];

const BYTE: Storage = [1, (view, at) => view.getUint8(at), (view, at, value) => view.setUint8(at, value)];
const WORD: Storage = [4, (view, at) => view.getInt32(at, true), (view, at, value) => view.setInt32(at, value, true)];
const LONG: Storage = [
  8,
  (view, at) => Number(view.getBigInt64(at, true)),
  (view, at, value) => view.setBigInt64(at, value, true),
];
const STORAGE: Record<string, Storage> = {
  bool: BYTE,
  u8: BYTE,
  u16: [2, (view, at) => view.getUint16(at, true), (view, at, value) => view.setUint16(at, value, true)],
  u64: LONG,
  i64: LONG,
  f32: [4, (view, at) => view.getFloat32(at, true), (view, at, value) => view.setFloat32(at, value, true)],
  f64: [8, (view, at) => view.getFloat64(at, true), (view, at, value) => view.setFloat64(at, value, true)],
};

function enumValue(names: string[], value: unknown): number {
  const index = typeof value === "string" ? names.indexOf(value) : Number(value ?? 0);
  if (index < 0) throw new ReelError("bad_value", `"${value}" is not one of ${names.join(", ")}`);
  return index;
}

function conversions(type: string): [Codec["toArgument"], Codec["fromResult"]] {
  const names = enums[type];
  if (names) return [(_, value) => enumValue(names, value), (_, index) => names[index]];
  if (type === "string") {
    return [
      (heap, text) => (text === undefined || text === null ? 0 : heap.copy(String(text)).data),
      (heap, address) => heap.string(address >>> 0),
    ];
  }
  if (STORAGE[type] === LONG) return [(_, value) => BigInt((value ?? 0) as number), (_, value) => Number(value)];
  const toNumber = (_: Heap, value: unknown) => Number(value ?? 0);
  if (type === "bool") return [toNumber, (_, value) => value !== 0];
  if (type === "u32") return [toNumber, (_, value) => value >>> 0];
  if (type[0] !== "*") return [toNumber, (_, value) => value];
  const pointee = codecOf(type.slice(1));
  return [pointee.toArgument, (_, address) => address >>> 0];
}

function scalarCodec(type: string): Codec {
  const [size, get, set] = STORAGE[type] ?? WORD;
  const [toArgument, fromResult] = conversions(type);
  return {
    size,
    read: (heap, address) => fromResult(heap, get(heap.view, address)),
    write(heap, address, value) {
      // Making the argument may grow the memory, and so comes before the view is taken.
      const argument = toArgument(heap, value);
      set(heap.view, address, argument as never);
    },
    toArgument,
    fromResult,
  };
}

type Member = Pick<Codec, "read" | "write">;

function arrayMember(type: string, length: number): Member {
  const item = codecOf(type);
  return {
    read: (heap, at) =>
      type === "char" ? heap.string(at) : Array.from({ length }, (_, index) => item.read(heap, at + index * item.size)),
    write(heap, at, items) {
      for (let index = 0; index < length; index++)
        item.write(heap, at + index * item.size, (items as unknown[])[index]);
    },
  };
}

function structCodec([size, ...fields]: Layout): Codec {
  const members = fields.map(([name, type, offset, length]) => ({
    name,
    offset,
    member: length ? arrayMember(type, length) : codecOf(type),
  }));
  function read(heap: Heap, address: number) {
    const struct: Record<string, unknown> = {};
    for (const { name, offset, member } of members) struct[name] = member.read(heap, address + offset);
    return struct;
  }
  function write(heap: Heap, address: number, struct: unknown) {
    for (const { name, offset, member } of members) {
      const value = (struct as Record<string, unknown>)[name];
      if (value !== undefined && value !== null) member.write(heap, address + offset, value);
    }
  }
  function toArgument(heap: Heap, struct: unknown) {
    if (typeof struct !== "object" || !struct) return Number(struct ?? 0);
    const address = heap.zeroed(size);
    write(heap, address, struct);
    return address;
  }
  return { size, read, write, toArgument, fromResult: read };
}

const codecs = new Map<string, Codec>();

/** `type` is spelled as in scripts/headers.mjs. */
export function codecOf(type: string): Codec {
  const layout = layouts[type];
  const codec = codecs.get(type) ?? (layout ? structCodec(layout) : scalarCodec(type));
  codecs.set(type, codec);
  return codec;
}
