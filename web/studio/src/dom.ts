// Making and changing elements. Text only ever goes in as text, so no name or label can become markup.
import type { Rect } from "../../src/api.js";

type Attributes = Record<string, string | number>;
type Child = Node | string;

export function byId<Type extends Element = HTMLElement>(id: string): Type {
  const found = document.querySelector<Type>(`#${id}`);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export function setAttributes<Type extends Element>(target: Type, attributes: Attributes): Type {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  return target;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = setAttributes(document.createElement(tag), attributes);
  made.append(...children);
  return made;
}

export function svg(tag: string, attributes: Attributes | Rect = {}, ...children: Child[]): SVGElement {
  const made = setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), { ...attributes });
  made.append(...children);
  return made;
}

export const icon = (name: string) => svg("svg", { "aria-hidden": "true" }, svg("use", { href: `#icon-${name}` }));

/** Unlike `replaceChildren(...children)`, it takes any number. */
export function fill(parent: Element, children: Iterable<Child>): void {
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

/** Leaves the same text alone, so that it costs no layout and can be selected while the movie plays. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Makes `parent` have a `tag` child for each item, keeping those that it has, and lets `write` bring each up to date. */
export function syncChildren<Item>(
  parent: Element,
  tag: (index: number) => keyof HTMLElementTagNameMap,
  items: readonly Item[],
  write: (child: HTMLElement, item: Item) => void,
): void {
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
  for (const [index, item] of items.entries()) {
    write((parent.children[index] as HTMLElement | undefined) ?? parent.appendChild(html(tag(index))), item);
  }
}

export function showFacts(list: HTMLElement, facts: readonly (readonly [name: string, value: string])[]): void {
  syncChildren(list, (index) => (index % 2 ? "dd" : "dt"), facts.flat(), setText);
}

export function showCells(row: HTMLElement, cells: readonly string[]): void {
  syncChildren(row, () => "td", cells, setText);
}

export const isPressed = (button: Element) => button.getAttribute("aria-pressed") === "true";

export function togglePressed(button: Element): boolean {
  button.setAttribute("aria-pressed", String(!isPressed(button)));
  return isPressed(button);
}

/** Makes a list one stop for Tab, with the arrow keys moving among its items. Call it again when they are replaced. */
export function rove(list: HTMLElement, [previous, next] = ["ArrowUp", "ArrowDown"]): void {
  const items = () => [...list.querySelectorAll<HTMLElement>(":scope > :is(button, [role=treeitem]):not([hidden])")];
  const makeStop = (stop: EventTarget | null | undefined) => {
    for (const item of items()) item.tabIndex = item === stop ? 0 : -1;
  };
  makeStop(items().find((item) => item.getAttribute("tabindex") === "0") ?? items()[0]);
  list.onkeydown = (event) => {
    const all = items();
    const index = all.indexOf(event.target as HTMLElement);
    const target = { [previous]: all[index - 1], [next]: all[index + 1], Home: all[0], End: all.at(-1) };
    if (!Object.hasOwn(target, event.key)) return;
    event.preventDefault();
    target[event.key]?.focus();
  };
  if (list.hasAttribute("data-roving")) return;
  list.toggleAttribute("data-roving");
  list.addEventListener("focusin", ({ target }) => items().includes(target as HTMLElement) && makeStop(target));
}

/** Scrolls a list, and never the page, so that an item shows with `margin` pixels above and below it. */
export function scrollWithin(list: Element, item: Element, margin = 0): void {
  const outer = list.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  list.scrollTop += Math.min(inner.top - margin - outer.top, Math.max(inner.bottom + margin - outer.bottom, 0));
}

export function showFailure(error: unknown): void {
  const failure = byId("failure");
  failure.textContent = error instanceof Error ? error.message : String(error);
  failure.hidden = false;
}
