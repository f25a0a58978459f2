// What every build exports: movies, players, drawing and the element.

export type { CharacterOptions, Hit, Part, PartNode } from "./character.js";
export { Character } from "./character.js";
export type { Batch, Filter, FrameOptions, Mark, Playable, Slot } from "./draw-list.js";
export { DrawList, FLOATS_PER_QUAD } from "./draw-list.js";
export type { ReelPlayerEventMap } from "./element.js";
export { ReelPlayerElement } from "./element.js";
export { ReelError } from "./error.js";
export type { FileContents, Files } from "./files.js";
export type { Blend, ColorTransform, Matrix, Point, Rect } from "./geometry.js";
export { matrixAt } from "./geometry.js";
export type { Animation, AtlasImage, Label, MovieOptions, MovieSymbol, Page, Root } from "./movie.js";
export { Movie } from "./movie.js";
export type { WasmSource } from "./native.js";
export { init } from "./native.js";
export { Overrides } from "./overrides.js";
export type { PlayerEvent, PlayerOptions } from "./player.js";
export { Player } from "./player.js";
export type { RendererOptions, RendererStats } from "./renderer.js";
export { Renderer } from "./renderer.js";
export { Resource } from "./resource.js";
export type { ShowEvent } from "./show.js";
export type { Decoder, LoadOptions, Pixels } from "./texture.js";
export { Texture } from "./texture.js";
export type { Fit, ViewOptions } from "./view.js";
export { View } from "./view.js";
