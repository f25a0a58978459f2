// Points, rectangles, matrices, colour transforms and blend modes.
export interface Point {
  x: number;
  y: number;
}

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Maps (x, y) to (a x + c y + tx, b x + d y + ty), with y down. */
export interface Matrix {
  a: number;
  b: number;
  c: number;
  d: number;
  tx: number;
  ty: number;
}

/** Maps straight RGBA in 0..1 to `colour * multiply + add`. */
export interface ColorTransform {
  /** Default: [1, 1, 1, 1]. */
  multiply?: readonly [number, number, number, number];
  /** Default: [0, 0, 0, 0]. */
  add?: readonly [number, number, number, number];
}

export type Blend =
  | "normal"
  | "layer"
  | "multiply"
  | "screen"
  | "lighten"
  | "darken"
  | "difference"
  | "add"
  | "subtract"
  | "invert"
  | "alpha"
  | "erase"
  | "overlay"
  | "hard_light";

/** Scales, turns clockwise by `radians`, then moves to (x, y). */
export function matrixAt(x: number, y: number, scale: number | Point = 1, radians = 0): Matrix {
  const size = typeof scale === "number" ? { x: scale, y: scale } : scale;
  const cos = Math.cos(radians);
  const sin = Math.sin(radians);
  return { a: cos * size.x, b: sin * size.x, c: 0 - sin * size.y, d: cos * size.y, tx: x, ty: y };
}

/** @internal */
export const fullColor = ({ multiply = [1, 1, 1, 1], add }: ColorTransform) => ({ multiply, add });
