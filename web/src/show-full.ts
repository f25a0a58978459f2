// What the full build's element plays: an Animator for a bundle, and a Stage for a scene.
import { Animator } from "./animator.js";
import type { Settings } from "./attributes.js";
import { Controller } from "./controller.js";
import { ReelError } from "./error.js";
import type { Files } from "./files.js";
import type { Rect } from "./geometry.js";
import { Movie } from "./movie.js";
import { Scene } from "./scene.js";
import { framer, isScene, rootFor, type Show, type ShowEvent, skinChanger } from "./show.js";
import type { SoundPlayer } from "./sound-player.js";
import { Stage } from "./stage.js";

/** The mean of the playing animations' rectangles, by their weights, so that the camera moves with a fade. */
function blendedWorld(animator: Animator, worldOf: (animation: string) => Rect): Rect | undefined {
  const tracks = (animator.layers[0]?.tracks ?? [])
    .filter(({ role }) => role !== "spawned")
    .map(({ state, weight }) => ({ weight, ...worldOf(state) }))
    .filter((track) => track.width > 0);
  const total = tracks.reduce((sum, { weight }) => sum + weight, 0);
  const mean = (key: keyof Rect) => tracks.reduce((sum, track) => sum + track[key] * (track.weight / total), 0);
  return total > 0 ? { x: mean("x"), y: mean("y"), width: mean("width"), height: mean("height") } : undefined;
}

/** The state that a new animator enters on a layer, if any. */
function startingState(controller: Controller, layer: string | undefined): string | undefined {
  const fresh = new Animator(controller);
  fresh.update(0);
  const tracks = fresh.layers.find(({ name }) => name === layer)?.tracks;
  fresh.destroy();
  return tracks?.find(({ role }) => role === "current")?.state;
}

function animatorShow(movie: Movie, controller: Controller | undefined, first: Settings, speaker: SoundPlayer): Show {
  const animator = new Animator(controller ?? movie, { root: rootFor(first.view) });
  const frame = framer(movie);
  const changeSkins = skinChanger(animator);
  const events: ShowEvent[] = [];
  /** What `once` applies to. A symbol only gets a state when it is first played, and is added then. */
  const states: { name: string; layer?: string }[] = controller
    ? controller.layers.flatMap((layer) => layer.states.map(({ name }) => ({ name, layer: layer.name })))
    : [...movie.animations];
  /** The controller's layer that has the state which `animation` last named. */
  let drivenLayer: string | undefined;
  let controllerWorld: Rect | undefined;

  function play({ animation, fadeMs, once }: Settings): void {
    const name = animation ?? (controller ? startingState(controller, drivenLayer) : movie.defaultAnimation?.name);
    if (name !== undefined) animator.crossFade(name, fadeMs, { layer: animation ? undefined : drivenLayer });
    else if (drivenLayer) animator.stop(drivenLayer, fadeMs);
    const state = states.find((known) => known.name === name);
    drivenLayer = state?.layer ?? controller?.layers[0]?.name;
    if (state || name === undefined) return;
    states.push({ name });
    if (once) animator.setState(name, { wrap: "once" });
  }

  // A library has no root animation for the animator to start in.
  if (!controller && movie.animations.length === 0) play({ ...first, animation: null, fadeMs: 0 });
  return {
    animator,
    sounds: movie.sounds,
    update(ms) {
      animator.update(ms);
      const crossed = animator.events;
      speaker.handle(crossed);
      for (const { type, role, state, name, data, part } of crossed) {
        // A track that is fading out has been replaced, so its end is not the end of what is playing.
        const isReported = type === "event" || ((type === "loop" || type === "finish") && role !== "fading");
        if (isReported) events.push({ type, state, name, data, part });
      }
    },
    draw: (list) => animator.draw(list),
    takeEvents: () => events.splice(0),
    apply(attribute, settings) {
      if (attribute === "speed") animator.speed = settings.speed;
      if (attribute === "smooth") animator.smooth = settings.smooth;
      if (attribute === "skin") changeSkins(settings.skins);
      if (attribute === "animation") play(settings);
      if (attribute === "once") {
        for (const { name, layer } of states) animator.setState(name, { layer, wrap: settings.once ? "once" : null });
      }
    },
    world({ view }) {
      if (!controller) return blendedWorld(animator, (animation) => frame(view, animation));
      if (view === "stage") return movie.stage;
      // A controller may go to any of its states, and those may play symbols as well as the root's animations.
      controllerWorld ??= movie.bounds([...movie.animations.map(({ name }) => name), ...controller.animations]);
      return controllerWorld;
    },
    destroy() {
      animator.destroy();
      controller?.destroy();
    },
  };
}

function stageShow(scene: Scene, speaker: SoundPlayer): Show {
  const sounds = scene.pictures.flatMap((picture) => (picture instanceof Movie ? picture.sounds : []));
  const stage = new Stage(scene);
  const events: ShowEvent[] = [];
  let rate = 1;
  let wasOver = false;
  return {
    stage,
    sounds,
    clip: Stage.bounds,
    missing: scene.missing,
    update(ms) {
      stage.update(ms * rate);
      if (sounds.length > 0)
        for (const { handle } of stage.objects) speaker.handle(stage.animator(handle)?.events ?? []);
      for (const warning of stage.warnings.splice(0)) console.warn(warning.message);
      const isOver = stage.time >= scene.length;
      if (isOver && !wasOver) events.push({ type: "finish", state: null, name: null, data: null, part: null });
      wasOver = isOver;
    },
    draw: (list) => stage.draw(list),
    takeEvents: () => events.splice(0),
    apply(attribute, { speed, smooth }) {
      if (attribute === "smooth") stage.smooth = smooth;
      if (attribute !== "speed") return;
      rate = Math.max(speed, 0);
      if (speed < 0) throw new ReelError("bad_value", `speed="${speed}": a scene cannot play backwards`);
    },
    world: () => Stage.bounds,
    destroy() {
      stage.destroy();
      scene.destroy();
    },
  };
}

/** @internal */
export async function loadShow(source: string | Files, settings: Settings, speaker: SoundPlayer): Promise<Show> {
  if (isScene(source)) {
    const scene = await Scene.load(source);
    for (const warning of scene.warnings) console.warn(warning.message);
    return stageShow(scene, speaker);
  }
  const movie = await Movie.load(source);
  try {
    const controller = settings.controller ? await Controller.load(settings.controller, { movie }) : undefined;
    return animatorShow(movie, controller, settings, speaker);
  } finally {
    // The animator keeps it alive.
    movie.destroy();
  }
}
