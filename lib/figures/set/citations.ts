// Text to paste into an article. Paths start in the folder that holds the sets.

import { escapeLatex, escapeMarkdown, oneLine } from "./escape.ts";
import type { ItemRecord, Manifest } from "./manifest.ts";

/** The file that a reader on the web is shown, and the one for print. */
const EXTENSIONS = {
  picture: { web: "png", print: "png" },
  plot: { web: "svg", print: "pdf" },
  animation: { web: "webp", print: "png" },
  table: { web: "md", print: "tex" },
} as const;

export function webFile(name: string, { kind }: ItemRecord): string {
  return `${name}.${EXTENSIONS[kind].web}`;
}

export function latexLabel(id: string, kind: ItemRecord["kind"]): string {
  return `${kind === "table" ? "tab" : "fig"}:${id}`;
}

export function madeWith({ versions, adapter }: Manifest): string {
  return `Made with Twinshade ${versions.twinshade} on ${adapter}`;
}

/** One item in plain text, in Markdown and in LaTeX. */
export function citationsOf(manifest: Manifest, name: string): Record<string, string> {
  const item = manifest.figures[name];
  const { id, kind, files } = item;
  const caption = item.caption ?? name;
  const cited = kind === "table" ? `${name}.csv` : webFile(name, item);
  const plain = [
    manifest.author,
    manifest.title,
    `${kind === "table" ? "Table" : "Figure"} ${id} (${cited}, SHA-256 ${
      files[cited].slice(0, 12)
    })`,
    `Twinshade ${manifest.versions.twinshade}`,
  ].flatMap((part) => part ? oneLine(part).replace(/(?<![.?!])$/, ".") : []);
  const [web, print] = Object.values(EXTENSIONS[kind]).map((extension) => `${id}.${extension}`);
  return {
    Plain: [...plain, manifest.url ?? ""].join(" ").trim(),
    Markdown: `${kind === "table" ? "" : "!"}[${escapeMarkdown(caption)}](${web})`,
    LaTeX: kind === "table" ? `\\input{${print}}` : [
      "\\begin{figure}[htbp]\\centering",
      `\\includegraphics[width=\\linewidth,height=0.8\\textheight,keepaspectratio]{${print}}`,
      `\\caption{${escapeLatex(caption)}}\\label{${latexLabel(id, kind)}}`,
      "\\end{figure}",
    ].join("\n"),
  };
}

/** The whole set as a BibTeX entry. */
export function bibtexOf(manifest: Manifest): string {
  const { name, title, author, url } = manifest;
  const fields = {
    ...author ? { author: escapeLatex(author) } : { key: escapeLatex(name) },
    title: `{${escapeLatex(title)}}`,
    howpublished: `Figure set ${escapeLatex(name)}`,
    note: escapeLatex(madeWith(manifest)),
    ...url && { url: url.replace(/[{}\\]/g, encodeURIComponent) },
  };
  const lines = Object.entries(fields).map(([field, value]) => `  ${field} = {${value}},\n`);
  return `@misc{twinshade-${name},\n${lines.join("")}}`;
}
