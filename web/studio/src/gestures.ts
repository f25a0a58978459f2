// Dragging, pinching, the wheel and the arrow keys, as moves of a camera.

export interface ClientPoint {
  clientX: number;
  clientY: number;
}

export interface Gestures {
  /** In pixels of the screen. */
  pan(x: number, y: number): void;
  zoom(factor: number, at: ClientPoint): void;
  pick(at: ClientPoint): void;
}

/** A press that travels fewer pixels than this is a click. */
const DRAG_PIXELS = 4;
const KEY_PIXELS = 32;
const ARROWS = new Map([
  ["ArrowLeft", { x: 1, y: 0 }],
  ["ArrowRight", { x: -1, y: 0 }],
  ["ArrowUp", { x: 0, y: 1 }],
  ["ArrowDown", { x: 0, y: -1 }],
]);

const distance = (a: ClientPoint, b: ClientPoint) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

export function watchGestures(element: HTMLElement, gestures: Gestures): void {
  const pointers = new Map<number, PointerEvent>();
  let travelled = 0;

  element.onpointerdown = (event) => {
    if (event.button > 1) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    travelled = pointers.size > 1 ? DRAG_PIXELS : 0;
  };
  element.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    travelled += distance(event, before);
    if (travelled < DRAG_PIXELS) return;
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (!other) gestures.pan(event.clientX - before.clientX, event.clientY - before.clientY);
    else if (distance(before, other) > 0) gestures.zoom(distance(event, other) / distance(before, other), other);
  };
  element.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travelled < DRAG_PIXELS) gestures.pick(event);
  };
  element.onpointercancel = (event) => pointers.delete(event.pointerId);

  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * KEY_PIXELS;
    // A pinch on a touchpad comes as a slow wheel with Control held.
    gestures.zoom(2 ** (-Math.min(Math.max(pixels * (event.ctrlKey ? 5 : 1), -200), 200) / 400), event);
  };
  element.addEventListener("wheel", onWheel, { passive: false });

  element.onkeydown = (event) => {
    const arrow = ARROWS.get(event.key);
    if (!arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    gestures.pan(arrow.x * KEY_PIXELS, arrow.y * KEY_PIXELS);
  };
}
