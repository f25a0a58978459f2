// What the lite build's element plays: a Player, which cuts from one animation to the next.
import { ReelError } from "./error.js";
import { Movie } from "./movie.js";
import { Player } from "./player.js";
import { framer, isScene, rootFor, type ShowEvent, type ShowLoader, skinChanger } from "./show.js";

/** @internal */
export const loadPlayerShow: ShowLoader = async (source, settings, speaker) => {
  if (settings.controller || isScene(source)) {
    throw new ReelError("unsupported", "scenes and controllers need reel.js, and this page has reel.lite.js");
  }
  const movie = await Movie.load(source);
  const player = new Player(movie, { root: rootFor(settings.view) });
  movie.destroy();
  const frame = framer(movie);
  const changeSkins = skinChanger(player);
  const events: ShowEvent[] = [];

  return {
    player,
    sounds: movie.sounds,
    update(ms) {
      const { loops, finished } = player;
      player.update(ms);
      const crossed = player.events;
      speaker.handle(crossed);
      const plain = { state: player.animation?.name ?? null, name: null, data: null, part: null };
      for (const { name, part } of crossed) events.push({ ...plain, type: "event", name, part });
      // A frame action may ask for another animation. Only the attribute chooses one here, so this one starts again.
      const restarts = player.finished && player.looping && player.next !== null;
      if (restarts) player.time = 0;
      if (player.finished && !finished) events.push({ ...plain, type: "finish" });
      else if (restarts || player.loops !== loops) events.push({ ...plain, type: "loop" });
    },
    draw: (list) => player.draw(list),
    takeEvents: () => events.splice(0),
    apply(attribute, { animation, skins, once, smooth, speed }) {
      if (attribute === "speed") player.speed = speed;
      if (attribute === "smooth") player.smooth = smooth;
      if (attribute === "once") player.looping = !once;
      if (attribute === "skin") changeSkins(skins);
      const name = animation ?? movie.defaultAnimation?.name;
      if (attribute === "animation" && name !== undefined) player.play(name);
    },
    world: ({ view }) => frame(view, player.animation?.name),
    destroy: () => player.destroy(),
  };
};
