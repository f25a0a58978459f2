// Which rectangle to fit for an animation. A camera that moved with every change would spoil the cross-fades, and one
// that took in every screen-wide effect would leave the character tiny.
import type { Rect } from "../../../src/api.js";

/** An animation shares the first one's view if it reaches past it by no more than this share of its longer side. */
const REACH = 0.4;
/** One that fills less of the shared view than this, in both directions, gets its own. */
const SMALLEST_SHARE = 0.4;

const right = ({ x, width }: Rect) => x + width;
const bottom = ({ y, height }: Rect) => y + height;

/** How far `inner` sticks out of `outer`. */
const overhang = (inner: Rect, outer: Rect) =>
  Math.max(outer.x - inner.x, outer.y - inner.y, right(inner) - right(outer), bottom(inner) - bottom(outer));

function union(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return { x, y, width: Math.max(right(a), right(b)) - x, height: Math.max(bottom(a), bottom(b)) - y };
}

/** Around the first of some animations' bounds, and those that are like it. */
export function sharedFraming(bounds: readonly Rect[]): Rect | undefined {
  const [first] = bounds;
  if (!first) return undefined;
  const reach = REACH * Math.max(first.width, first.height);
  return bounds.filter((other) => overhang(other, first) <= reach).reduce(union);
}

export function framingOf(bounds: Rect, shared: Rect): Rect {
  const share = Math.max(bounds.width / shared.width, bounds.height / shared.height);
  return overhang(bounds, shared) < 0.01 && share >= SMALLEST_SHARE ? shared : bounds;
}
