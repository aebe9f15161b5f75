// Making and finding elements. Text only ever goes in as text nodes, so nothing in a shader can become markup.

type Elements = HTMLElementTagNameMap;

export function make<Tag extends keyof Elements>(tag: Tag, properties: Partial<Elements[Tag]>, ...children: (Node | string)[]): Elements[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function find(id: string): HTMLElement {
  return document.getElementById(id)!;
}

export function findInput(id: string): HTMLInputElement {
  return find(id) as HTMLInputElement;
}

/** Takes red, green and blue from 0 to 1. */
export function toHex(color: number[]): string {
  return `#${color.slice(0, 3).map((part) => Math.round(part * 255).toString(16).padStart(2, "0")).join("")}`;
}
