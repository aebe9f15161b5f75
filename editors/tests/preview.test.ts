import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { launchBrowser, openPreview, root } from "./support.ts";

const browser = await launchBrowser();
after(() => browser.close());

const shader = (declarations: string, body: string) =>
  `#version 300 es\nprecision highp float;\n${declarations}\nout vec4 color;\nvoid main() {\n    ${body}\n}\n`;
const open = (text: string, ...args: string[]) => openPreview(browser, { "a.frag": text }, ["a.frag", "--size", "64x36", ...args]);

/** Waits until the middle of the picture has this red, green and blue. */
async function shows(page: Page, ...color: number[]) {
  await page.waitForFunction((wanted) => {
    const canvas = document.querySelector("canvas")!;
    const { data } = canvas.getContext("2d")!.getImageData(canvas.width / 2, canvas.height / 2, 1, 1);
    return wanted.every((part, index) => data[index] === part);
  }, color);
}

/** Where a point of the picture is in the window, from fractions of its width and height. */
async function place(page: Page, across: number, up: number): Promise<[number, number]> {
  const box = (await page.locator("canvas").boundingBox())!;
  return [box.x + across * box.width, box.y + (1 - up) * box.height];
}

async function drag(page: Page, from: [number, number], to: [number, number]) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}

test("the script in the crate is made from today's sources", () => {
  const fresh = execSync("npm run --silent bundle", { cwd: `${root}/editors`, encoding: "utf8" });
  assert.ok(fresh === readFileSync(`${root}/crates/glisk/src/cli/preview/page/main.js`, "utf8"), "run `npm run page`");
});

test("controls change the picture, and outlive a reload", async () => {
  const text = shader("uniform float red; uniform vec3 tint; uniform bool blue;", "color = vec4(red, tint.g, blue, 1);");
  await using preview = await open(text);
  const { page } = preview;
  await page.getByRole("slider", { name: "red" }).fill("0.2");
  await page.getByLabel("tint").fill("#008000");
  await page.getByLabel("blue").check();
  await shows(page, 51, 128, 255);
  preview.write("a.frag", text.replace("vec4(red", "vec4(2.0 * red"));
  await shows(page, 102, 128, 255);
  await page.getByRole("button", { name: "Reset" }).click();
  await shows(page, 0, 0, 0);
  assert.deepEqual(preview.faults, []);
});

test("time plays, pauses and is scrubbed", async () => {
  await using preview = await open(shader("uniform float u_time;", "color = vec4(u_time > 0.1, u_time / 10.0, 0, 1);"));
  const { page } = preview;
  await shows(page, 255);
  await page.getByLabel("Time").fill("4");
  await shows(page, 255, 102);
  await page.getByRole("button", { name: "Restart" }).click();
  await shows(page, 0, 0);
  await page.getByRole("button", { name: "Play" }).click();
  await shows(page, 255);
});

test("an error lies over the last good picture, as text, until it is mended", async () => {
  await using preview = await open(shader("", "color = vec4(1, 0, 0, 1);"), "--timeout", "0.1");
  const { page } = preview;
  preview.write("a.frag", shader("", "color = oops; // <b id=bold>"));
  await page.getByRole("alert").getByText("<b id=bold>").waitFor();
  await shows(page, 255, 0, 0);
  assert.equal(await page.locator("#bold").count(), 0);
  preview.write("a.frag", shader("uniform float zero;", "color = vec4(0); while (color.r < 1.0) color.r += zero;"));
  await page.getByRole("alert").getByText("endless").waitFor();
  preview.write("a.frag", shader("", "color = vec4(0, 1, 0, 1);"));
  await shows(page, 0, 255, 0);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a click traces the pixel beside the source", async () => {
  const body = "vec2 p = gl_FragCoord.xy; // <i id=slanted>\n    color = vec4(p / 64.0, gain, 1);";
  await using preview = await open(shader("uniform float gain;", body));
  const { page } = preview;
  await page.mouse.click(...(await place(page, 10.5 / 64, 30.5 / 36)));
  await page.locator(".line[data-number='6']").getByText("p = vec2(10.5, 30.5)").waitFor();
  assert.equal(await page.locator("#slanted").count(), 0);
  await page.keyboard.press("ArrowRight");
  await page.getByText("p = vec2(11.5, 30.5)").waitFor();
  await page.getByRole("slider", { name: "gain" }).fill("0.5");
  await page.locator("#outputs").getByText("0.5, 1.0)").waitFor();
  await page.keyboard.press("Escape");
  await page.locator("#trace").waitFor({ state: "hidden" });
  assert.deepEqual(preview.faults, []);
});

test("the switches turn on the sanitizer and mobile precision", async () => {
  const body = "mediump float big = 4096.0 + one; color = vec4(big - 4096.0, sqrt(-one) * 0.0 > 1.0, 0, 1);";
  await using preview = await open(shader("uniform float one;", body), "--set", "one=1");
  const { page } = preview;
  await shows(page, 255, 0, 0);
  await page.getByLabel("Mobile precision").check();
  await shows(page, 0, 0, 0);
  await page.getByLabel("Sanitizer").check();
  await shows(page, 255, 0, 255);
  await page.locator("summary", { hasText: "square root" }).waitFor();
});

test("dragging moves Shadertoy's mouse", async () => {
  await using preview = await open("void mainImage(out vec4 c, vec2 p) { c = vec4(iMouse.x > 40.0, iMouse.z < -10.0, 0, 1); }");
  await drag(preview.page, await place(preview.page, 0.25, 0.5), await place(preview.page, 0.75, 0.5));
  await shows(preview.page, 255, 255, 0);
});

test("dragging orbits a mesh", async () => {
  const vertex = readFileSync(`${root}/examples/cube.vert`, "utf8");
  const fragment = `#version 330
    in Surface { vec3 normal; vec2 uv; } surface; out vec4 color; void main() { color = vec4(abs(surface.normal), 1); }`;
  await using preview = await openPreview(browser, { "a.vert": vertex, "a.frag": fragment }, ["a.vert", "a.frag", "--size", "64x36"]);
  await shows(preview.page, 0, 0, 255);
  const [x, y] = await place(preview.page, 0.5, 0.5);
  await drag(preview.page, [x, y], [x - 160, y]);
  await shows(preview.page, 255, 0, 0);
});
