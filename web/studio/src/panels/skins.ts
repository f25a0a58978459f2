import type { MovieSymbol, PartNode } from "../../../src/api.js";
import { byId, html } from "../dom.js";
import { requestFrame } from "../frames.js";
import type { MovieSession } from "../sessions/movie.js";

const flatten = (parts: PartNode[]): PartNode[] => parts.flatMap((part) => [part, ...flatten(part.children)]);

const skinsOf = ({ labels }: MovieSymbol) => labels.filter(({ isEvent }) => !isEvent).map(({ name }) => name);

function addChoice(name: string, skins: string[]): HTMLSelectElement {
  const select = html("select", {}, ...skins.map((skin) => new Option(skin.replace(/^skin_/, ""), skin)));
  byId("skins").append(html("label", { class: "field" }, html("span", { class: "name", title: name }, name), select));
  byId("skins-section").hidden = false;
  return select;
}

/** A choice for each skin slot, and where there are several, one for all that have a skin. */
export function showSkins({ movie, animator, overrides }: MovieSession): void {
  const slots = movie.symbols().filter(({ isSkinSlot }) => isSkinSlot);
  const parts = slots.length > 0 ? flatten(animator.parts()) : [];
  const all = slots.length > 1 ? addChoice("All slots", ["", ...new Set(slots.flatMap(skinsOf))]) : undefined;

  const choices = slots.map((slot) => {
    const instance = parts.find(({ symbolId, name }) => symbolId === slot.id && name);
    const select = addChoice(instance?.name || slot.name || `Symbol ${slot.id}`, skinsOf(slot));
    const choose = (skin: string) => {
      if (!skinsOf(slot).includes(skin)) return;
      select.value = skin;
      overrides.skin(skin, slot.id);
      requestFrame();
    };
    select.onchange = () => {
      choose(select.value);
      if (all) all.value = "";
    };
    return choose;
  });
  all?.addEventListener("change", () => {
    for (const choose of choices) choose(all.value);
  });
}
