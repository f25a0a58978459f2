// One SWF figure on the WebGAL engine's stage.
import { Animator } from "../animator.js";
import { type Matrix, matrixAt, type Rect } from "../geometry.js";
import type { Movie } from "../movie.js";
import { c } from "../native.js";
import { layOut, type Painter, textureSide } from "./painter.js";
import type { Pixi6, Renderer6, Sprite6, Texture6 } from "./webgal-engine.js";
import { readMotion } from "./webgal-script.js";

const DEFAULT_FADE_MS = 200;

/** What the script has asked of a figure. "" is the default animation, and no skin. */
export interface Look {
  motion: string;
  skin: string;
}

/** The engine anchors a sprite at its centre, so this leads from the movie's units to the sprite's own. */
function fitAboutOrigin({ x, y, width, height }: Rect, longerSide: number): Matrix {
  const scale = longerSide / (Math.max(width, height) || longerSide);
  return matrixAt(-(x + width / 2) * scale, -(y + height / 2) * scale, scale);
}

/** The engine's filters cut a figure off at its bounds, and a skin or a cross-fade can reach outside the blank picture. */
function extendBoundsToPose(sprite: Sprite6): void {
  const addBlankPicture = sprite._calculateBounds.bind(sprite);
  sprite._calculateBounds = () => {
    addBlankPicture();
    sprite.calculateVertices();
    sprite._bounds.addQuad(sprite.vertexData);
  };
}

/** Takes over a sprite that the engine has placed and sized, and draws the movie into a new texture of that size. */
export class SwfFigure {
  readonly animator: Animator;
  readonly #sprite: Sprite6;
  readonly #texture: Texture6;
  readonly #report: (error: unknown) => void;
  #motion: string | undefined;
  #skin = "";

  constructor(pixi: Pixi6, sprite: Sprite6, movie: Movie, report: (error: unknown) => void) {
    const rectangle = (width = 1, height = 1) => new pixi.Rectangle(0, 0, width, height);
    const { width, height } = sprite.texture.orig;
    const base = new pixi.BaseTexture(null, { width: 1, height: 1, resolution: 1, mipmap: pixi.MIPMAP_MODES.OFF });
    this.#texture = new pixi.Texture(base, rectangle(), rectangle(width, height), rectangle());
    this.#sprite = sprite;
    this.#report = report;
    this.animator = new Animator(movie);
    this.animator.transform = fitAboutOrigin(c.reel_stage_movie_bounds(movie.pointer), Math.max(width, height));
    if (movie.defaultAnimation) this.animator.play(movie.defaultAnimation.name);
    sprite.texture = this.#texture;
    extendBoundsToPose(sprite);
  }

  /** A motion that starts now has had none of the `ms`, so that a slow frame does not swallow its fade. */
  update(ms: number, look: Look | undefined): void {
    const before = this.#motion;
    if (look) this.#follow(look);
    this.animator.update(this.#motion === before ? ms : 0);
  }

  /** A name that the movie lacks is reported once, and the figure carries on. */
  #follow({ motion, skin }: Look): void {
    const { name, fadeMs = DEFAULT_FADE_MS } = readMotion(motion);
    const { animator } = this;
    if (name !== this.#motion) {
      const ms = this.#motion === undefined ? 0 : fadeMs;
      this.#motion = name;
      const { movie } = animator;
      this.#attempt(() => animator.crossFade((name ? movie.animation(name) : movie.defaultAnimation)?.name ?? "", ms));
    }
    if (skin === this.#skin) return;
    this.#skin = skin;
    animator.overrides.clear();
    for (const choice of skin === "none" ? [] : (skin.match(/[^\s,]+/g) ?? [])) {
      const [, slot, chosen = ""] = choice.match(/^(?:(.*)=)?(.*)$/) ?? [];
      this.#attempt(() => animator.overrides.skin(chosen, slot));
    }
  }

  paint(painter: Painter, renderer: Renderer6): void {
    const texture = this.#texture;
    const base = texture.baseTexture;
    // This brings worldTransform up to date.
    this.#sprite.getBounds();
    const layout = layOut(this.animator.bounds, this.#sprite.worldTransform);
    const width = textureSide(base.width, layout.width);
    const height = textureSide(base.height, layout.height);
    const resized = width !== base.width || height !== base.height;
    if (resized) base.setSize(width, height);
    // Binding is what makes PixiJS allocate it.
    renderer.texture.bind(base);
    renderer.texture.bind(null);
    const target = base._glTextures[renderer.CONTEXT_UID]?.texture;
    if (!target) return;
    if (resized) painter.forget(target);
    painter.drawIntoTexture(this.animator, layout, target);

    const { area } = layout;
    Object.assign(texture.frame, { width: layout.width, height: layout.height });
    Object.assign(texture.trim, area, { x: area.x + texture.orig.width / 2, y: area.y + texture.orig.height / 2 });
    texture.updateUvs();
  }

  destroy(): void {
    this.#texture.destroy(true);
    this.animator.destroy();
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#report(error);
    }
  }
}
