// reel-player/pixi: a character as a PixiJS 8 sprite. It is drawn straight onto PixiJS's target, so that its blend modes
// see the scene. Under a mask, a tint or a blend mode, it is drawn into the sprite's texture, and PixiJS does the rest.
import {
  type Container,
  type DestroyOptions,
  Matrix,
  Rectangle,
  type Renderer,
  type Size,
  Sprite,
  type SpriteOptions,
  Texture,
  TextureSource,
  Ticker,
  type WebGLRenderer,
} from "pixi.js";
import {
  Animator,
  type AnimatorEvent,
  type CharacterOptions,
  Controller,
  Movie,
  type Rect,
  ReelError,
} from "../api.js";
import { layOut, Painter, textureSide } from "./painter.js";

export interface ReelSpriteOptions extends CharacterOptions, Omit<SpriteOptions, "texture"> {
  /** The animation, or a controller's state, to start with. Default: the movie's default, or the controller's. */
  animation?: string | undefined;
  /** Advance with `Ticker.shared`, as an AnimatedSprite does. Default: true. */
  autoUpdate?: boolean | undefined;
}

const painters = new WeakMap<Renderer, Painter>();

function painterOf(renderer: WebGLRenderer): Painter {
  if (!renderer.gl) throw new ReelError("unsupported", 'a ReelSprite needs WebGL: give PixiJS preference: "webgl"');
  const painter = painters.get(renderer) ?? new Painter(renderer.gl, { skipRestore: true });
  painters.set(renderer, painter);
  return painter;
}

/** Tells PixiJS that the context's state is unknown, which is far cheaper than asking WebGL for it and putting it back. */
function resetState(renderer: WebGLRenderer): void {
  const { state, texture, shader, geometry, buffer } = renderer;
  for (const system of [state, texture, shader, geometry, buffer]) system.resetState();
  // Which way is front depends on the target, and the reset has forgotten it.
  renderer.renderTarget.onRenderTargetChange.emit(renderer.renderTarget.renderTarget);
}

/** The container and its ancestors. While PixiJS renders, it has detached the root of that rendering. */
function ancestry(container: Container): Container[] {
  const nodes = [container];
  for (let node = container.parent; node; node = node.parent) nodes.push(node);
  return nodes;
}

/** A container that is a mask is not `measurable`. A render layer may lie under masks of its own. */
function needsTexture({ mask, measurable, tint, blendMode, parentRenderLayer }: Container): boolean {
  const blends = blendMode !== "inherit" && blendMode !== "normal";
  return blends || !!mask || !measurable || tint !== 0xffffff || !!parentRenderLayer;
}

/** To the pixels of what is being rendered, before PixiJS has worked that out. The root's transform is the camera. */
function transformToTarget(nodes: Container[], renderer: Renderer): Matrix {
  const matrix = new Matrix();
  for (const node of nodes) {
    if (node.parent) node.updateLocalTransform();
    matrix.prepend(node.localTransform);
  }
  const { resolution } = renderer.renderTarget.rootRenderTarget;
  return matrix.scale(resolution, resolution);
}

function startAnimator(source: Movie | Controller, animation: string | undefined, options: CharacterOptions) {
  if (!(source instanceof Movie || source instanceof Controller)) {
    throw new ReelError(
      "bad_value",
      'a ReelSprite needs a loaded Movie or Controller of "reel-player" (not of its lite build)',
    );
  }
  let state = animation;
  if (source instanceof Movie)
    state = (animation === undefined ? source.defaultAnimation : source.animation(animation))?.name;
  const animator = new Animator(source, options);
  if (state !== undefined) animator.play(state);
  animator.update(0);
  return animator;
}

/** A movie in a PixiJS scene. Its position is that of the movie's origin, and its bounds are those of the present pose. */
export class ReelSprite extends Sprite {
  /** Chooses, fades and dresses the animations. Its world is the sprite's local space, unless you set the `anchor`. */
  readonly animator: Animator;
  /** Called after each update, for each of the animator's events. */
  onEvent: ((event: AnimatorEvent) => void) | null = null;

  readonly #texture: Texture;
  /** Around the first pose. The anchor is a fraction of this, so that it does not wander as the pose changes. */
  readonly #box: Rect;
  #painter: Painter | undefined;
  #autoUpdate = false;

  constructor(source: Movie | Controller, options: ReelSpriteOptions = {}) {
    const { animation, autoUpdate = true, root, smooth, noScripts, width, height, onRender, ...rest } = options;
    const animator = startAnimator(source, animation, { root, smooth, noScripts });
    const { bounds } = animator;
    const box = { ...bounds, width: bounds.width || 1, height: bounds.height || 1 };
    const texture = new Texture({
      source: new TextureSource({
        resolution: 1,
        scaleMode: "linear",
        autoGenerateMipmaps: false,
        format: "rgba8unorm",
      }),
      frame: new Rectangle(0, 0, 1, 1),
      orig: new Rectangle(0, 0, box.width, box.height),
      trim: new Rectangle(),
      defaultAnchor: { x: -box.x / box.width, y: -box.y / box.height },
      dynamic: true,
    });
    super({ label: "ReelSprite", ...rest, texture });
    this.animator = animator;
    this.#texture = texture;
    this.#box = box;
    if (width !== undefined) this.width = width;
    if (height !== undefined) this.height = height;
    this.autoUpdate = autoUpdate;

    // A container has one onRender. Drawing takes it, and the property is left free for the game's own.
    this.onRender = (renderer) => {
      this.onRender?.(renderer);
      if (!this.destroyed) this.#prepare(renderer as WebGLRenderer);
    };
    Object.defineProperty(this, "onRender", { value: onRender ?? null, writable: true, configurable: true });
  }

