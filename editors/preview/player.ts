// The preview's state, and the loop that asks glisk for frames. There is never more than one request for a frame.

import { type Control, moved, showControls } from "./controls.ts";
import { find, findInput } from "./dom.ts";
import { type Message, type Trace, showMessages, showTrace } from "./trace.ts";

/** In the picture's pixels, from the bottom left. */
export type Point = [number, number];

type Picture = { size: Point; milliseconds: number; orbits: boolean; feedback: boolean; messages: Message[]; trace: Trace | null };
type Answer = { controls: Control[]; error?: string } & (Picture | { size?: undefined });

export const canvas = find("picture") as HTMLCanvasElement;
export const scrubber = findInput("scrubber");

export const state = {
  playing: true,
  time: 0,
  /** When `time` last moved on, or null if the next frame is to have that very time. */
  tick: null as number | null,
  mouse: null as { hover: Point; drag: number[] } | null,
  orbit: { yaw: 0, pitch: 0, zoom: 1 },
  pixel: null as Point | null,
  restart: false,
  orbits: false,
  feedback: false,
  isDrawing: false,
  isOutOfDate: false,
};

export async function post(path: string, body: unknown): Promise<Response> {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export function play(playing: boolean): void {
  state.playing = playing;
  find("play").textContent = playing ? "Pause" : "Play";
  redraw();
}

/** Opens the trace of a pixel, or closes the trace. */
export function inspect(pixel: Point | null): void {
  state.pixel = pixel && [within(pixel[0], canvas.width), within(pixel[1], canvas.height)];
  find("trace").hidden = find("marker").hidden = !pixel;
  if (!state.pixel) {
    find("source").replaceChildren();
    return redraw();
  }
  find("marker").style.left = `${(100 * (state.pixel[0] + 0.5)) / canvas.width}%`;
  find("marker").style.bottom = `${(100 * (state.pixel[1] + 0.5)) / canvas.height}%`;
  play(false);
}

function within(coordinate: number, size: number): number {
  return Math.min(Math.max(Math.floor(coordinate), 0), size - 1);
}

export function redraw(): void {
  state.isOutOfDate = true;
  if (!state.isDrawing) void drawWhileNeeded();
}

async function drawWhileNeeded(): Promise<void> {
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

async function drawFrame(): Promise<boolean> {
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
  const answer: Answer = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));

  showError(answer.error);
  showControls(answer.controls, redraw);
  if (!answer.size) return false;
  showPicture(new ImageData(new Uint8ClampedArray(bytes, 4 + length), ...answer.size));
  showFacts(answer, time);
  find("trace").classList.toggle("stale", !answer.trace);
  if (pixel && answer.trace) showTrace(pixel, answer.trace);
  return true;
}

function showError(text: string | undefined): void {
  find("error").hidden = !text;
  if (text && text !== find("error").textContent) find("error").textContent = text;
}

function showPicture(image: ImageData): void {
  if (canvas.width !== image.width || canvas.height !== image.height) {
    [canvas.width, canvas.height] = [image.width, image.height];
    find("frame").style.setProperty("--aspect", String(image.width / image.height));
  }
  canvas.classList.toggle("enlarged", canvas.clientWidth >= 2 * image.width);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

function showFacts({ milliseconds, messages, orbits, feedback, controls }: Answer & Picture, time: number): void {
  Object.assign(state, { orbits, feedback });
  find("status").textContent = `${canvas.width}×${canvas.height} · ${milliseconds.toFixed(1).padStart(4)} ms`;
  find("time").textContent = `${time.toFixed(2)} s`;
  scrubber.max = String(Math.max(Number(scrubber.max), 30 * Math.ceil(time / 30)));
  scrubber.valueAsNumber = state.time;
  find("hint").textContent = [
    controls.length === 0 ? "Declare a uniform to get a control for it." : "",
    state.pixel ? "The arrow keys move to the next pixel." : "Click a pixel to trace it.",
    findInput("sanitize").checked ? "Pixels with an undefined result are magenta." : "",
    orbits ? "Drag to orbit, and scroll to zoom." : "",
  ].join(" ");
  showMessages(messages);
}
