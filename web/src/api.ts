// All that the full build exports.

export { Actions } from "./actions.js";
export type {
  AnimatorEvent,
  FadeOptions,
  Layer,
  MatrixLike,
  SpawnOptions,
  StateOverrides,
  Track,
  TrackOptions,
} from "./animator.js";
export { Animator } from "./animator.js";
export * from "./api-lite.js";
export type { ControllerOptions, LayerDefinition, ParameterDefinition } from "./controller.js";
export { Controller } from "./controller.js";
export type { Ease, KeyframesOptions, PartialTransform, Transform } from "./keyframes.js";
export { Keyframes } from "./keyframes.js";
export type { Picture, SceneOptions } from "./scene.js";
export { Scene } from "./scene.js";
export type { EnterOptions, LeaveOptions, StageEvent, StageObject, Target } from "./stage.js";
export { Stage } from "./stage.js";
export type { Finished, GoalOptions, StartOptions } from "./tween.js";
export { Tween } from "./tween.js";
