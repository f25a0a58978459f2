// All that the package exports.
export type {
  AnimatorEvent,
  FadeOptions,
  Layer,
  SpawnOptions,
  StateOverrides,
  Track,
  TrackOptions,
} from "./animator.js";
export { Animator } from "./animator.js";
export type { CharacterOptions, Hit, Part, PartNode } from "./character.js";
export { Character } from "./character.js";
export type { ControllerOptions, LayerDefinition, ParameterDefinition } from "./controller.js";
export { Controller } from "./controller.js";
export type { Batch, FrameOptions, Playable } from "./draw-list.js";
export { DrawList, FLOATS_PER_QUAD } from "./draw-list.js";
export type { ReelPlayerEventMap } from "./element.js";
export { ReelPlayerElement } from "./element.js";
export { ReelError } from "./error.js";
export type { FileContents, Files } from "./files.js";
export type { Blend, ColorTransform, Matrix, Point, Rect } from "./geometry.js";
export { matrixAt } from "./geometry.js";
export type { Ease, KeyframesOptions, PartialTransform, Transform } from "./keyframes.js";
export { Keyframes } from "./keyframes.js";
export type { Animation, AtlasImage, Label, MovieSymbol, Page, Root } from "./movie.js";
export { Movie } from "./movie.js";
export type { WasmSource } from "./native.js";
export { init } from "./native.js";
export { Overrides } from "./overrides.js";
export type { PlayerEvent, PlayerOptions } from "./player.js";
export { Player } from "./player.js";
export type { RendererOptions, RendererStats } from "./renderer.js";
export { Renderer } from "./renderer.js";
export { Resource } from "./resource.js";
export type { Picture, SceneOptions } from "./scene.js";
export { Scene } from "./scene.js";
export type { EnterOptions, LeaveOptions, StageEvent, StageObject, Target } from "./stage.js";
export { Stage } from "./stage.js";
export type { Decoder, LoadOptions, Pixels } from "./texture.js";
export { Texture } from "./texture.js";
export type { Finished, GoalOptions, StartOptions } from "./tween.js";
export { Tween } from "./tween.js";
export type { Fit, ViewOptions } from "./view.js";
export { View } from "./view.js";
