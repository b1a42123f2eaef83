// A set's index: as HTML for a browser, and as Markdown for a repository's site.

import { formatNumber, html } from "../markup.ts";
import { bibtexOf, citationsOf, madeWith, webFile } from "./citations.ts";
import { escapeMarkdown } from "./escape.ts";
import { MANIFEST, type Manifest } from "./manifest.ts";
import { numberMacro } from "./number_files.ts";
import { type Cells, tableToMarkdown } from "./table_files.ts";

/** What both pages are made of. */
type Block =
  | { readonly heading: string; readonly level: number }
  | { readonly lead: string; readonly text: string }
  | { readonly lead: string; readonly links: readonly (readonly [text: string, file: string])[] }
  | { readonly picture: string }
  | { readonly cells: Cells }
  | { readonly snippets: Readonly<Record<string, string>> };

const ROWS_SHOWN = 8;

const STYLE = `:root{color-scheme:light dark;font:16px/1.5 Inter,system-ui,sans-serif}
body{max-width:60rem;margin:2rem auto;padding:0 1rem}
h2{margin-top:2.5rem;padding-top:1rem;border-top:1px solid #8884}
img{max-width:100%}
table{display:block;overflow-x:auto;border-collapse:collapse;font-size:.85rem;white-space:nowrap}
th,td{padding:.15rem .6rem;border-bottom:1px solid #8884;text-align:left}
.n{text-align:right;font-variant-numeric:tabular-nums}
summary{cursor:pointer}
pre{margin:.2rem 0 .8rem;padding:.6rem;background:#8882;white-space:pre-wrap;overflow-wrap:anywhere;user-select:all}`;

/** `tables` are the cells of those items that are tables. */
export function indexPages(
  manifest: Manifest,
  tables: ReadonlyMap<string, Cells>,
): Record<string, string> {
  const blocks = blocksOf(manifest, tables);
  const page = html(
    "html",
    { lang: "en" },
    html(
      "head",
      {},
      html("meta", { charset: "utf-8" }),
      html("meta", { name: "viewport", content: "width=device-width" }),
      // Our document writes a title's text as it is, and a set's name holds no markup.
      html("title", {}, manifest.name),
      html("style", {}, STYLE),
    ),
    html("body", {}, ...blocks.flatMap((block) => ["\n", htmlOf(block)])),
  );
  return {
    "index.html": `<!doctype html>\n${page.outerHTML}\n`,
    "README.md": blocks.map(markdownOf).join("\n\n") + "\n",
  };
}

function blocksOf(manifest: Manifest, tables: ReadonlyMap<string, Cells>): Block[] {
  const { name: set, title, author, numbers } = manifest;
  const linksTo = (...files: string[]) => files.map((file) => [file, file] as const);
  const planted = Object.values(manifest.captures).some(({ planted }) => planted);
  const hasDrawnReference = Object.values(manifest.figures).some(({ frames }) =>
    frames.reference in manifest.frames
  );
  const blocks: Block[] = [
    { heading: title, level: 1 },
    {
      lead: `Figure set ${set}.`,
      text: [
        author && `By ${author}.`,
        `${madeWith(manifest)}.`,
        planted && "It uses a planted capture, which Twinshade drew itself.",
        hasDrawnReference && "Its reference is planted: a frame that Twinshade drew itself.",
        "Paths in citations start in the folder above this one.",
      ].filter(Boolean).join(" "),
    },
    { lead: "Inputs, changes and hashes:", links: linksTo(MANIFEST) },
    { snippets: { BibTeX: bibtexOf(manifest) } },
  ];
  for (const [name, item] of Object.entries(manifest.figures)) {
    const cells = tables.get(name);
    const count = cells?.rows.length ?? 0;
    blocks.push(
      { heading: name, level: 2 },
      cells
        ? { cells: { ...cells, rows: cells.rows.slice(0, ROWS_SHOWN) } }
        : { picture: webFile(name, item) },
      { lead: `${item.id}.`, text: item.caption ?? "" },
      ...item.method ? [{ lead: "Method.", text: item.method }] : [],
      ...item.note ? [{ lead: "Note.", text: item.note }] : [],
      {
        lead: count > ROWS_SHOWN ? `All ${count} rows:` : "Files:",
        links: linksTo(...Object.keys(item.files)),
      },
      ...item.originals ? [{ lead: "Originals:", links: Object.entries(item.originals) }] : [],
      { snippets: citationsOf(manifest, name) },
    );
  }
  const rows = Object.entries(numbers)
    .map(([name, value]) => [name, formatNumber(value), numberMacro(set, name)]);
  return rows.length === 0 ? blocks : [
    ...blocks,
    { heading: "Numbers", level: 2 },
    { cells: { names: ["Name", "Value", "LaTeX"], isNumeric: [false, true, false], rows } },
    { lead: "Files:", links: linksTo("numbers.json", "numbers.tex") },
  ];
}

function htmlOf(block: Block): Element {
  if ("heading" in block) {
    return html(`h${block.level}`, block.level > 1 ? { id: block.heading } : {}, block.heading);
  }
  if ("picture" in block) return html("img", { src: block.picture, alt: block.picture });
  if ("snippets" in block) {
    const snippets = Object.entries(block.snippets)
      .flatMap(([form, text]) => [html("small", {}, form), html("pre", {}, text)]);
    return html("details", {}, html("summary", {}, "Cite"), ...snippets);
  }
  if ("cells" in block) {
    const { names, isNumeric, rows } = block.cells;
    const row = (tag: string, cells: readonly string[]): Element =>
      html(
        "tr",
        {},
        ...cells.map((text, i) => html(tag, isNumeric[i] ? { class: "n" } : {}, text)),
      );
    return html("table", {}, row("th", names), ...rows.map((cells) => row("td", cells)));
  }
  const rest = "text" in block
    ? [" ", block.text]
    : block.links.flatMap(([text, href], i) => [i > 0 ? ", " : " ", html("a", { href }, text)]);
  return html("p", {}, html("b", {}, block.lead), ...rest);
}

function markdownOf(block: Block): string {
  if ("heading" in block) return `${"#".repeat(block.level)} ${escapeMarkdown(block.heading)}`;
  if ("picture" in block) return `![${escapeMarkdown(block.picture)}](${block.picture})`;
  if ("snippets" in block) {
    const snippets = Object.entries(block.snippets)
      .map(([form, text]) => `${form}\n\n${text.replace(/^/gm, "    ")}\n\n`);
    return `<details><summary>Cite</summary>\n\n${snippets.join("")}</details>`;
  }
  if ("cells" in block) return tableToMarkdown(block.cells).trimEnd();
  const rest = "text" in block
    ? escapeMarkdown(block.text)
    : block.links.map(([text, file]) => `[${escapeMarkdown(text)}](${file})`).join(", ");
  return `**${escapeMarkdown(block.lead)}** ${rest}`.trimEnd();
}
