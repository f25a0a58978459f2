// The panel that shows the atlas's pages and images.

import type { AtlasImage, Movie, Point, Rect } from "../../../src/api.js";
import { byId, fill, html, rove, scrollWithin, showFacts, svg } from "../dom.js";
import { brief, count, percent, size } from "../format.js";
import { type BinaryFile, decodeBase64 } from "../project.js";
import type { Session } from "../sessions/session.js";
import type { Panel, Studio } from "../studio.js";

/** A page of the atlas, which is all scenery: the browser draws it. */
class PageSession implements Session {
  readonly scenery = svg("g", { class: "atlas" });
  readonly timeline = null;
  readonly ended = true;
  caption = "";
  bounds: Rect = { x: 0, y: 0, width: 1, height: 1 };
  time = 0;
  update(): void {}
  draw(): void {}
}

const areaOf = (rects: readonly { width: number; height: number }[]) =>
  rects.reduce((sum, { width, height }) => sum + width * height, 0);

const contains = ({ x, y, width, height }: Rect, point: Point) =>
  point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;

/** The pages of the atlas, with each image outlined and listed, largest first. */
export class AtlasPanel implements Panel {
  readonly session = new PageSession();
  readonly #studio: Studio;
  readonly #movie: Movie;
  readonly #bundle: BinaryFile[];
  readonly #choice = byId<HTMLSelectElement>("atlas-page");
  readonly #list = byId("atlas-images");
  #rows: { image: AtlasImage; button: HTMLElement }[] = [];
  #address = "";

  constructor(studio: Studio, movie: Movie, bundle: BinaryFile[]) {
    this.#studio = studio;
    this.#movie = movie;
    this.#bundle = bundle;
    fill(
      this.#choice,
      movie.pages.map(({ name }) => new Option(name)),
    );
    this.#choice.onchange = () => this.#showPage();
  }

  open(): void {
    if (!this.#address) this.#showPage();
    this.#studio.viewport.onpick = (point) =>
      this.#select(this.#rows.find(({ image }) => contains(image, point))?.image);
  }

  close(): void {
    this.#select(undefined);
    this.#studio.viewport.onpick = null;
  }

  #showPage(): void {
    const index = this.#choice.selectedIndex;
    const { pages } = this.#movie;
    const page = pages[index];
    if (!page) {
      showFacts(byId("atlas-facts"), [["Images", "none"]]);
      return;
    }
    const images = this.#movie.images().filter((image) => image.page === index);
    // Identical images share one place.
    const places = [
      ...new Map(images.map(({ x, y, width, height }) => [`${x} ${y}`, { x, y, width, height }])).values(),
    ];
    showFacts(byId("atlas-facts"), [
      ["Size", size(page)],
      ["Filled", `${percent(areaOf(places) / areaOf([page]))}, by ${count(places.length, "image")}`],
      ["In memory", `${brief((areaOf(pages) * 4) / 2 ** 20)} MiB, in ${count(pages.length, "page")}`],
    ]);

    URL.revokeObjectURL(this.#address);
    const file = decodeBase64(this.#bundle.find(({ name }) => name === page.name)?.base64 ?? "");
    this.#address = URL.createObjectURL(new Blob([file], { type: "image/png" }));
    const bounds = { x: 0, y: 0, width: page.width, height: page.height };
    const outlines = [bounds, ...places].map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`);
    this.session.scenery.replaceChildren(
      svg("image", { ...bounds, href: this.#address }),
      svg("path", { d: outlines.join("") }),
    );
    Object.assign(this.session, { bounds, caption: page.name });
    this.#listImages(images.sort((a, b) => areaOf([b]) - areaOf([a])));
    this.#select(undefined);
    this.#studio.viewport.fit();
  }

  #listImages(images: AtlasImage[]): void {
    this.#rows = images.map((image) => {
      const button = html("button", {}, html("span", { class: "name" }, image.name), html("small", {}, size(image)));
      button.onclick = button.onfocus = () => this.#select(image);
      return { image, button };
    });
    fill(
      this.#list,
      this.#rows.map(({ button }) => button),
    );
    rove(this.#list);
  }

  #select(chosen: AtlasImage | undefined): void {
    this.#studio.viewport.outline(chosen ?? null);
    for (const { image, button } of this.#rows) {
      button.ariaCurrent = String(image === chosen);
      if (image === chosen) scrollWithin(this.#list, button);
    }
  }
}
