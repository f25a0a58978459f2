// The panel in which a movie's parts are inspected, hidden and highlighted.

import type { ColorTransform, Part, Point } from "../../../src/api.js";
import { byId, setText, showFacts } from "../dom.js";
import { brief, count } from "../format.js";
import { requestFrame } from "../frames.js";
import type { MovieSession } from "../sessions/movie.js";
import { isShortcut } from "../shortcuts.js";
import type { Panel, Studio } from "../studio.js";
import { PartIndex } from "./part-index.js";
import { PartTree } from "./part-tree.js";

const HIGHLIGHT: ColorTransform = { multiply: [0.45, 0.45, 0.45, 1], add: [0.05, 0.3, 0.55, 0] };
/** Reading the whole tree costs far more than drawing it, so while the movie plays it is read only this often. */
const TREE_PERIOD_MS = 250;

interface Selection {
  /** It holds in every animation, and may mean several instances. */
  path: string;
  /** The one that was chosen, as it was then. */
  instance: Part;
}

function factsOf({ symbolName, symbolId, depth, frame, frameCount, matrix }: Part): [string, string][] {
  return [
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
  /** Of the pose that the tree shows. */
  #index: PartIndex;
  #selected: Selection | undefined;
  #treeIsDue = 0;

  constructor(studio: Studio, session: MovieSession) {
    this.#studio = studio;
    this.#session = session;
    this.#index = this.#readPose();
    this.#tree = new PartTree(byId("parts"), {
      select: (part) => this.#select(part),
      isSelected: (part) => !!this.#selected && this.#index.pathsOf(part).includes(this.#selected.path),
      toggleHidden: (part) => this.#setHidden(part, !part.hidden),
      changed: () => this.#showTree(),
    });
    byId("show-all").onclick = () => {
      for (const path of this.#changes.keys()) this.#undo(path);
      this.#select(undefined);
      byId("parts").focus();
    };
    document.addEventListener("keydown", (event) => {
      if (this.#selected && isShortcut(event, "H")) this.#toggleSelected(this.#selected);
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
    const { path = "" } = this.#selected ?? {};
    const part = this.#selected && this.#instanceOf(this.#selected);
    this.#studio.viewport.outline(part ? this.#session.animator.partBounds(path) : null);
    byId("part-hint").hidden = !!this.#selected;
    byId("part-facts").hidden = !this.#selected;
    showFacts(byId("part-facts"), [
      ["Path", path],
      ...(part ? factsOf(part) : [["Now", "not in this frame"] as const]),
    ]);
    byId("show-all").hidden = this.#changes.size === 0;
    setText(byId("show-all"), `Restore ${count(this.#changes.size, "part")}`);
  }

  #readPose(): PartIndex {
    return new PartIndex(this.#session.movie, this.#session.animator.parts());
  }

  #showTree(): void {
    this.#index = this.#readPose();
    this.#tree.show(this.#index.roots);
  }

  #changed(): void {
    this.#treeIsDue = 0;
    requestFrame();
  }

  /** The one that was chosen while it lasts, and then the first that its path means. */
  #instanceOf({ path, instance }: Selection): Part | null {
    const { animator } = this.#session;
    const same = animator.find(instance.path);
    return same?.symbolId === instance.symbolId ? same : animator.find(path);
  }

  #select(instance: Part | undefined): void {
    const { overrides } = this.#session;
    if (this.#selected) overrides.tint(this.#selected.path, {});
    this.#selected = instance && { instance, path: this.#index.pathOf(instance) };
    if (this.#selected) overrides.tint(this.#selected.path, HIGHLIGHT);
    this.#changed();
  }

  #pick(point: Point): void {
    const hit = this.#session.animator.hit(point);
    this.#index = this.#readPose();
    // In a cross-fade, what was hit may belong to a track that the tree does not show.
    const shape = hit && this.#index.find(hit.shape);
    const part = shape ? this.#index.meantBy(shape) : hit?.named;
    this.#select(part);
    if (!part) return;
    this.#tree.expand(this.#index.ancestorsOf(part));
    this.#showTree();
    this.refresh(0);
    this.#tree.scrollTo(part);
  }

  #toggleSelected(selected: Selection): void {
    const instance = this.#instanceOf(selected);
    this.#showTree();
    const part = instance && this.#index.find(instance);
    if (part?.hidden) this.#setHidden(part, false);
    else this.#change(selected.path, !!part || !this.#changes.get(selected.path));
  }

  /** A part cannot show inside a hidden clip, so showing it also shows those around it. */
  #setHidden(part: Part, hidden: boolean): void {
    const isHidden = ({ path }: Part) => this.#session.animator.find(path)?.hidden;
    for (const each of hidden ? [part] : [...this.#index.ancestorsOf(part), part]) {
      if (!hidden && !isHidden(each)) continue;
      const changed = this.#index.pathsOf(each).filter((path) => this.#changes.get(path) === !hidden);
      for (const path of changed) this.#undo(path);
      if (isHidden(each) !== hidden) this.#change(this.#index.pathOf(each), hidden);
    }
    this.#changed();
  }

  #change(path: string, hidden: boolean): void {
    if (this.#changes.get(path) === !hidden) {
      this.#undo(path);
    } else {
      this.#changes.set(path, hidden);
      this.#session.overrides.hide(path, hidden);
    }
    this.#changed();
  }

  #undo(path: string): void {
    const { overrides } = this.#session;
    this.#changes.delete(path);
    overrides.clear(path);
    if (path === this.#selected?.path) overrides.tint(path, HIGHLIGHT);
  }
}
