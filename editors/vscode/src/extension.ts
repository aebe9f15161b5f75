// Starts `glisk lsp`, `glisk dap` and `glisk preview`. All the work is theirs.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const PIXEL = /^\s*(\d+)[\s,]+(\d+)\s*$/;

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("glisk.restart", restart),
    vscode.commands.registerCommand("glisk.debugPixel", debugPixel),
    vscode.commands.registerCommand("glisk.preview", preview),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("glisk.path") && restart()),
    vscode.debug.registerDebugConfigurationProvider("glisk", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("glisk", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(program(), ["dap"]),
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

function program(): string {
  return vscode.workspace.getConfiguration("glisk").get("path", "glisk");
}

async function restart(): Promise<void> {
  await deactivate();
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "glsl" }));
  client = new LanguageClient("glisk", { command: program(), args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start "${program()}". Install glisk, or set glisk.path.`);
  }
}

/** With no `launch.json`, F5 debugs the open shader. */
function resolveDebugConfiguration(folder: vscode.WorkspaceFolder | undefined, given: vscode.DebugConfiguration) {
  const usual = { type: "glisk", request: "launch", name: "Debug a pixel", program: "${file}", stopOnEntry: !given.type };
  return { ...usual, cwd: folder?.uri.fsPath, ...given };
}

/** The open shader, saved, since glisk runs what is on disk. */
async function savedShader(): Promise<vscode.Uri | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  return document && (document.isDirty || document.isUntitled ? vscode.workspace.save(document.uri) : document.uri);
}

async function debugPixel(): Promise<void> {
  const shader = await savedShader();
  if (!shader) return;
  const answer = await vscode.window.showInputBox({
    prompt: "The pixel of a 1280x720 picture, from the bottom left",
    value: "640, 360",
    validateInput: (text) => (PIXEL.test(text) ? undefined : "Write X, Y"),
  });
  const pixel = answer?.match(PIXEL)?.slice(1).map(Number);
  if (!pixel) return;
  const launch = { type: "glisk", request: "launch", name: `Pixel ${pixel.join(", ")}`, program: shader.fsPath };
  await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(shader), { ...launch, pixel, stopOnEntry: true });
}

async function preview(): Promise<void> {
  const shader = await savedShader();
  if (!shader) return;
  // glisk is the terminal's own program, so no shell reads the path.
  vscode.window.createTerminal({ name: "glisk preview", shellPath: program(), shellArgs: ["preview", shader.fsPath] }).show();
}
