// Compares two pictures, in a page.
import assert from "node:assert/strict";

/** Runs in the page, which has a PNG decoder. Differences are in steps of 1/255. */
async function measure(files) {
  const [shown, wanted] = await Promise.all(
    files.map(async (base64) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d", { willReadFrequently: true });
      context.drawImage(bitmap, 0, 0);
      return context.getImageData(0, 0, bitmap.width, bitmap.height);
    }),
  );
  const result = { sizes: [shown, wanted].map(({ width, height }) => [width, height]), most: 0, mean: 0, drawn: 0 };
  for (let at = 0; at < wanted.data.length; at++) {
    const difference = Math.abs(shown.data[at] - wanted.data[at]);
    result.most = Math.max(result.most, difference);
    result.mean += difference / wanted.data.length;
    result.drawn += (wanted.data[at] !== wanted.data[at % 4]) / wanted.data.length;
  }
  return result;
}

/** `files` are two PNGs: what is shown, and what is wanted. */
export async function comparePictures(page, name, files, limits = { most: 6, mean: 0.5 }) {
  const { sizes, most, mean, drawn } = await page.evaluate(
    measure,
    files.map((file) => file.toString("base64")),
  );
  assert.deepEqual(sizes[0], sizes[1], name);
  assert.ok(drawn > 0.03, `${name}: the wanted picture is empty`);
  assert.ok(most <= limits.most && mean <= limits.mean, `${name}: up to ${most} apart, ${mean.toFixed(3)} on average`);
}
