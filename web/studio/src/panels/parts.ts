import type { ColorTransform, Part, Point } from "../../../src/api.js";
import { byId, setText, showFacts } from "../dom.js";
import { brief, count } from "../format.js";
import { requestFrame } from "../frames.js";
import type { MovieSession } from "../sessions/movie.js";
import { isShortcut } from "../shortcuts.js";
import type { Panel, Studio } from "../studio.js";
import { PartTree } from "./part-tree.js";

const HIGHLIGHT: ColorTransform = { multiply: [0.45, 0.45, 0.45, 1], add: [0.05, 0.3, 0.55, 0] };
/** Reading the whole tree costs far more than drawing it, so while the movie plays it is read only this often. */
const TREE_PERIOD_MS = 250;

function factsOf({ path, symbolName, symbolId, depth, frame, frameCount, matrix }: Part): [string, string][] {
  return [
    ["Path", path],
    ["Symbol", symbolName ? `${symbolName} (${symbolId})` : String(symbolId)],
    ["Depth", String(depth)],
    ["Frame", frameCount > 0 ? `${frame}, of ${frameCount}` : "none"],
    ["Position", `${brief(matrix.tx)}, ${brief(matrix.ty)}`],
  ];
}

/** The part tree, with hiding and highlighting. */
export class PartsPanel implements Panel {
  readonly #studio: Studio;
  readonly #session: MovieSession;
  readonly #tree: PartTree;
  /** What the user has hidden, and with false, what they have shown of what the artist hid. */
  readonly #changes = new Map<string, boolean>();
  #selected: string | undefined;
  #treeIsDue = 0;

  constructor(studio: Studio, session: MovieSession) {
    this.#studio = studio;
    this.#session = session;
    this.#tree = new PartTree(byId("parts"), {
      select: (path) => this.#select(path),
      toggleHidden: (path) => this.#toggleHidden(path),
      changed: () => this.#showTree(),
    });
    byId("show-all").onclick = () => {
      for (const path of this.#changes.keys()) this.#undo(path);
      this.#select(undefined);
      byId("parts").focus();
    };
    document.addEventListener("keydown", (event) => {
      if (this.#selected && isShortcut(event, "H")) this.#toggleHidden(this.#selected);
      if (this.#selected && isShortcut(event, "Escape")) this.#select(undefined);
    });
  }

  open(): void {
    this.#studio.viewport.onpick = (point) => this.#pick(point);
  }

  close(): void {
    this.#select(undefined);
    this.#studio.viewport.outline(null);
    this.#studio.viewport.onpick = null;
  }

  refresh(now: number): void {
    if (now >= this.#treeIsDue || !this.#studio.transport.playing) {
      this.#showTree();
      this.#treeIsDue = now + TREE_PERIOD_MS;
    }
    const { animator } = this.#session;
    const part = this.#selected ? animator.find(this.#selected) : null;
    this.#studio.viewport.outline(part && animator.partBounds(part.path));
    byId("part-hint").hidden = !!this.#selected;
    byId("part-facts").hidden = !this.#selected;
    showFacts(byId("part-facts"), part ? factsOf(part) : [["Absent", this.#selected ?? ""]]);
    byId("show-all").hidden = this.#changes.size === 0;
    setText(byId("show-all"), `Restore ${count(this.#changes.size, "part")}`);
  }

  #showTree(): void {
    this.#tree.show(this.#session.animator.parts(), this.#selected);
  }

  #changed(): void {
    this.#treeIsDue = 0;
    requestFrame();
  }

  #select(path: string | undefined): void {
    const { overrides } = this.#session;
    if (this.#selected) overrides.tint(this.#selected, {});
    if (path) overrides.tint(path, HIGHLIGHT);
    this.#selected = path;
    this.#changed();
  }

  #pick(point: Point): void {
    const { animator } = this.#session;
    const path = animator.hit(point)?.named.path;
    this.#select(path);
    if (!path) return;
    this.#tree.expandTo(animator.parts(), path);
    this.refresh(0);
    this.#tree.scrollTo(path);
  }

  #toggleHidden(path: string): void {
    if (this.#changes.has(path)) {
      this.#undo(path);
    } else {
      const hidden = !this.#session.animator.find(path)?.hidden;
      this.#changes.set(path, hidden);
      this.#session.overrides.hide(path, hidden);
    }
    this.#changed();
  }

  #undo(path: string): void {
    this.#changes.delete(path);
    this.#session.overrides.clear(path);
    this.#select(this.#selected);
  }
}
