// Scratch folders, the binary under test, and a preview open in a browser.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Browser, chromium } from "playwright-core";

export const root = path.resolve(import.meta.dirname, "../..");
export const glisk = path.resolve(process.env.GLISK ?? path.join(root, "target/debug/glisk"));

export function folderWith(files: Record<string, string>) {
  const folder = mkdtempDisposableSync(path.join(tmpdir(), "glisk "));
  const write = (name: string, text: string) => writeFileSync(path.join(folder.path, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  return { ...folder, write };
}

export function launchBrowser(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts `glisk preview` on copies of `files`, and opens its page. */
export async function openPreview(browser: Browser, files: Record<string, string>, args: string[]) {
  const folder = folderWith(files);
  const server = spawn(glisk, ["preview", "--port", "0", ...args], { cwd: folder.path, stdio: ["ignore", "pipe", "ignore"] });
  const address = String(await once(server.stdout, "data")).trim();
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(address);
  await page.locator("#status:not(:empty), #error:not([hidden])").first().waitFor();
  return {
    page,
    address,
    faults,
    write: folder.write,
    async [Symbol.asyncDispose]() {
      await page.close();
      server.kill();
      folder.remove();
    },
  };
}
