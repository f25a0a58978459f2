// What the full build's element plays: an Animator for a bundle, and a Stage for a scene.
import { Animator } from "./animator.js";
import { Controller } from "./controller.js";
import type { Files } from "./files.js";
import type { Rect } from "./geometry.js";
import { type Animation, Movie } from "./movie.js";
import { Scene } from "./scene.js";
import { framer, isScene, rootFor, type Settings, type Show, type ShowEvent, wearSkins } from "./show.js";
import type { SoundPlayer } from "./sound-player.js";
import { Stage } from "./stage.js";

async function loadAnimator(source: string | Files, settings: Settings): Promise<Animator> {
  const movie = await Movie.load(source);
  let controller: Controller | undefined;
  try {
    controller = settings.controller ? await Controller.load(settings.controller, { movie }) : undefined;
    return new Animator(controller ?? movie, { root: rootFor(settings.view) });
  } finally {
    controller?.destroy();
    movie.destroy();
  }
}

/** The rectangles of the animations that are playing, by their weights, so that the camera moves with a fade. */
function blendedWorld(animator: Animator, worldOf: (animation: string) => Rect): Rect | undefined {
  const tracks = (animator.layers[0]?.tracks ?? [])
    .filter(({ role }) => role !== "spawned")
    .map(({ state, weight }) => ({ weight, ...worldOf(state) }))
    .filter((track) => track.width > 0);
  const total = tracks.reduce((sum, { weight }) => sum + weight, 0);
  const mean = (key: keyof Rect) => tracks.reduce((sum, track) => sum + track[key] * (track.weight / total), 0);
  return total > 0 ? { x: mean("x"), y: mean("y"), width: mean("width"), height: mean("height") } : undefined;
}

function animatorShow(animator: Animator, settings: Settings, speaker: SoundPlayer): Show {
  const { movie } = animator;
  const frame = framer(movie);
  const events: ShowEvent[] = [];
  /** The root's animations, and the symbols that have been played: those get their states on first use. */
  const states = new Set(movie.animations);
  const setWrap = ({ name }: Animation, once: boolean) => animator.setState(name, { wrap: once ? "once" : null });
  const fadeTo = (name: string, ms: number, once: boolean) => {
    animator.crossFade(name, ms);
    if (settings.controller || states.has(movie.animation(name))) return;
    states.add(movie.animation(name));
    setWrap(movie.animation(name), once);
  };
  // An animator on a library has no state of its own to start in.
  const first = states.size === 0 && !settings.controller && movie.defaultAnimation;
  if (first) fadeTo(first.name, 0, settings.once);
  return {
    animator,
    sounds: movie.sounds,
    update(ms) {
      animator.update(ms);
      const crossed = animator.events;
      speaker.handle(crossed);
      for (const { type, state, name, data, part } of crossed) {
        if (type === "event" || type === "loop" || type === "finish") events.push({ type, state, name, data, part });
      }
    },
    draw: (list) => animator.draw(list),
    takeEvents: () => events.splice(0),
    follow(attribute, { controller, animation, skins, once, smooth, speed, fadeMs }) {
      if (attribute === "speed") animator.speed = speed;
      if (attribute === "smooth") animator.smooth = smooth;
      if (attribute === "skin") wearSkins(animator.overrides, skins);
      if (attribute === "once" && !controller) for (const state of states) setWrap(state, once);
      if (attribute === "animation" && animation) fadeTo(animation, fadeMs, once);
    },
    // A controller's states need not have the names of animations.
    world: ({ controller, view }) =>
      controller ? frame(view, undefined) : blendedWorld(animator, (animation) => frame(view, animation)),
    destroy: () => animator.destroy(),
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
    update(ms) {
      stage.update(ms * rate);
      for (const { handle } of sounds.length > 0 ? stage.objects : [])
        speaker.handle(stage.animator(handle)?.events ?? []);
      for (const warning of stage.warnings.splice(0)) console.warn(warning.message);
      const isOver = stage.time >= scene.length;
      if (isOver && !wasOver) events.push({ type: "finish", state: null, name: null, data: null, part: null });
      wasOver = isOver;
    },
    draw: (list) => stage.draw(list),
    takeEvents: () => events.splice(0),
    follow(attribute, { speed, smooth }) {
      if (attribute === "speed") rate = Math.max(speed, 0);
      if (attribute === "smooth") stage.smooth = smooth;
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
  if (!isScene(source)) return animatorShow(await loadAnimator(source, settings), settings, speaker);
  const scene = await Scene.load(source);
  for (const warning of scene.warnings) console.warn(warning.message);
  return stageShow(scene, speaker);
}
