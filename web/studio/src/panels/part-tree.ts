// The tree view of a pose's parts.

import type { Part, PartNode } from "../../../src/api.js";
import { html, icon, rove, scrollWithin, setAttributes, setText } from "../dom.js";
import { count } from "../format.js";

export interface TreeListener {
  select(part: Part): void;
  isSelected(part: Part): boolean;
  toggleHidden(part: Part): void;
  /** Asks for `show()` to be called again. */
  changed(): void;
}

interface Row {
  part: PartNode;
  parent: Row | undefined;
  /** Among its siblings. */
  position: number;
  siblings: number;
  expanded: boolean;
}

const INDENT_PIXELS = 14;

const nameOf = ({ name, symbolName, symbolId, frameCount }: PartNode) =>
  name || symbolName || `${frameCount > 0 ? "clip" : "shape"} ${symbolId}`;

function traitsOf({ isMask, blend, filterCount }: PartNode): string {
  const traits = [isMask && "mask", blend !== "normal" && blend, filterCount > 0 && count(filterCount, "filter")];
  return traits.filter(Boolean).join(", ");
}

/** The tree of a pose's instances. Rows are kept by their paths, so the focus stays put while the movie plays. */
export class PartTree {
  readonly #element: HTMLElement;
  readonly #listener: TreeListener;
  /** What the user has opened or closed. */
  readonly #expanded = new Map<string, boolean>();
  #items = new Map<string, { row: Row; item: HTMLElement }>();

  constructor(element: HTMLElement, listener: TreeListener) {
    this.#element = element;
    this.#listener = listener;
  }

  show(parts: PartNode[]): void {
    const hadFocus = this.#element.contains(document.activeElement);
    const before = this.#items;
    this.#items = new Map();
    for (const row of this.#rows(parts, undefined)) {
      const item = before.get(row.part.path)?.item ?? this.#createItem(row.part.path);
      this.#items.set(row.part.path, { row, item });
      this.#describe(item, row, this.#listener.isSelected(row.part));
    }
    for (const [path, { item }] of before) if (!this.#items.has(path)) item.remove();
    let next = this.#element.firstElementChild;
    for (const { item } of this.#items.values()) {
      if (item === next) next = item.nextElementSibling;
      else this.#element.insertBefore(item, next);
    }
    rove(this.#element);
    // The focused part has left the pose.
    if (hadFocus && !this.#element.contains(document.activeElement)) this.#element.focus({ preventScroll: true });
  }

  expand(parts: readonly Part[]): void {
    for (const { path } of parts) this.#expanded.set(path, true);
  }

  scrollTo({ path }: Part): void {
    const item = this.#items.get(path)?.item;
    if (item) scrollWithin(this.#element, item);
  }

  /** At first only a part without siblings is open, which unwraps the clips around a character. */
  *#rows(parts: PartNode[], parent: Row | undefined): Iterable<Row> {
    for (const [index, part] of parts.entries()) {
      const opensAlone = parts.length === 1 && (!parent || parent.siblings === 1);
      const expanded = this.#expanded.get(part.path) ?? opensAlone;
      const row = { part, parent, position: index + 1, siblings: parts.length, expanded };
      yield row;
      if (expanded) yield* this.#rows(part.children, row);
    }
  }

  #createItem(path: string): HTMLElement {
    const twisty = html("span", { class: "twisty" }, icon("chevron"));
    const eye = html("button", { class: "tool eye", tabindex: -1 }, icon("shown"), icon("hidden"));
    const item = html("div", { role: "treeitem" }, twisty, html("span", { class: "name" }), html("small"), eye);
    const tell = (action: "select" | "toggleHidden") => () => {
      const part = this.#items.get(path)?.row.part;
      if (part) this.#listener[action](part);
    };
    item.onclick = item.onfocus = tell("select");
    item.onkeydown = (event) => this.#press(event, path);
    item.ondblclick = () => this.#toggleExpanded(path);
    const offer = (control: HTMLElement, run: () => void) => {
      // Without taking the focus, which would select the part.
      control.onmousedown = (event) => event.preventDefault();
      control.ondblclick = (event) => event.stopPropagation();
      control.onclick = (event) => {
        event.stopPropagation();
        run();
      };
    };
    offer(twisty, () => this.#toggleExpanded(path));
    offer(eye, tell("toggleHidden"));
    return item;
  }

  #describe(item: HTMLElement, { part, position, siblings, expanded }: Row, selected: boolean): void {
    const [, name, traits, eye] = [...item.children] as [Element, Element, Element, Element];
    setText(name, nameOf(part));
    setText(traits, traitsOf(part));
    setAttributes(eye, { "aria-label": `${part.hidden ? "Show" : "Hide"} ${nameOf(part)}` });
    setAttributes(item, {
      "aria-label": nameOf(part) + (part.hidden ? ", hidden" : ""),
      "aria-level": part.level + 1,
      "aria-posinset": position,
      "aria-setsize": siblings,
      "aria-selected": String(selected),
    });
    item.ariaExpanded = part.children.length > 0 ? String(expanded) : null;
    item.classList.toggle("off", part.hidden);
    item.classList.toggle("unnamed", !part.name);
    item.style.paddingLeft = `${part.level * INDENT_PIXELS}px`;
  }

  #toggleExpanded(path: string): void {
    this.#expanded.set(path, !this.#items.get(path)?.row.expanded);
    this.#listener.changed();
  }

  #press(event: KeyboardEvent, path: string): void {
    const { row, item } = this.#items.get(path) ?? {};
    if (!row || !["ArrowLeft", "ArrowRight", "Enter"].includes(event.key)) return;
    event.preventDefault();
    const hasChildren = row.part.children.length > 0;
    if (event.key === "Enter") this.#listener.select(row.part);
    else if (hasChildren && row.expanded === (event.key === "ArrowLeft")) this.#toggleExpanded(path);
    else if (event.key === "ArrowLeft") this.#items.get(row.parent?.part.path ?? "")?.item.focus();
    else if (hasChildren) (item?.nextElementSibling as HTMLElement | null)?.focus();
  }
}
