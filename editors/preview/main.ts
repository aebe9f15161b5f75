// The page of `glisk preview`. `npm run page` bundles it into the crate, so that building glisk needs no Node.js.

import { resetControls } from "./controls.ts";
import { find, findInput } from "./dom.ts";
import { followPointer, onKey } from "./input.ts";
import { inspect, play, post, redraw, scrubber, state } from "./player.ts";

/** Each request is held until a file changes. After a failure it starts afresh, for glisk may have been restarted. */
async function followFiles(): Promise<void> {
  for (let known: number | null = null; ; ) {
    try {
      const revision: number = await (await post("changes", known)).json();
      if (revision !== known) redraw();
      known = revision;
    } catch {
      known = null;
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}

const start: { title: string; time: number; sanitize: boolean; mobile: boolean } = await (await post("start", null)).json();
find("title").textContent = start.title;
document.title = `${start.title} · glisk`;
state.time = start.time;
for (const name of ["sanitize", "mobile"] as const) {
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
document.addEventListener("visibilitychange", () => (state.tick = null));
followPointer();
void followFiles();
