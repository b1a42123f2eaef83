import { html } from "../../figures/markup.ts";
import type { Table } from "../../figures/tables.ts";
import type { TermRow } from "../term_list.ts";
import { type Block, type Blocks, folded, paragraph, titled } from "./blocks.ts";
import { roleOf } from "./column_roles.ts";
import { counted } from "./values.ts";

const COLUMNS = ["term", "type", "expression", "provenance", "basis", "source"];
/** A longer list names the terms inside calls without their expressions. */
const MOST_SPELLED = 200;
const MOST_OPEN = 40;

const GRADE_COLORS = {
  evidence: "#009e7340",
  adaptation: "#56b4e940",
  compensation: "#e69f0060",
  unstated: "#8a909a40",
};

/** Whether a table is `frame.terms()`, or some of its rows. */
export function isTermList(table: Table): boolean {
  return table.columnNames().join() === COLUMNS.join() && roleOf(table, "term").kind === "terms";
}

/** Terms by material and then by call, each call under its provenance and its place. */
export function termBlocks(table: Table): Blocks {
  const rows = table.objects() as TermRow[];
  const isSpelled = rows.length <= MOST_SPELLED;
  const entries = Map.groupBy(rows, ({ term }) => term.match(/^[^./]+/)![0]);
  const sections = [...entries].map(([entry, own]) => {
    const calls = Map.groupBy(own, ({ term }) => callOf(term));
    const outer = calls.get(entry) ?? [];
    const inner = [...calls].filter(([call]) => call !== entry)
      .map(([call, terms]) => callBlock(call, terms, isSpelled));
    const isOpen = rows.length <= MOST_OPEN;
    return folded(
      `${entry}, ${tally(own)}`,
      outer.length === 0 ? inner : [
        callBlock(entry, outer, true),
        inner.length > 0 &&
        indented(
          folded(`${counted(own.length - outer.length, "term")} in its calls`, inner, isOpen),
        ),
      ],
      isOpen || entries.size === 1,
    );
  });
  return [
    titled(tally(rows)),
    ...sections,
    !isSpelled &&
    paragraph(
      "Narrow it with terms({ part, name, provenance }) to see the expressions inside calls.",
    ),
  ];
}

function indented({ element, text }: Block): Block {
  return { element: html("div", { style: "margin-left:1.2em" }, element), text };
}

function callOf(address: string): string {
  return address.slice(0, address.lastIndexOf("."));
}

function tally(rows: readonly TermRow[]): string {
  const grades = Object.keys(GRADE_COLORS).flatMap((grade) => {
    const { length } = rows.filter(({ provenance }) => provenance === grade);
    return length > 0 ? `${length} ${grade}` : [];
  });
  return [counted(rows.length, "term"), grades.join(", ")].filter(Boolean).join(": ");
}

function callBlock(call: string, terms: readonly TermRow[], isSpelled: boolean): Block {
  const [{ provenance, basis, source }] = terms;
  const nameOf = ({ term }: TermRow): string => term.slice(call.length + 1);
  const code = isSpelled
    ? terms.map((row) => `let ${nameOf(row)}: ${row.type} = ${row.expression};`).join("\n")
    : terms.map(nameOf).join(", ");
  const badge = { style: `background-color:${GRADE_COLORS[provenance]};padding:0 .4em` };
  const element = html(
    "div",
    { style: "margin:.6em 0 .6em 1.2em" },
    html("b", {}, call),
    " ",
    html("span", badge, provenance),
    ` ${source}`,
    ...isSpelled && basis ? [html("br", {}), html("i", {}, basis)] : [],
    html("pre", {
      style:
        "margin:.2em 1.2em;white-space:pre-wrap;word-break:normal;text-indent:2em hanging each-line",
    }, code),
  );
  return { element, text: `  ${call} (${provenance}, ${source})\n${code.replace(/^/gm, "    ")}` };
}
