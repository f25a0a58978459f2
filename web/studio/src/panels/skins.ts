// The menus that choose a movie's skins.

import type { MovieSymbol } from "../../../src/api.js";
import { byId, html } from "../dom.js";
import { naturalOrder } from "../format.js";
import { requestFrame } from "../frames.js";
import type { MovieSession } from "../sessions/movie.js";
import { PartIndex } from "./part-index.js";

/** The labels `skin_2` and `2` are both the skin 2. */
const skinsOf = ({ labels }: MovieSymbol) => [
  ...new Set(labels.filter(({ isEvent }) => !isEvent).map(({ name }) => name.replace(/^skin_(?=.)/, ""))),
];

function addChoice(name: string, skins: string[]): HTMLSelectElement {
  const select = html("select", {}, ...skins.map((skin) => new Option(skin, skin)));
  byId("skins").append(html("label", { class: "field" }, html("span", { class: "name", title: name }, name), select));
  byId("skins-section").hidden = false;
  return select;
}

/** A choice for each skin slot, and where there are several, one for all. */
export function showSkins({ movie, animator, overrides }: MovieSession): void {
  const slots = movie.symbols().filter(({ isSkinSlot }) => isSkinSlot);
  const parts = slots.length > 0 ? new PartIndex(movie, animator.parts()).parts : [];
  const everySkin = [...new Set(slots.flatMap(skinsOf))].sort(naturalOrder);
  const all = slots.length > 1 ? addChoice("All slots", ["", ...everySkin]) : undefined;

  const choices = slots.map((slot) => {
    const instance = parts.find(({ symbolId, name }) => symbolId === slot.id && name);
    const skins = skinsOf(slot);
    const select = addChoice(instance?.name || slot.name || `Symbol ${slot.id}`, skins);
    let chosen: string | undefined;
    // A slot that lacks the skin is as it began, as with `reel render --skin`, and not as the last choice left it.
    const choose = (skin: string) => {
      if (chosen !== undefined) overrides.removeSkin(chosen, slot.id);
      chosen = skins.includes(skin) ? skin : undefined;
      if (chosen !== undefined) overrides.skin(chosen, slot.id);
      select.selectedIndex = Math.max(skins.indexOf(skin), 0);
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
