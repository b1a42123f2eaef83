// The kept points, and one pixel's history and terms.

import type { Inspection } from "../protocol.ts";
import { button, element, type Send } from "./dom.ts";

export function tableOf(label: string, heads: readonly string[], body: HTMLElement): HTMLElement {
  const head = element("thead", {}, element("tr", {}, ...heads.map((h) => element("th", {}, h))));
  return element(
    "div",
    { className: "scroller", tabIndex: 0 },
    element("table", { ariaLabel: label }, head, body),
  );
}

export function rowOf(cells: readonly (Node | string)[]): HTMLElement {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

export class Inspector {
  readonly root: HTMLElement;
  readonly #send: Send;
  readonly #showTerm: (label: string) => void;
  readonly #points = element("div", { className: "points", role: "group", ariaLabel: "Points" });
  readonly #title = element("h2", { ariaLive: "polite" });
  readonly #history = element("tbody");
  readonly #terms = element("tbody");
  readonly #filter = element("input", {
    type: "search",
    ariaLabel: "Filter terms",
    placeholder: "Filter…",
    oninput: () => this.#listTerms(),
  });
  readonly #tables: HTMLElement;
  #parts: readonly string[] = [];
  #inspection?: Inspection;

  constructor(send: Send, showTerm: (label: string) => void) {
    this.#send = send;
    this.#showTerm = showTerm;
    const titled = (title: string, ...more: Node[]): HTMLElement =>
      element("div", { className: "title" }, element("span", {}, title), ...more);
    this.#tables = element(
      "div",
      { className: "tables", hidden: true },
      element(
        "div",
        {},
        titled("History, in scene-linear RGB"),
        tableOf("History", ["Fragment", "Outcome", "Its colour", "Pixel after"], this.#history),
      ),
      element(
        "div",
        {},
        titled("Terms, as the shader holds them", this.#filter),
        tableOf("Terms", ["Term", "GPU", "Twin"], this.#terms),
      ),
    );
    this.root = element(
      "section",
      { className: "inspector" },
      this.#points,
      this.#title,
      this.#tables,
    );
  }

  /** `parts` has the part of each kept point. */
  update(parts: readonly string[]): void {
    if (JSON.stringify(parts) === JSON.stringify(this.#parts)) return;
    this.#parts = parts;
    this.#points.replaceChildren(...parts.map((part, point) =>
      element(
        "span",
        {},
        button(`${point + 1} ${part}`, () => this.#send({ type: "inspect", point })),
        button("×", () => this.#send({ type: "forget", point }), `Forget point ${point + 1}`),
      )
    ));
  }

  show(inspection?: Inspection): void {
    this.#inspection = inspection;
    const { title = "", history = [], point } = inspection ?? {};
    this.#title.textContent = title;
    this.#tables.hidden = history.length === 0;
    const rows = history.map(rowOf);
    this.#history.replaceChildren(...rows);
    // Most fragments leave no trace, so those that do are marked, and the first is brought into view.
    const lasting = rows.filter((_, i) => /^(written|blended|stamped)/.test(history[i][1]));
    for (const row of lasting) row.className = "lasting";
    const scroller = this.#history.closest(".scroller")!;
    scroller.scrollTop = (lasting[0]?.offsetTop ?? 0) - scroller.clientHeight / 2;
    [...this.#points.children].forEach((chip, i) => chip.ariaCurrent = String(i === point));
    this.#listTerms();
  }

  #listTerms(): void {
    const wanted = this.#filter.value.toLowerCase();
    this.#terms.replaceChildren(
      ...(this.#inspection?.terms ?? []).filter(([label]) => label.toLowerCase().includes(wanted))
        .map(([label, gpu, twin, term]) =>
          rowOf([button(label, () => this.#showTerm(term)), gpu, twin])
        ),
    );
  }
}
