// The sliders, colour pickers and switches for the uniforms.

import { find, make, toHex } from "./dom.ts";

export type Control = { name: string; kind: "bool" | "int" | "float" | "color"; initial: number[]; range: number[] };

/** The values of the controls that have been moved. */
export const moved = new Map<string, number[]>();

let shown: Control[] = [];

/** A moved control keeps its value through a reload, unless the edit was to that uniform. */
export function showControls(controls: Control[], onChange: () => void): void {
  if (JSON.stringify(controls) === JSON.stringify(shown)) return;
  const kept = new Set(controls.map(identity));
  for (const old of shown) if (!kept.has(identity(old)) && moved.delete(old.name)) onChange();
  shown = controls;
  find("controls").replaceChildren(...controls.map((control) => row(control, onChange)));
}

export function resetControls(onChange: () => void): void {
  moved.clear();
  find("controls").replaceChildren(...shown.map((control) => row(control, onChange)));
}

function identity({ name, kind, initial }: Control): string {
  return JSON.stringify([name, kind === "int", initial]);
}

function row(control: Control, onChange: () => void): HTMLElement {
  const { name, kind } = control;
  const values = [...(moved.get(name) ?? control.initial)];
  const set = (index: number, ...parts: number[]) => {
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

function picker(label: string, color: number[], set: (color: number[]) => void): HTMLElement {
  const input = make("input", { type: "color", ariaLabel: label, value: toHex(color) });
  input.addEventListener("input", () => set([1, 3, 5].map((at) => parseInt(input.value.slice(at, at + 2), 16) / 255)));
  return input;
}

function toggle(label: string, value: number, set: (value: number) => void): HTMLElement {
  const input = make("input", { type: "checkbox", role: "switch", ariaLabel: label, checked: value !== 0 });
  input.addEventListener("input", () => set(Number(input.checked)));
  return input;
}

/** A slider, and a field that also takes values beyond its ends. */
function slider(label: string, value: number, { kind, range }: Control, set: (value: number) => void): HTMLElement[] {
  const step = kind === "int" ? "1" : "any";
  const short = (number: number) => String(kind === "int" ? number : Number(number.toPrecision(4)));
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
