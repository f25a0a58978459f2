// Formats numbers, times and sizes for display.

export const count = (amount: number, noun: string) =>
  `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

export const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

export const percent = (fraction: number) => `${Math.round(fraction * 100)}%`;

/** For sorting, with 2 before 10. */
export const naturalOrder = new Intl.Collator(undefined, { numeric: true }).compare;

/** With at most two decimals. */
export const brief = (value: number) => String(Number(value.toFixed(2)));

export const size = ({ width, height }: { width: number; height: number }) =>
  `${Math.round(width)} × ${Math.round(height)}`;

/** A transform's values by their channels' names, such as "position.x". */
export function channelsOf(transform: object): Map<string, number> {
  const entries = Object.entries(transform).flatMap(([name, value]): [string, number][] =>
    typeof value === "number" ? [[name, value]] : ["x", "y"].map((axis) => [`${name}.${axis}`, value[axis]]),
  );
  return new Map(entries);
}
