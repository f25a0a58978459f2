// The script that `reel webgal install` adds to a WebGAL game's page, before the engine's own. The engine is given a
// blank picture in place of each SWF figure, so it places, transforms, filters, saves and removes that as it does any
// figure. The movie is then drawn into the picture's sprite.
import { Movie } from "../movie.js";
import { besideScript, setDefaultSource } from "../native.js";
import { unpackWasm } from "../packed-wasm.js";
import { Painter } from "./painter.js";
import type { Pixi6, StageController, StageObject } from "./webgal-engine.js";
import { type Look, SwfFigure } from "./webgal-figure.js";
import { rewriteFetchedScenes } from "./webgal-script.js";

const SWF_FIGURE = /(?:^|\/)game\/figure\/([^?#]+\.swf)(?:[?#]|$)/i;
/** After a longer pause between frames, such as in a hidden tab, time goes on from where it was. */
const LONGEST_STEP_MS = 250;
/** Movies that no figure shows are kept, since a character usually comes back. */
const MAX_IDLE_MOVIES = 4;
const NEEDED_METHODS = ["addFigure", "getStageObjByKey", "changeModelMotionByKey"] as const;

interface Entry {
  object: StageObject;
  file: string;
  movie?: Movie;
  figure?: SwfFigure;
}

const report = (subject: string, error: unknown) =>
  console.error(`reel: ${subject}: ${error instanceof Error ? error.message : error}`);

/** What `install` made of a file in game/figure. */
const converted = (file: string, name: string) =>
  besideScript(`figure/${file.split(/[\\/]/).map(encodeURIComponent).join("/")}/${name}`).href;

class SwfFigures {
  readonly #pixi: Pixi6;
  readonly #stage: StageController;
  readonly #entries = new Set<Entry>();
  /** By id. The engine may set a look before it adds the figure. */
  readonly #looks = new Map<string, Look>();
  /** By file, the one used last at the end. */
  readonly #movies = new Map<string, Promise<Movie>>();
  #painter: Painter | undefined;
  #lastTime: number | undefined;

  constructor(pixi: Pixi6, stage: StageController) {
    this.#pixi = pixi;
    this.#stage = stage;
    const addFigure = stage.addFigure.bind(stage);
    stage.addFigure = (key, url, ...rest) => {
      const file = url.match(SWF_FIGURE)?.[1];
      const result = addFigure(key, file ? converted(file, "blank.png") : url, ...rest);
      const object = stage.getStageObjByKey(key);
      if (file && object) this.#add(Object.assign(object, { sourceUrl: url }), file);
      return result;
    };
    this.#listen("changeModelMotionByKey", "motion");
    // webgal-script.ts says why a skin arrives as an expression.
    this.#listen("changeModelExpressionByKey", "skin");
  }

  /** For a page's own scripts: the animator of the figure with this id, once it has loaded. */
  animator(id: string) {
    return [...this.#entries].find(({ object }) => object.key === id)?.figure?.animator ?? null;
  }

  #listen(method: "changeModelMotionByKey" | "changeModelExpressionByKey", part: keyof Look): void {
    const original = this.#stage[method]?.bind(this.#stage);
    this.#stage[method] = (key, value) => {
      this.#looks.set(key, { ...this.#lookOf(key), [part]: String(value ?? "") });
      original?.(key, value);
    };
  }

  #lookOf(key: string): Look {
    return this.#looks.get(key) ?? { motion: "", skin: "" };
  }

  #add(object: StageObject, file: string): void {
    const entry: Entry = { object, file };
    if (this.#entries.size === 0) requestAnimationFrame(this.#tick);
    this.#entries.add(entry);
    const loading = this.#movies.get(file) ?? Movie.load(converted(file, "animation.reel"));
    this.#movies.delete(file);
    this.#movies.set(file, loading);
    loading.then(
      (movie) => Object.assign(entry, { movie }),
      (error) => {
        this.#movies.delete(file);
        report(`${file} cannot be shown; if it is new, run "reel webgal install" again`, error);
      },
    );
  }

  #remove(entry: Entry): void {
    entry.figure?.destroy();
    this.#entries.delete(entry);
    const shown = new Set([...this.#entries].map(({ file }) => file));
    for (const [file, loading] of [...this.#movies].filter(([file]) => !shown.has(file)).slice(0, -MAX_IDLE_MOVIES)) {
      this.#movies.delete(file);
      loading.then(
        (movie) => {
          this.#painter?.release(movie);
          movie.destroy();
        },
        () => {},
      );
    }
  }

  #advance(entry: Entry, ms: number): void {
    const { object, movie, file } = entry;
    const sprite = object.pixiContainer?.children[0];
    if (!sprite || !movie) return;
    const { renderer } = this.#stage.currentApp;
    this.#painter ??= new Painter(renderer.gl);
    entry.figure ??= new SwfFigure(this.#pixi, sprite, movie, (error) => report(file, error));
    // One that is leaving has a new key, and keeps its look.
    entry.figure.update(ms, object.isExiting ? undefined : this.#looks.get(object.key));
    entry.figure.paint(this.#painter, renderer);
  }

  readonly #tick = (time: number): void => {
    const ms = Math.min(time - (this.#lastTime ?? time), LONGEST_STEP_MS);
    for (const entry of this.#entries) {
      try {
        if (entry.object.pixiContainer) this.#advance(entry, ms);
        else this.#remove(entry);
      } catch (error) {
        report(entry.file, error);
        delete entry.movie;
      }
    }
    this.#stage.requestRender?.();
    this.#lastTime = this.#entries.size > 0 ? time : undefined;
    if (this.#entries.size > 0) requestAnimationFrame(this.#tick);
  };
}

/** Calls `use` when the engine publishes a global. */
function whenSet<Value>(name: string, use: (value: Value) => void): void {
  Object.defineProperty(window, name, {
    configurable: true,
    set(value: Value) {
      Object.defineProperty(window, name, { value, writable: true, configurable: true, enumerable: true });
      use(value);
    },
  });
}

setDefaultSource(unpackWasm);
rewriteFetchedScenes();
// On phones PixiJS 6 would choose WebGL 1.
whenSet<Pixi6>("PIXI", (pixi) => Object.assign(pixi.settings ?? {}, { PREFER_ENV: pixi.ENV?.WEBGL2 }));
whenSet<StageController>("PIXIapp", (stage) => {
  const { PIXI } = window as { PIXI?: Pixi6 };
  const missing = PIXI?.BaseTexture ? NEEDED_METHODS.find((name) => !stage[name]) : "PixiJS 6";
  if (!PIXI || missing) report("SWF figures cannot be shown", `this WebGAL engine has no ${missing}`);
  else Object.assign(window, { reelFigures: new SwfFigures(PIXI, stage) });
});
