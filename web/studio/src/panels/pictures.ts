import { byId, fill, html } from "../dom.js";
import { size } from "../format.js";
import type { NamedPicture } from "../project.js";
import type { Panel } from "../studio.js";

function card({ name, background, picture }: NamedPicture): HTMLElement {
  const facts =
    picture instanceof reel.Movie ? `motions: ${picture.animations.map(({ name }) => name).join(", ")}` : size(picture);
  return html("li", {}, html("b", {}, name), html("small", {}, `${background ? "Background" : "Figure"}, ${facts}`));
}

/** The figures and backgrounds of a scene. */
export function picturesPanel(pictures: NamedPicture[]): Panel {
  fill(byId("pictures"), pictures.length > 0 ? pictures.map(card) : [html("li", {}, "This scene shows no pictures.")]);
  return {};
}
