// The pointer and the keys.

import { type Point, canvas, inspect, play, redraw, state } from "./player.ts";

/** A pointer that moves less than this many screen pixels has clicked, not dragged. */
const CLICK_DISTANCE = 4;
const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** A click leaves the shader's mouse and camera alone, so that it traces the picture that was clicked. */
export function followPointer(): void {
  let press: { down: PointerEvent; isDrag: boolean } | null = null;
  canvas.addEventListener("pointerdown", (down) => {
    if (down.button !== 0) return;
    press = { down, isDrag: false };
    canvas.setPointerCapture(down.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (press) press.isDrag ||= Math.hypot(event.x - press.down.x, event.y - press.down.y) >= CLICK_DISTANCE;
    if (press?.isDrag) {
      state.mouse = { hover: placeOf(event), drag: [...placeOf(event), ...placeOf(press.down)] };
      state.orbit.yaw -= event.movementX / 150;
      state.orbit.pitch = Math.min(Math.max(state.orbit.pitch + event.movementY / 150, -2), 2);
      redraw();
    } else if (state.playing) {
      state.mouse = { hover: placeOf(event), drag: state.mouse?.drag ?? [0, 0, 0, 0] };
    }
  });
  canvas.addEventListener("lostpointercapture", () => {
    if (press && !press.isDrag) inspect(placeOf(press.down));
    else if (state.mouse) state.mouse.drag = state.mouse.drag.map((part, index) => (index < 2 ? part : -Math.abs(part)));
    press = null;
    if (!state.isDrawing) redraw();
  });
  canvas.addEventListener("wheel", (event) => {
    if (!state.orbits) return;
    event.preventDefault();
    state.orbit.zoom = Math.min(Math.max(state.orbit.zoom * Math.exp(event.deltaY / 800), 0.05), 20);
    redraw();
  });
}

function placeOf({ clientX, clientY }: MouseEvent): Point {
  const { left, bottom, width, height } = canvas.getBoundingClientRect();
  return [((clientX - left) / width) * canvas.width, ((bottom - clientY) / height) * canvas.height];
}

export function onKey(event: KeyboardEvent): void {
  const arrow = ARROWS[event.key];
  if (event.key === "Escape") return inspect(null);
  if (event.target !== canvas && event.target !== document.body) return;
  if (event.key === " ") {
    play(!state.playing);
  } else if (arrow) {
    const [x, y] = state.pixel ?? [canvas.width / 2, canvas.height / 2];
    inspect([x + arrow[0], y + arrow[1]]);
  } else return;
  event.preventDefault();
}
