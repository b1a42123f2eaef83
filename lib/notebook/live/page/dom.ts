import type { Request } from "../protocol.ts";

export type Send = (request: Request) => void;

/** Children that are strings become text, never markup. Keys with a hyphen are attributes. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> & Record<`${string}-${string}`, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) made.setAttribute(name, String(value));
    else Object.assign(made, { [name]: value });
  }
  made.append(...children);
  return made;
}

export function button(text: string, onclick: () => void, label = text): HTMLButtonElement {
  return element("button", { onclick, ariaLabel: label, title: label === text ? "" : label }, text);
}

/** Radio buttons in a row. `titles` is by value. */
export function choices<V extends string>(
  name: string,
  titles: Readonly<Record<V, string>>,
  onChoose: (value: V) => void,
): { readonly root: HTMLElement; choose(value: V): void } {
  const inputs = (Object.keys(titles) as V[]).map((value) =>
    element("input", { type: "radio", name, value, onchange: () => onChoose(value) })
  );
  return {
    root: element(
      "div",
      { className: "choices", role: "radiogroup", ariaLabel: name },
      ...inputs.map((input) => element("label", {}, input, titles[input.value as V])),
    ),
    choose: (value) => inputs.forEach((input) => input.checked = input.value === value),
  };
}

/** Calls back with each finite number that is entered. */
export function numberBox(label: string, onEnter: (value: number) => void): HTMLInputElement {
  const box = element("input", { type: "number", step: "any", ariaLabel: label });
  box.onchange = () => {
    if (!Number.isFinite(box.valueAsNumber)) return void (box.value = box.defaultValue);
    box.defaultValue = box.value;
    onEnter(box.valueAsNumber);
  };
  return box;
}

/** Leaves alone a box that is being typed in. */
export function fillBox(box: HTMLInputElement, value: number): void {
  const text = String(Number(value.toPrecision(5)));
  if (box !== document.activeElement || text !== box.defaultValue) {
    box.value = box.defaultValue = text;
  }
}

export function within(x: number, low: number, high: number): number {
  return Math.min(Math.max(x, low), high);
}
