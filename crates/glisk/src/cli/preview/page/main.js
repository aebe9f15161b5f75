// Generated from editors/preview. Do not edit.

// preview/dom.ts
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
function find(id) {
  return document.getElementById(id);
}
function findInput(id) {
  return find(id);
}
function toHex(color) {
  return `#${color.slice(0, 3).map((part) => Math.round(part * 255).toString(16).padStart(2, "0")).join("")}`;
}

// preview/controls.ts
var moved = /* @__PURE__ */ new Map();
var shown = [];
function showControls(controls, onChange) {
  if (JSON.stringify(controls) === JSON.stringify(shown)) return;
  const kept = new Set(controls.map(identity));
  for (const old of shown) if (!kept.has(identity(old)) && moved.delete(old.name)) onChange();
  shown = controls;
  find("controls").replaceChildren(...controls.map((control) => row(control, onChange)));
}
function resetControls(onChange) {
  moved.clear();
  find("controls").replaceChildren(...shown.map((control) => row(control, onChange)));
}
function identity({ name, kind, initial }) {
  return JSON.stringify([name, kind === "int", initial]);
}
function row(control, onChange) {
  const { name, kind } = control;
  const values = [...moved.get(name) ?? control.initial];
  const set = (index, ...parts) => {
    values.splice(index, parts.length, ...parts);
    moved.set(name, values);
    onChange();
  };
  const inputs = values.flatMap((value, index) => {
    const label = values.length > 1 ? `${name}.${(kind === "color" ? "rgba" : "xyzw")[index]}` : name;
    if (kind === "color" && index < 3) return index === 0 ? [picker(name, values, (color) => set(0, ...color))] : [];
    if (kind === "bool") return [toggle(label, value, (part) => set(index, part))];
    return slider(label, value, control, (part) => set(index, part));
  });
  return make("div", { className: "control" }, make("span", { title: name }, name), ...inputs);
}
function picker(label, color, set) {
  const input = make("input", { type: "color", ariaLabel: label, value: toHex(color) });
  input.addEventListener("input", () => set([1, 3, 5].map((at) => parseInt(input.value.slice(at, at + 2), 16) / 255)));
  return input;
}
function toggle(label, value, set) {
  const input = make("input", { type: "checkbox", role: "switch", ariaLabel: label, checked: value !== 0 });
  input.addEventListener("input", () => set(Number(input.checked)));
  return input;
}
function slider(label, value, { kind, range }, set) {
  const step = kind === "int" ? "1" : "any";
  const short = (number) => String(kind === "int" ? number : Number(number.toPrecision(4)));
  const [min, max] = range.map(String);
  const bar = make("input", { type: "range", ariaLabel: label, min, max, step, value: String(value) });
  const field = make("input", { type: "number", ariaLabel: `${label}, exactly`, step, value: short(value) });
  bar.addEventListener("input", () => {
    field.value = short(bar.valueAsNumber);
    set(field.valueAsNumber);
  });
  field.addEventListener("input", () => {
    if (field.value === "" || !field.validity.valid) return;
    bar.value = field.value;
    set(field.valueAsNumber);
  });
  return [bar, field];
}

// preview/trace.ts
var TOKEN = new RegExp(
  [
    String.raw`(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))`,
    String.raw`(?<keyword>#\w+|\b(?:if|else|for|while|do|switch|case|default|break|continue|return|discard|struct|const|uniform|in|out|inout|varying|attribute|layout|precision|highp|mediump|lowp|true|false)\b)`,
    String.raw`(?<type>\b(?:void|bool|u?int|float|double|[biud]?vec[234]|d?mat[234](?:x[234])?|[iu]?sampler\w+)\b)`,
    String.raw`(?<number>(?:\b\d|\.\d)[\w.]*)`,
    String.raw`\w+|[^\w/#.]+|[^]`
  ].join("|"),
  "g"
);
function showTrace(pixel, { outputs, files, isCutShort }) {
  find("pixel").textContent = `Pixel ${pixel.join(", ")}`;
  find("outputs").replaceChildren(...outputs.map(chip));
  const note = files.length === 0 ? "No fragment ran here." : isCutShort && "Only the start of this run is shown.";
  const listings = files.map((file) => listing(file, files.length > 1));
  const isNew = !find("source").hasChildNodes();
  find("source").replaceChildren(...note ? [make("h3", {}, note)] : [], ...listings);
  if (isNew) [...document.querySelectorAll(".ran")].at(-1)?.scrollIntoView({ block: "center" });
}
function chip({ text, color, isFinite }) {
  const element = make("span", { className: isFinite ? "value" : "value faulty" }, text);
  if (color) element.insertBefore(make("i", {}), element.firstChild).style.background = toHex(color);
  return element;
}
function listing({ name, text, values }, isNamed) {
  const element = make("div", {}, ...isNamed ? [make("h3", {}, name)] : []);
  for (const [index, code] of coloredLines(text).entries()) {
    const own = values[index + 1];
    const line = element.appendChild(make("div", { className: own ? "line ran" : "line" }, code));
    line.dataset.number = String(index + 1);
    if (!own) continue;
    const indent = code.textContent.replaceAll("	", "    ").search(/\S|$/);
    line.appendChild(make("div", { className: "values" }, ...own.map(chip))).style.paddingLeft = `${indent}ch`;
  }
  return element;
}
function coloredLines(text) {
  const lines = [make("code", {})];
  for (const { 0: token, groups = {} } of text.replace(/\r\n?/g, "\n").trimEnd().matchAll(TOKEN)) {
    const className = Object.keys(groups).find((group) => groups[group]);
    for (const [index, part] of token.split("\n").entries()) {
      if (index > 0) lines.push(make("code", {}));
      lines.at(-1)?.append(className ? make("span", { className }, part) : part);
    }
  }
  return lines;
}
var details = /* @__PURE__ */ new Map();
function showMessages(messages) {
  const byKey = new Map(messages.map((message) => [`${message.place} ${message.text}`, message]));
  if (byKey.size !== details.size || byKey.keys().some((key) => !details.has(key))) {
    details = new Map(byKey.keys().map((key) => [key, make("pre", {})]));
    const entries = byKey.entries().map(([key, { severity, text, place }]) => {
      const summary = make("summary", {}, text, make("small", {}, place));
      return make("details", { className: severity }, summary, details.get(key) ?? "");
    });
    find("messages").replaceChildren(...entries);
  }
  for (const [key, { detail }] of byKey) details.get(key)?.replaceChildren(detail);
}

