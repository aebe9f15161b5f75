// The preview's state, and the loop that asks glisk for frames. There is never more than one request for a frame.

import { moved, resetControls, showControls } from "./controls.js";
import { find, findInput } from "./dom.js";
import { showMessages, showTrace } from "./trace.js";

/**
 * @typedef {object} Answer
 * @property {import("./controls.js").Control[]} controls
 * @property {string} [error]
 * @property {[number, number]} [size] Present when there is a picture, as all that follows is.
 * @property {number} milliseconds
 * @property {boolean} orbits
 * @property {boolean} feedback
 * @property {import("./trace.js").Message[]} messages
 * @property {import("./trace.js").Trace | null} trace
 */

/** A pointer that moves less than this many screen pixels has clicked, not dragged. */
const CLICK_DISTANCE = 4;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const canvas = /** @type {HTMLCanvasElement} */ (find("picture"));
const scrubber = findInput("scrubber");

const state = {
  playing: true,
  time: 0,
  /** When `time` last moved on, or null if the next frame is to have that very time. @type {number | null} */
  tick: null,
  /** @type {{ hover: number[], drag: number[] } | null} */
  mouse: null,
  orbit: { yaw: 0, pitch: 0, zoom: 1 },
  /** @type {[number, number] | null} */
  pixel: null,
  restart: false,
  orbits: false,
  feedback: false,
  isDrawing: false,
  isOutOfDate: false,
};

/** @type {(path: string, body: unknown) => Promise<Response>} */
async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string | undefined} text */
function showError(text) {
  find("error").hidden = !text;
  if (text && text !== find("error").textContent) find("error").textContent = text;
}

function redraw() {
  state.isOutOfDate = true;
  if (!state.isDrawing) void drawWhileNeeded();
}

async function drawWhileNeeded() {
  state.isDrawing = true;
  let hasPicture = false;
  try {
    while (state.isOutOfDate) {
      state.isOutOfDate = false;
      hasPicture = await drawFrame();
    }
  } catch (error) {
    showError(`glisk preview does not answer.\n${String(error)}`);
  }
  state.isDrawing = false;
  // Without a picture, only a change can help. A hidden tab gets no animation frames, and so asks for none.
  if (state.playing && hasPicture) requestAnimationFrame(() => state.playing && !state.isDrawing && redraw());
  else state.tick = null;
}

async function drawFrame() {
  const now = performance.now();
  if (state.playing) state.time += (now - (state.tick ?? now)) / 1000;
  state.tick = state.playing ? now : null;
  const { time, mouse, orbit, restart } = state;
  const pixel = state.playing ? null : state.pixel;
  state.restart = false;
  const switches = { sanitize: findInput("sanitize").checked, mobile: findInput("mobile").checked };
  const job = { time, mouse, restart, pixel, ...switches, orbit: Object.values(orbit), uniforms: Object.fromEntries(moved) };
  const bytes = await (await post("frame", job)).arrayBuffer();
  const length = new DataView(bytes).getUint32(0, true);
  /** @type {Answer} */
  const answer = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));

  showError(answer.error);
  showControls(answer.controls, redraw);
  if (!answer.size) return false;
  showPicture(new ImageData(new Uint8ClampedArray(bytes, 4 + length), ...answer.size));
  showFacts(answer, time);
  find("trace").classList.toggle("stale", !answer.trace);
  if (pixel && answer.trace) showTrace(pixel, answer.trace);
  return true;
}

/** @param {ImageData} image */
function showPicture(image) {
  if (canvas.width !== image.width || canvas.height !== image.height) {
    [canvas.width, canvas.height] = [image.width, image.height];
    find("frame").style.setProperty("--aspect", String(image.width / image.height));
  }
  canvas.classList.toggle("enlarged", canvas.clientWidth >= 2 * image.width);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** @type {(answer: Answer, time: number) => void} */
function showFacts({ milliseconds, messages, orbits, feedback, controls }, time) {
  Object.assign(state, { orbits, feedback });
  find("status").textContent = `${canvas.width}×${canvas.height} · ${milliseconds.toFixed(1).padStart(4)} ms`;
  find("time").textContent = `${time.toFixed(2)} s`;
  scrubber.max = String(Math.max(Number(scrubber.max), 30 * Math.ceil(time / 30)));
  scrubber.valueAsNumber = state.time;
  find("hint").textContent = [
    controls.length === 0 ? "Declare a uniform to get a control for it." : "",
    state.pixel ? "The arrow keys move to the next pixel." : "Click a pixel to trace it.",
    orbits ? "Drag to orbit, and scroll to zoom." : "",
  ].join(" ");
  showMessages(messages);
}

/** @param {boolean} playing */
function play(playing) {
  state.playing = playing;
  find("play").textContent = playing ? "Pause" : "Play";
  redraw();
}

/** @param {number} time */
function seek(time) {
  Object.assign(state, { time, tick: null });
  redraw();
}

/** @param {[number, number] | null} pixel */
function inspect(pixel) {
  state.pixel = pixel && [within(pixel[0], canvas.width), within(pixel[1], canvas.height)];
  find("trace").hidden = find("marker").hidden = !pixel;
  if (!state.pixel) return redraw();
  find("marker").style.left = `${(100 * (state.pixel[0] + 0.5)) / canvas.width}%`;
  find("marker").style.bottom = `${(100 * (state.pixel[1] + 0.5)) / canvas.height}%`;
  play(false);
}

/** @type {(coordinate: number, size: number) => number} */
function within(coordinate, size) {
  return Math.min(Math.max(Math.floor(coordinate), 0), size - 1);
}

/** @type {(event: MouseEvent) => [number, number]} In the picture's pixels, from the bottom left. */
function placeOf({ clientX, clientY }) {
  const { left, bottom, width, height } = canvas.getBoundingClientRect();
  return [((clientX - left) / width) * canvas.width, ((bottom - clientY) / height) * canvas.height];
}

/** A click leaves the shader's mouse and camera alone, so that it traces the picture that was clicked. */
function followPointer() {
  /** @type {{ down: PointerEvent, isDrag: boolean } | null} */
  let press = null;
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

/** @param {KeyboardEvent} event */
function onKey(event) {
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

/** Each request is held until a file changes. After a failure it starts afresh, for glisk may have been restarted. */
async function followFiles() {
  for (let known = null; ; ) {
    try {
      const revision = await (await post("changes", known)).json();
      if (revision !== known) redraw();
      known = revision;
    } catch {
      known = null;
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}

/** @type {{ title: string, time: number, sanitize: boolean, mobile: boolean }} */
const start = await (await post("start", null)).json();
find("title").textContent = start.title;
document.title = `${start.title} · glisk`;
state.time = start.time;
for (const name of /** @type {const} */ (["sanitize", "mobile"])) {
  findInput(name).checked = start[name];
  findInput(name).addEventListener("input", redraw);
}
find("play").addEventListener("click", () => play(!state.playing));
find("close").addEventListener("click", () => inspect(null));
find("restart").addEventListener("click", () => {
  state.restart = state.feedback;
  seek(start.time);
});
find("reset").addEventListener("click", () => {
  Object.assign(state, { orbit: { yaw: 0, pitch: 0, zoom: 1 } });
  resetControls(redraw);
  redraw();
});
scrubber.addEventListener("input", () => {
  Object.assign(state, { time: scrubber.valueAsNumber, tick: null });
  play(false);
});
document.addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", () => (state.tick = null));
followPointer();
void followFiles();
