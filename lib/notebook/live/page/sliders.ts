// The sliders, and the menus that add more.

import type { ControlFace, Status } from "../protocol.ts";
import { button, element, fillBox, numberBox, type Send } from "./dom.ts";

export interface SliderGroup {
  readonly root: HTMLElement;
  update(values: readonly number[], isMoved: boolean): void;
}

export function sliderGroup(control: number, face: ControlFace, send: Send): SliderGroup {
  const owner = ["", "Scene", "All parts"].includes(face.group)
    ? ""
    : face.group.replace(/^\w+: /, "");
  const name = `${owner} ${face.label}`.trim();
  const rows = face.components.map((letter, component) => {
    const label = `${name} ${letter}`.trim();
    const set = (value: number): void => send({ type: "set", control, component, value });
    const [low, high] = face.ranges[component];
    const box = numberBox(label, set);
    const slider = element("input", {
      type: "range",
      ariaLabel: label,
      min: String(low),
      max: String(high),
      // A power of ten, so that the numbers in the code are short.
      step: `1e${Math.floor(Math.log10((high - low) / 100))}`,
      oninput: () => {
        fillBox(box, slider.valueAsNumber);
        set(slider.valueAsNumber);
      },
    });
    const tag = element("span", { className: letter.length > 2 ? "word" : "" }, letter);
    const root = element("div", { className: "slider" }, tag, slider, box);
    return { root, slider, box };
  });
  const restore = button("↺", () => send({ type: "restore", control }), `Restore ${name}`);
  const title = element(
    "span",
    {},
    element("span", { className: "faint" }, owner),
    ` ${face.label}`,
  );
  return {
    root: element(
      "div",
      { className: "control" },
      element("div", { className: "title" }, title, restore),
      ...rows.map(({ root }) => root),
    ),
    update(values, isMoved) {
      restore.disabled = !isMoved;
      rows.forEach(({ slider, box }, k) => {
        slider.valueAsNumber = values[k];
        fillBox(box, values[k]);
      });
    },
  };
}

export class Sliders {
  readonly root: HTMLElement;
  readonly #faces: readonly ControlFace[];
  readonly #send: Send;
  readonly #groups = new Map<number, SliderGroup>();
  readonly #list = element("div", { className: "controls" });
  readonly #owners: HTMLSelectElement;
  readonly #names = element("select", { ariaLabel: "Parameter" });

  constructor(faces: readonly ControlFace[], send: Send) {
    this.#faces = faces;
    this.#send = send;
    const owners = new Set(faces.map(({ group }) => group).filter(Boolean));
    this.#owners = element(
      "select",
      { ariaLabel: "Parameters of", onchange: () => this.#offer() },
      ...[...owners].map((owner) => new Option(owner, owner)),
    );
    const add = button("Add", () => {
      if (this.#names.value) send({ type: "add", control: Number(this.#names.value) });
    }, "Add slider");
    const adder = element("div", { className: "adder" }, this.#owners, this.#names, add);
    this.root = element(
      "section",
      { className: "sliders", ariaLabel: "Sliders" },
      adder,
      this.#list,
    );
    this.#offer();
  }

  update(sliders: Status["sliders"]): void {
    const added = sliders.filter(({ control }) => !this.#groups.has(control));
    const isFirst = this.#groups.size === 0;
    for (const { control } of added) {
      this.#groups.set(control, sliderGroup(control, this.#faces[control], this.#send));
    }
    // New ones come first, beside the menus that added them.
    this.#list.prepend(...added.map(({ control }) => this.#groups.get(control)!.root));
    if (added.length > 0) this.#offer();
    if (added.length > 0 && !isFirst) this.#list.scrollTop = 0;
    for (const { control, values, isMoved } of sliders) {
      this.#groups.get(control)!.update(values, isMoved);
    }
  }

  #offer(): void {
    this.#names.replaceChildren(
      ...this.#faces.flatMap(({ group, label }, control) =>
        group === this.#owners.value && !this.#groups.has(control)
          ? new Option(label, String(control))
          : []
      ),
    );
  }
}