  get autoUpdate(): boolean {
    return this.#autoUpdate;
  }

  set autoUpdate(autoUpdate: boolean) {
    if (autoUpdate === this.#autoUpdate) return;
    this.#autoUpdate = autoUpdate;
    if (autoUpdate) Ticker.shared.add(this.#tick, this);
    else Ticker.shared.remove(this.#tick, this);
  }

  /** Advances by `ms`. */
  update(ms: number): void {
    this.animator.update(ms);
    this.onViewUpdate();
    for (const event of this.onEvent ? this.animator.events : []) {
      if (!this.destroyed) this.onEvent?.(event);
    }
  }

  override get width(): number {
    return Math.abs(this.scale.x) * this.bounds.width;
  }

  override set width(width: number) {
    this._setWidth(width, this.bounds.width);
  }

  override get height(): number {
    return Math.abs(this.scale.y) * this.bounds.height;
  }

  override set height(height: number) {
    this._setHeight(height, this.bounds.height);
  }

  override getSize(out?: Size): Size {
    return Object.assign(out ?? {}, { width: this.width, height: this.height });
  }

  override setSize(size: number | { width: number; height?: number }, height?: number): void {
    this.width = typeof size === "number" ? size : size.width;
    this.height = typeof size === "number" ? (height ?? size) : (size.height ?? size.width);
  }

  /** The movie is yours to destroy. With `true` or `textureSource`, the GPU's copy of its pages is deleted at once. */
  override destroy(options: DestroyOptions = false): void {
    if (this.destroyed) return;
    this.autoUpdate = false;
    if (typeof options === "boolean" ? options : options.textureSource) this.#painter?.release(this.animator.movie);
    super.destroy(options);
    this.#texture.destroy(true);
    this.animator.destroy();
  }

  /** @internal PixiJS's "customRender" pipe calls this in the sprite's turn. */
  render(renderer: WebGLRenderer): void {
    const { projectionMatrix, worldTransformMatrix, worldColor, offset } = renderer.globalUniforms.globalUniformData;
    const { width, height } = renderer.renderTarget.viewport;
    // The projection leads to -1..1 with y up, but it turns a texture's picture over.
    const topDown = projectionMatrix.d > 0;
    const camera = this.#origin()
      .prepend(this.groupTransform)
      .prepend(worldTransformMatrix)
      .translate(-offset.x, -offset.y)
      .prepend(projectionMatrix)
      .prepend(new Matrix(width / 2, 0, 0, (topDown ? height : -height) / 2, width / 2, height / 2));
    const { animator } = this;
    const { alpha } = animator;
    animator.alpha = alpha * this.groupAlpha * ((worldColor >>> 24) / 255);
    resetState(renderer);
    try {
      painterOf(renderer).drawOnTarget(animator, { camera, width, height }, topDown);
    } finally {
      animator.alpha = alpha;
      resetState(renderer);
    }
  }

  /** In whole units, since generateTexture() cuts a fraction off. */
  protected override updateBounds(): void {
    // PixiJS may ask while its own constructor runs.
    if (!this.animator) return;
    const { x, y, width, height } = this.animator.bounds;
    const origin = this.#origin();
    const left = x + origin.tx;
    const top = y + origin.ty;
    this._bounds.set(Math.floor(left), Math.floor(top), Math.ceil(left + width), Math.ceil(top + height));
  }

  #tick(ticker: Ticker): void {
    this.update(ticker.deltaMS);
  }

  /** Where the anchor has put the movie's origin. */
  #origin(): Matrix {
    const { x, y, width, height } = this.#box;
    return new Matrix().translate(-x - this.anchor.x * width, -y - this.anchor.y * height);
  }

  /** Chooses between the two ways of drawing, before PixiJS builds the frame. */
  #prepare(renderer: WebGLRenderer): void {
    this.#painter = painterOf(renderer);
    const nodes = ancestry(this);
    if (!nodes.every(({ visible }) => visible) || renderer.gl.isContextLost()) return;
    const pipe = this.roundPixels || nodes.some(needsTexture) ? "sprite" : "customRender";
    const group = this.renderGroup ?? this.parentRenderGroup;
    if (pipe !== this.renderPipeId) {
      Object.assign(this, { renderPipeId: pipe });
      group.structureDidChange = true;
    }
    this.onViewUpdate();
    if (pipe === "sprite") this.#fillTexture(renderer, transformToTarget(nodes, renderer));
  }

  #fillTexture(renderer: WebGLRenderer, transform: Matrix): void {
    const painter = painterOf(renderer);
    const layout = layOut(this.animator.bounds, transform.append(this.#origin()));
    const texture = this.#texture;
    const { source } = texture;
    const resized = source.resize(textureSide(source.width, layout.width), textureSide(source.height, layout.height));
    const target = renderer.texture.getGlSource(source).texture;
    if (resized) painter.forget(target);
    painter.drawIntoTexture(this.animator, layout, target, () => resetState(renderer));

    const { x, y, width, height } = layout.area;
    Object.assign(texture.frame, { width: layout.width, height: layout.height });
    Object.assign(texture.trim, { x: x - this.#box.x, y: y - this.#box.y, width, height });
    texture.update();
  }
}
