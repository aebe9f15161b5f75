// Measures the figures in docs/editors.md and docs/preview.md. Set GLISK to a release build.
// Arguments choose among `parts`.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { StreamMessageReader, StreamMessageWriter, createMessageConnection } from "vscode-jsonrpc/node";
import { folderWith, glisk, launchBrowser, openPreview, root } from "./support.ts";

const example = (name: string) => readFileSync(`${root}/examples/${name}`, "utf8");

function report(what: string, times: number[]) {
  const at = (share: number) => times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))].toFixed(1);
  console.log(`${what}: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms, of ${times.length}`);
}

/** The functions of the examples, again and again under new names, all called from `main`. */
function longShader(lines: number): string {
  const own = /\b(main|field|march|normalAt|shadowAt|random3|coverage|blinnPhong|EYE|GROUT)\b/g;
  const [head, blobs] = example("blobs.frag").split("out vec4 color;");
  const code = blobs + example("tiles.frag").split("out vec4 color;")[1];
  const copies = Array.from({ length: Math.ceil(lines / code.split("\n").length) }, (_, copy) => copy);
  const parts = copies.map((copy) => code.replace(own, `$1_${copy}`).replace("main_", "first_"));
  const calls = copies.map((copy) => `    first_${copy}(); main_${copy}();\n`);
  return `${head}out vec4 color;${parts.join("")}void main() {\n${calls.join("")}    color.a = 1.0;\n}\n`;
}

async function diagnostics(what: string, edits: string[]) {
  const text = longShader(5000);
  using folder = folderWith({ "long.frag": text });
  const server = spawn(glisk, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const client = createMessageConnection(new StreamMessageReader(server.stdout), new StreamMessageWriter(server.stdin));
  client.listen();
  const published = () => new Promise((resolve) => client.onNotification("textDocument/publishDiagnostics", resolve));
  const uri = pathToFileURL(`${folder.path}/long.frag`).href;
  await client.sendRequest("initialize", { capabilities: {} });
  await Promise.all([published(), client.sendNotification("textDocument/didOpen", { textDocument: { uri, version: 0, text } })]);
  const line = text.split("\n").length - 3;
  const range = { start: { line, character: 0 }, end: { line, character: 99 } };
  const times = [];
  for (let version = 1; version <= 200; version++) {
    const change = { textDocument: { uri, version }, contentChanges: [{ range, text: edits[version % edits.length] }] };
    const started = performance.now();
    await Promise.all([published(), client.sendNotification("textDocument/didChange", change)]);
    times.push(performance.now() - started);
    await sleep(10);
  }
  report(`edit to diagnostics, ${line + 2} lines, ${what}`, times);
  server.kill();
}

async function saving(isPaused: boolean) {
  await using browser = await launchBrowser();
  const tiles = example("tiles.frag");
  await using preview = await openPreview(browser, { "tiles.frag": tiles }, ["tiles.frag"]);
  if (isPaused) await preview.page.getByRole("button", { name: "Pause" }).click();
  // Each version of the shader writes its number in the bottom left pixel, which is the first of the last row.
  await preview.page.evaluate(() => {
    const put = CanvasRenderingContext2D.prototype.putImageData as (image: ImageData, x: number, y: number) => void;
    CanvasRenderingContext2D.prototype.putImageData = function (image: ImageData) {
      put.call(this, image, 0, 0);
      const [red, green] = image.data.subarray(-4 * image.width);
      if (green === 255) document.body.dataset[`shown${red}`] ??= String(Date.now());
    };
  });
  const times = [];
  for (let version = 1; version <= 30; version++) {
    await sleep(200);
    const saved = Date.now();
    const mark = `if (gl_FragCoord.x + gl_FragCoord.y < 1.5) color.rg = vec2(${version}.0 / 255.0, 1.0); }`;
    preview.write("tiles.frag", tiles.replace(/}\s*$/, mark));
    await sleep(200);
    times.push(Number(await preview.page.locator(`body[data-shown${version}]`).getAttribute(`data-shown${version}`)) - saved);
  }
  report(`save to picture, ${isPaused ? "paused" : "playing"}`, times);
}

const parts: Record<string, () => Promise<void>> = {
  lints: () => diagnostics("with lints", ["color.a = 1.0;", "color.a = 0.5;"]),
  errors: () => diagnostics("with an error", ["color.a = ", "color.a = x;"]),
  paused: () => saving(true),
  playing: () => saving(false),
};
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(parts)) await parts[name]();
