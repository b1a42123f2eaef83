// A live view's outputs in a notebook. The still is an output of its own, which every reader can show.

import type { Figure } from "../../figures/figure.ts";
import { html } from "../../figures/markup.ts";
import { VIEW_CODE_TYPE } from "../../support/kernel_variables.ts";
import type { Bundle } from "../display/blocks.ts";
import { addressScript, hostScript } from "./page_document.ts";

const HINT =
  "A still. For the live view, run this cell in JupyterLab on the machine that you browse from.";

export class Outputs {
  readonly #jupyter: typeof Deno.jupyter;
  readonly #prefix = crypto.randomUUID();
  readonly #shown = new Set<string>();
  #sent = Promise.resolve();
  #id?: string;
  #code?: string;

  constructor(jupyter: typeof Deno.jupyter) {
    this.#jupyter = jupyter;
  }

  /** Shows the still, and under it the script that looks for the view's server, if it has one. */
  async open(still: Figure, server?: { id: string; origin: string }): Promise<void> {
    this.#id = server?.id;
    await this.update(still);
    if (!server) return;
    const script = hostScript(server.id, server.origin);
    await this.#send("host", {
      "text/html": `<div data-twinshade-host="${server.id}"></div><script>${script}</script>`,
    });
  }

  /** Replaces the still, and the code that leads to it if it was moved by hand. */
  async update(still: Figure, code?: string): Promise<void> {
    this.#code = code;
    await this.#send("still", await still.bundle());
    await this.#send("note", this.#note());
  }

  /** Passes the page's address through the output and takes it out at once, so that it is not saved. */
  async handOver(url: string): Promise<void> {
    await Promise.all([
      this.#send("note", this.#note(`<script>${addressScript(this.#id!, url)}</script>`)),
      this.#send("note", this.#note()),
    ]);
  }

  #note(script = ""): Bundle {
    const note = html(
      "div",
      this.#id ? { "data-twinshade-note": this.#id } : {},
      html("small", {}, HINT),
      ...this.#code ? [html("pre", {}, this.#code)] : [],
    );
    return {
      "text/html": note.outerHTML + script,
      "text/plain": `${HINT}\n${this.#code ?? ""}`.trim(),
      ...this.#code && { [VIEW_CODE_TYPE]: this.#code },
    };
  }

  #send(output: string, data: Bundle): Promise<void> {
    const type = this.#shown.has(output) ? "update_display_data" : "display_data";
    this.#shown.add(output);
    const content = { data, metadata: {}, transient: { display_id: `${this.#prefix} ${output}` } };
    const send = (): Promise<void> => this.#jupyter.broadcast(type, content);
    return this.#sent = this.#sent.then(send, send);
  }
}
