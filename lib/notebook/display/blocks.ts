// The pieces that displays are made of. Each reads the same with its styles stripped, and as text.

import { html } from "../../figures/markup.ts";

/** Part of a display, in both forms. */
export interface Block {
  readonly element: Element;
  readonly text: string;
}

/** An output by media type. */
export type Bundle = Record<string, string>;

/** The blocks that there are, of some that may be missing. */
export type Blocks = readonly (Block | false | undefined)[];

/** Text in a terminal would obey these. */
const CONTROLS = /[^\P{Cc}\t\n]/gu;

export function paragraph(text: string): Block {
  return { element: html("p", { style: "margin:.4em 0" }, text), text };
}

export function heading(title: string, rest = ""): Block {
  const element = html("p", { style: "margin:.6em 0 .4em" }, html("b", {}, title), rest);
  return { element, text: title + rest };
}

/** Blocks that open on a click. As text there is only the summary. */
export function folded(summary: string, blocks: Blocks, isOpen = false): Block {
  const label = html("summary", { style: "cursor:pointer;margin:.3em 0" }, summary);
  const inside = present(blocks).map(({ element }) => element);
  return {
    element: html("details", isOpen ? { open: "" } : {}, label, ...inside),
    text: isOpen ? `${summary}\n${textOf(blocks)}` : summary,
  };
}

export function textOf(blocks: Blocks): string {
  return present(blocks).map(({ text }) => text).join("\n").replace(CONTROLS, "\ufffd");
}

export function bundleOf(blocks: Blocks): Bundle {
  // Without these classes, Jupyter would typeset what lies between two dollar signs.
  const root = html("div", { class: "mathjax_ignore tex2jax_ignore" });
  root.append(...present(blocks).map(({ element }) => element));
  return { "text/html": root.outerHTML, "text/plain": textOf(blocks) };
}

function present(blocks: Blocks): Block[] {
  return blocks.filter((block) => !!block);
}

/** A line such as `Scene: 3 parts` as a heading. */
export function titled(line: string): Block {
  const [kind] = line.split(":");
  return heading(kind, line.slice(kind.length));
}
