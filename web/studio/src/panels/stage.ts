// The panel that lists a scene's pictures and the objects on its stage.

import type { StageObject } from "../../../src/api.js";
import { byId, fill, html, setText, showFacts, syncChildren } from "../dom.js";
import { brief, channelsOf, size } from "../format.js";
import type { NamedPicture } from "../project.js";
import type { SceneSession } from "../sessions/scene.js";
import type { Panel } from "../studio.js";

function pictureCard({ name, background, picture }: NamedPicture): HTMLElement {
  const facts =
    picture instanceof reel.Movie ? `motions: ${picture.suggested.map(({ name }) => name).join(", ")}` : size(picture);
  return html("li", {}, html("b", {}, name), html("small", {}, `${background ? "Background" : "Figure"}, ${facts}`));
}

/** A scene's figures and backgrounds, and each object on the stage with the channels that are off their defaults. */
export function stagePanel(session: SceneSession, pictures: NamedPicture[]): Panel {
  fill(byId("pictures"), pictures.length > 0 ? pictures.map(pictureCard) : [html("li", {}, "This scene shows none.")]);
  const tween = new reel.Tween();
  const defaults = channelsOf(tween.transform);
  tween.destroy();

  function describe(card: HTMLElement, { id, leaving, transform }: StageObject): void {
    const name = card.querySelector("b") ?? card.appendChild(html("b"));
    const facts = card.querySelector("dl") ?? card.appendChild(html("dl", { class: "facts" }));
    const changed = [...channelsOf(transform)].filter(
      ([channel, value]) => Math.abs(value - (defaults.get(channel) ?? 0)) >= 0.005,
    );
    setText(name, leaving ? `${id}, leaving` : id);
    showFacts(
      facts,
      changed.map(([channel, value]) => [channel, brief(value)]),
    );
  }
  return { refresh: () => syncChildren(byId("objects"), () => "li", session.stage.objects, describe) };
}
