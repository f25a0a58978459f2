// Which sessions and panels a movie has, and which a scene.
import { byId } from "./dom.js";
import { brief, count, seconds, size } from "./format.js";
import { showAnimations } from "./panels/animations.js";
import { AtlasPanel } from "./panels/atlas.js";
import { KeyframesPanel } from "./panels/keyframes.js";
import { showMonitor } from "./panels/monitor.js";
import { showParameters } from "./panels/parameters.js";
import { PartsPanel } from "./panels/parts.js";
import { showScript } from "./panels/script.js";
import { showSkins } from "./panels/skins.js";
import { showSounds } from "./panels/sounds.js";
import { stagePanel } from "./panels/stage.js";
import { warningsPanel } from "./panels/warnings.js";
import {
  loadBundle,
  loadPicture,
  type MovieProject,
  type NamedPicture,
  type Project,
  type SceneProject,
} from "./project.js";
import { ActionsSession } from "./sessions/actions.js";
import { MovieSession } from "./sessions/movie.js";
import { SceneSession } from "./sessions/scene.js";
import { Studio } from "./studio.js";

function showFacts(...facts: string[]): void {
  byId("facts").textContent = facts.join(" · ");
}

async function openMovie(project: MovieProject, animation: string | undefined): Promise<void> {
  const movie = await loadBundle([...project.bundle, ...project.sounds]);
  // A library shows nothing on its stage.
  const stage = movie.animations.length > 0 ? [size(movie.stage)] : [];
  showFacts(count(movie.suggested.length, "animation"), `${brief(movie.frameRate)} fps`, ...stage);
  const { actions, title } = project;
  const session = actions ? new ActionsSession(project, movie, actions) : new MovieSession(project, movie, animation);
  const studio = new Studio(session);
  showAnimations(studio, session);
  showParameters(session);
  showSkins(session);
  const soundFaults = showSounds(session);
  showMonitor(session);
  const cast = () => [{ picture: movie, overrides: session.overrides, motion: session.animation }];
  studio.addPanels({
    parts: new PartsPanel(studio, session),
    keyframes: new KeyframesPanel(studio, project.animations ?? [], [{ name: title, cast }]),
    atlas: new AtlasPanel(studio, movie, project.bundle),
    warnings: warningsPanel(() => [...project.warnings, ...(session.controller?.warnings ?? []), ...soundFaults]),
  });
}

async function openScene(project: SceneProject): Promise<void> {
  const { script, lineMs, animations = [] } = project;
  const pictures = await Promise.all(project.pictures.map(loadPicture));
  const scene = await reel.Scene.parse(script.text, {
    file: script.name,
    lineMs,
    game: new Map(animations.map(({ name, text }) => [`animation/${name}.json`, text])),
    pictures: Object.fromEntries(
      pictures.map(({ name, background, picture }) => [`${background ? "background" : "figure"}/${name}`, picture]),
    ),
  });
  showFacts("scene", seconds(scene.length), count(pictures.length, "picture"));
  const session = new SceneSession(scene, script.text);
  const studio = new Studio(session);
  showScript(studio, session);

  const backgrounds = pictures.filter(({ background }) => background);
  const entering = ({ picture, background }: NamedPicture) =>
    ({ picture, place: background ? "background" : "center" }) as const;
  const subjects = [...pictures.filter(({ background }) => !background), ...backgrounds].map((subject) => ({
    name: subject.name,
    cast: () => [...(subject.background ? [] : backgrounds.slice(0, 1)), subject].map(entering),
  }));
  studio.addPanels({
    stage: stagePanel(session, pictures),
    keyframes: new KeyframesPanel(studio, animations, subjects),
    // The scene's own warnings are those that `reel preview` has already put into the project.
    warnings: warningsPanel(() => [...project.warnings, ...session.stage.warnings]),
  });
}

/** A movie opens on `animation`, if it has it. */
export function openProject(project: Project, animation?: string): Promise<void> {
  return "script" in project ? openScene(project) : openMovie(project, animation);
}
