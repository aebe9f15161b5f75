import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folderWith, glisk, root } from "./support.ts";

const SHADER = `#version 330
#include "twice.glsl"
uniform vec3 tint;
out vec4 color;
void main() { /* 色😀 */ color = vec4(tnt * twice(0.5), 1.0); }
`;

test("Neovim, set up as the manual says, drives the language server", () => {
  using folder = folderWith({ "a.frag": SHADER, "twice.glsl": "float twice(float x) { return 2.0 * x; }\n" });
  const args = ["--headless", "--clean", "-n", "-u", `${root}/editors/neovim/glisk.lua`, "-l", `${import.meta.dirname}/neovim.lua`];
  const PATH = path.dirname(glisk) + path.delimiter + process.env.PATH;
  const env = { ...process.env, PATH, XDG_STATE_HOME: folder.path };
  const nvim = spawnSync("nvim", args, { cwd: folder.path, env, encoding: "utf8", timeout: 120_000 });
  assert.equal(nvim.stdout, "all is well", nvim.error?.message ?? nvim.stderr);
});

test("the manual shows the set-up files as they are", () => {
  const manual = readFileSync(`${root}/docs/editors.md`, "utf8");
  for (const file of ["neovim/glisk.lua", "helix/languages.toml"]) {
    assert.ok(manual.includes(readFileSync(`${root}/editors/${file}`, "utf8")), file);
  }
});
