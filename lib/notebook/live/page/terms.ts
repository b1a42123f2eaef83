// The term selector, and the legend of what it shows.

import type { TermChoice, TermLegend } from "../protocol.ts";
import { button, element, fillBox, numberBox, type Send } from "./dom.ts";

export class Terms {
  readonly chooser: HTMLElement;
  readonly legend: HTMLElement;
  readonly #send: Send;
  readonly #name = element("input", {
    ariaLabel: "Term",
    placeholder: "Show a term…",
    spellcheck: false,
    onchange: () => this.choose(this.#name.value),
  });
  readonly #clear = button("×", () => this.choose(""), "Show the picture");
  readonly #channel = element("select", {
    ariaLabel: "Channel",
    onchange: () => this.#amend({ channel: this.#channel.value, range: undefined }),
  });
  readonly #ends = ["Low", "High"].map((end) =>
    numberBox(`${end} end`, () => {
      const [low, high] = this.#ends.map((box) => box.valueAsNumber);
      this.#amend({ range: [low, high] });
    })
  );
  readonly #auto = button("Auto", () => this.#amend({ range: undefined }), "Automatic range");
  readonly #strip = element("canvas", { height: 1, role: "img", ariaLabel: "Legend" });
  readonly #provenance = element("span", { className: "provenance" });
  #choice: TermChoice | null = null;

  constructor(addresses: readonly string[], send: Send) {
    this.#send = send;
    this.#name.setAttribute("list", "terms");
    const known = addresses.map((address) => new Option("", address.replaceAll("[i]", "[0]")));
    this.chooser = element(
      "div",
      { className: "term" },
      this.#name,
      this.#clear,
      element("datalist", { id: "terms" }, ...known),
    );
    const [low, high] = this.#ends;
    this.legend = element(
      "div",
      { className: "legend", hidden: true },
      element("div", {}, this.#channel, this.#provenance),
      element("div", {}, low, this.#strip, high, this.#auto),
    );
  }

  /** An empty name goes back to the picture. */
  choose(name: string): void {
    this.#send({ type: "term", term: name.trim() ? { name: name.trim() } : null });
  }

  update(choice: TermChoice | null): void {
    if (choice?.name !== this.#choice?.name) this.#name.value = choice?.name ?? "";
    this.#choice = choice;
    this.#clear.disabled = !choice;
    this.#auto.disabled = !choice?.range;
  }

  show(legend?: TermLegend): void {
    this.legend.hidden = !legend;
    if (!legend) return;
    const { channel, channels, range, strip, provenance, basis } = legend;
    if ([...this.#channel.options].map(({ value }) => value).join() !== channels.join()) {
      this.#channel.replaceChildren(...channels.map((one) => new Option(one, one)));
    }
    this.#channel.value = channel;
    this.#ends.forEach((box, i) => fillBox(box, range[i]));
    this.#provenance.textContent = `Provenance: ${provenance}`;
    this.#provenance.title = basis;
    this.#strip.width = strip.length / 4;
    const pixels = new ImageData(Uint8ClampedArray.from(strip), this.#strip.width);
    this.#strip.getContext("2d")!.putImageData(pixels, 0, 0);
  }

  #amend(fields: Partial<TermChoice>): void {
    if (this.#choice) this.#send({ type: "term", term: { ...this.#choice, ...fields } });
  }
}
