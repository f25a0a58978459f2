// The parts of the WebGAL engine, and of its PixiJS 6, that the script for SWF figures uses.

export interface Rectangle6 {
  width: number;
  height: number;
}

export interface BaseTexture6 {
  width: number;
  height: number;
  _glTextures: Record<number, { texture: WebGLTexture }>;
  setSize(width: number, height: number): void;
}

export interface Texture6 {
  baseTexture: BaseTexture6;
  frame: Rectangle6;
  orig: Rectangle6;
  trim: Rectangle6;
  updateUvs(): void;
  destroy(withBase: boolean): void;
}

export interface Sprite6 {
  texture: Texture6;
  worldTransform: { a: number; b: number; c: number; d: number; tx: number; ty: number };
  getBounds(): unknown;
  /** Sets `vertexData` to the corners of what is drawn, which is the texture's `trim`. */
  calculateVertices(): void;
  vertexData: Float32Array;
  /** Adds the texture's `orig` to `_bounds`. */
  _calculateBounds(): void;
  _bounds: { addQuad(corners: Float32Array): void };
}

export interface Renderer6 {
  gl: WebGL2RenderingContext;
  CONTEXT_UID: number;
  texture: { bind(texture: BaseTexture6 | null): void };
}

/** `window.PIXI`. */
export interface Pixi6 {
  BaseTexture: new (resource: null, options: object) => BaseTexture6;
  Texture: new (base: BaseTexture6, frame: Rectangle6, orig: Rectangle6, trim: Rectangle6) => Texture6;
  Rectangle: new (x: number, y: number, width: number, height: number) => Rectangle6;
  settings: { PREFER_ENV: number };
  ENV: { WEBGL2: number };
  MIPMAP_MODES: { OFF: number };
}

export interface StageObject {
  /** The figure's id. It gets another when it starts to leave. */
  key: string;
  sourceUrl: string;
  isExiting?: boolean;
  /** Null once it has gone. Its child is a sprite, as soon as the picture has loaded. */
  pixiContainer: { children: Sprite6[] } | null;
}

/** `window.PIXIapp`. */
export interface StageController {
  currentApp: { renderer: Renderer6 };
  addFigure(key: string, url: string, ...rest: unknown[]): unknown;
  getStageObjByKey(key: string): StageObject | undefined;
  changeModelMotionByKey(key: string, motion: string): void;
  changeModelExpressionByKey?(key: string, expression: string): void;
  /** From 4.6 on, the engine draws only when asked. */
  requestRender?(): void;
}
