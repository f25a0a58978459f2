// The vsnprintf and strtod that native/libc.c imports. Strings here hold one character for each byte, so that UTF-8
// passes through unchanged.
import type { Heap } from "./marshal.js";

const CONVERSION = /%(0?)(\d*)(?:\.(\*|\d+))?(ll|l|z)?(.)/g;

/** Formats a number as %g does. */
function general(value: number, precision: number): string {
  const trim = (number: string) => (number.includes(".") ? number.replace(/\.?0*$/, "") : number);
  const [digits = "", exponent] = value.toExponential(precision - 1).split("e");
  const power = Number(exponent ?? 0);
  if (power >= -4 && power < precision) return trim(value.toFixed(precision - 1 - power));
  return `${trim(digits)}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

export function textImports(heap: () => Heap) {
  function read(address: number, limit = Number.POSITIVE_INFINITY): string {
    const { bytes } = heap();
    let text = "";
    for (let at = address >>> 0; text.length < limit && bytes[at]; at++) text += String.fromCharCode(bytes[at] ?? 0);
    return text;
  }

  /** vsnprintf, with the conversions that the runtime uses; a test checks that it uses no others. */
  function format(out: number, capacity: number, template: number, list: number): number {
    const { view, bytes } = heap();
    let next = list >>> 0;
    const take = (size: number) => {
      next = (Math.ceil(next / size) + 1) * size;
      return next - size;
    };
    const text = read(template).replace(CONVERSION, (_, zero, width, given, length, type: string) => {
      if (type === "%") return type;
      const precision: number | undefined = given === "*" ? view.getInt32(take(4), true) : given && Number(given);
      if (type === "s") return read(view.getUint32(take(4), true), precision);
      if (type === "f") return view.getFloat64(take(8), true).toFixed(precision ?? 6);
      if (type === "g") return general(view.getFloat64(take(8), true), Math.max(precision ?? 6, 1));
      const sign = type === "d" ? "Int" : "Uint";
      const value = length === "ll" ? view[`getBig${sign}64`](take(8), true) : view[`get${sign}32`](take(4), true);
      if (type === "c") return String.fromCharCode(Number(value) & 255);
      const digits = value.toString(/x/i.test(type) ? 16 : 10).padStart(Number(width), zero || " ");
      return type === "X" ? digits.toUpperCase() : digits;
    });
    for (let index = 0; index < capacity >>> 0 && index <= text.length; index++) {
      bytes[(out >>> 0) + index] = index + 1 < capacity >>> 0 ? text.charCodeAt(index) || 0 : 0;
    }
    return text.length;
  }

  return { format, parse: (text: number) => Number(read(text)) };
}
