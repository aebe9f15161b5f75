// The source, with what one pixel computed under each line; and the list of findings and warnings.

import { find, make, toHex } from "./dom.ts";

type Value = { text: string; color: number[] | null; isFinite: boolean };
type File = { name: string; text: string; values: Record<number, Value[]> };
export type Trace = { outputs: Value[]; files: File[]; isCutShort?: boolean };
export type Message = { severity: string; text: string; place: string; detail: string };

// For colouring only. The names of the groups are classes in the style sheet.
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))`,
    String.raw`(?<keyword>#\w+|\b(?:if|else|for|while|do|switch|case|default|break|continue|return|discard|struct|const|uniform|in|out|inout|varying|attribute|layout|precision|highp|mediump|lowp|true|false)\b)`,
    String.raw`(?<type>\b(?:void|bool|u?int|float|double|[biud]?vec[234]|d?mat[234](?:x[234])?|[iu]?sampler\w+)\b)`,
    String.raw`(?<number>(?:\b\d|\.\d)[\w.]*)`,
    String.raw`\w+|[^\w/#.]+|[^]`,
  ].join("|"),
  "g",
);

export function showTrace(pixel: number[], { outputs, files, isCutShort }: Trace): void {
  find("pixel").textContent = `Pixel ${pixel.join(", ")}`;
  find("outputs").replaceChildren(...outputs.map(chip));
  const note = files.length === 0 ? "No fragment ran here." : isCutShort && "Only the start of this run is shown.";
  const listings = files.map((file) => listing(file, files.length > 1));
  const isNew = !find("source").hasChildNodes();
  find("source").replaceChildren(...(note ? [make("h3", {}, note)] : []), ...listings);
  // The entry point is usually last, and is where reading starts.
  if (isNew) [...document.querySelectorAll(".ran")].at(-1)?.scrollIntoView({ block: "center" });
}

function chip({ text, color, isFinite }: Value): HTMLElement {
  const element = make("span", { className: isFinite ? "value" : "value faulty" }, text);
  if (color) element.insertBefore(make("i", {}), element.firstChild).style.background = toHex(color);
  return element;
}

function listing({ name, text, values }: File, isNamed: boolean): HTMLElement {
  const element = make("div", {}, ...(isNamed ? [make("h3", {}, name)] : []));
  for (const [index, code] of coloredLines(text).entries()) {
    const own = values[index + 1];
    const line = element.appendChild(make("div", { className: own ? "line ran" : "line" }, code));
    line.dataset.number = String(index + 1);
    if (!own) continue;
    const indent = code.textContent.replaceAll("\t", "    ").search(/\S|$/);
    line.appendChild(make("div", { className: "values" }, ...own.map(chip))).style.paddingLeft = `${indent}ch`;
  }
  return element;
}

function coloredLines(text: string): HTMLElement[] {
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

/** The details of the messages that are listed, which change from frame to frame. */
let details = new Map<string, HTMLElement>();

export function showMessages(messages: Message[]): void {
  const byKey = new Map(messages.map((message) => [`${message.place} ${message.text}`, message]));
  // The list is left alone while it can be, so that an open entry stays open.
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