// preview/player.ts
var canvas = find("picture");
var scrubber = findInput("scrubber");
var state = {
  playing: true,
  time: 0,
  /** When `time` last moved on, or null if the next frame is to have that very time. */
  tick: null,
  mouse: null,
  orbit: { yaw: 0, pitch: 0, zoom: 1 },
  pixel: null,
  restart: false,
  orbits: false,
  feedback: false,
  isDrawing: false,
  isOutOfDate: false
};
async function post(path, body) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
function play(playing) {
  state.playing = playing;
  find("play").textContent = playing ? "Pause" : "Play";
  redraw();
}
function inspect(pixel) {
  state.pixel = pixel && [within(pixel[0], canvas.width), within(pixel[1], canvas.height)];
  find("trace").hidden = find("marker").hidden = !pixel;
  if (!state.pixel) {
    find("source").replaceChildren();
    return redraw();
  }
  find("marker").style.left = `${100 * (state.pixel[0] + 0.5) / canvas.width}%`;
  find("marker").style.bottom = `${100 * (state.pixel[1] + 0.5) / canvas.height}%`;
  play(false);
}
function within(coordinate, size) {
  return Math.min(Math.max(Math.floor(coordinate), 0), size - 1);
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
    showError(`glisk preview does not answer.
${String(error)}`);
  }
  state.isDrawing = false;
  if (state.playing && hasPicture) requestAnimationFrame(() => state.playing && !state.isDrawing && redraw());
  else state.tick = null;
}
async function drawFrame() {
  const now = performance.now();
  if (state.playing) state.time += (now - (state.tick ?? now)) / 1e3;
  state.tick = state.playing ? now : null;
  const { time, mouse, orbit, restart } = state;
  const pixel = state.playing ? null : state.pixel;
  state.restart = false;
  const switches = { sanitize: findInput("sanitize").checked, mobile: findInput("mobile").checked };
  const job = { time, mouse, restart, pixel, ...switches, orbit: Object.values(orbit), uniforms: Object.fromEntries(moved) };
  const bytes = await (await post("frame", job)).arrayBuffer();
  const length = new DataView(bytes).getUint32(0, true);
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
function showError(text) {
  find("error").hidden = !text;
  if (text && text !== find("error").textContent) find("error").textContent = text;
}
function showPicture(image) {
  if (canvas.width !== image.width || canvas.height !== image.height) {
    [canvas.width, canvas.height] = [image.width, image.height];
    find("frame").style.setProperty("--aspect", String(image.width / image.height));
  }
  canvas.classList.toggle("enlarged", canvas.clientWidth >= 2 * image.width);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
function showFacts({ milliseconds, messages, orbits, feedback, controls }, time) {
  Object.assign(state, { orbits, feedback });
  find("status").textContent = `${canvas.width}\xD7${canvas.height} \xB7 ${milliseconds.toFixed(1).padStart(4)} ms`;
  find("time").textContent = `${time.toFixed(2)} s`;
  scrubber.max = String(Math.max(Number(scrubber.max), 30 * Math.ceil(time / 30)));
  scrubber.valueAsNumber = state.time;
  find("hint").textContent = [
    controls.length === 0 ? "Declare a uniform to get a control for it." : "",
    state.pixel ? "The arrow keys move to the next pixel." : "Click a pixel to trace it.",
    findInput("sanitize").checked ? "Pixels with an undefined result are magenta." : "",
    orbits ? "Drag to orbit, and scroll to zoom." : ""
  ].join(" ");
  showMessages(messages);
}

// preview/input.ts
var CLICK_DISTANCE = 4;
var ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
function followPointer() {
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
    else if (state.mouse) state.mouse.drag = state.mouse.drag.map((part, index) => index < 2 ? part : -Math.abs(part));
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
function placeOf({ clientX, clientY }) {
  const { left, bottom, width, height } = canvas.getBoundingClientRect();
  return [(clientX - left) / width * canvas.width, (bottom - clientY) / height * canvas.height];
}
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

// preview/main.ts
async function followFiles() {
  for (let known = null; ; ) {
    try {
      const revision = await (await post("changes", known)).json();
      if (revision !== known) redraw();
      known = revision;
    } catch {
      known = null;
      await new Promise((resume) => setTimeout(resume, 1e3));
    }
  }
}
var start = await (await post("start", null)).json();
find("title").textContent = start.title;
document.title = `${start.title} \xB7 glisk`;
state.time = start.time;
for (const name of ["sanitize", "mobile"]) {
  findInput(name).checked = start[name];
  findInput(name).addEventListener("input", redraw);
}
find("play").addEventListener("click", () => play(!state.playing));
find("close").addEventListener("click", () => inspect(null));
find("restart").addEventListener("click", () => {
  Object.assign(state, { restart: state.feedback, time: start.time, tick: null });
  redraw();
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
document.addEventListener("visibilitychange", () => state.tick = null);
followPointer();
void followFiles();
