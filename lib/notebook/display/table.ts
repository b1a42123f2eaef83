import { srgbByte } from "../../assets/srgb.ts";
import { html } from "../../figures/markup.ts";
import { notesOn } from "../../figures/sources.ts";
import { originOf, type Table, tableOf } from "../../figures/tables.ts";
import { type Block, type Blocks, paragraph } from "./blocks.ts";
import { roleOf } from "./column_roles.ts";
import { counted, shareText, valueText } from "./values.ts";

type Row = Readonly<Record<string, unknown>>;

interface Column {
  readonly name: string;
  readonly isNumeric: boolean;
  readonly cells: readonly { readonly text: string; readonly color?: unknown }[];
}

const ROWS_SHOWN = { html: 120, text: 20 };
/** How many rows fit the box that a table scrolls in. */
const ROWS_IN_VIEW = 14;
/** A wider table names its empty columns beneath it. */
const MOST_COLUMNS = 6;
/** As wide as a digit, and as a full stop. */
const [FIGURE_SPACE, POINT_SPACE] = ["\u2007", "\u2008"];
const LEFT = { style: "text-align:left" };
const UNBROKEN = { style: "text-align:left;white-space:nowrap" };
const PROSE = { style: "text-align:left;min-width:16em" };
const LONGEST_UNBROKEN = 40;
const SHA_256 = /^([0-9a-f]{12})[0-9a-f]{52}$/;
const COLOR_NAME = /(color|colour|tint|backdrop)$/i;

/** A table under its caption. */
export function captioned(table: Table, limit?: number): Blocks {
  const { caption, sources = {} } = originOf(table) ?? {};
  return [...[caption ?? [], notesOn(sources)].flat().map(paragraph), grid(table, limit)];
}

/** The first rows of a table, and a count of the rest. */
export function grid(table: Table, limit = ROWS_SHOWN.html): Block {
  const count = table.numRows();
  if (count === 0 || table.numCols() === 0) return paragraph("No rows.");
  const rows = table.objects({ limit }) as Row[];
  const names = table.columnNames();
  const joined = names.flatMap((name) => roleOf(table, name).names.slice(1));
  const empty = names.length > MOST_COLUMNS ? names.filter((name) => isEmpty(table, name)) : [];
  const shown = names.filter((name) => !joined.includes(name) && !empty.includes(name));
  const columns = (shown.length > 0 ? shown : names).map((name) => columnOf(table, name, rows));
  const footnote = (listed: number): string[] => {
    const sentences = [
      count > listed
        ? `${counted(count - listed, "more row")}, of ${count.toLocaleString("en")}.`
        : count > ROWS_IN_VIEW && `${count} rows.`,
      empty.length > 0 && `Null throughout: ${empty.join(", ")}.`,
    ].filter(Boolean);
    return sentences.length > 0 ? [sentences.join(" ")] : [];
  };
  const lines = textLines(columns);
  const notes = footnote(rows.length).map((text) => paragraph(text).element);
  return {
    element: html("div", {}, tableElement(columns), ...notes),
    text: [...lines, ...footnote(lines.length - 1)].join("\n"),
  };
}

/** The same for plain rows, with every field that any has. */
export function rowGrid(rows: readonly object[]): Block {
  const blank = Object.fromEntries(rows.flatMap(Object.keys).map((name) => [name, null]));
  return grid(tableOf(rows.length > 0 ? rows.with(0, { ...blank, ...rows[0] }) : rows));
}

/** Names beside their values. One that is undefined is left out. */
export function facts(values: object): Block {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  const width = Math.max(0, ...entries.map(([name]) => name.length));
  const rows = entries.map(([name, value]) =>
    html(
      "tr",
      {},
      html("th", LEFT, name),
      html("td", LEFT, ...swatch(COLOR_NAME.test(name) && value), valueText(value)),
    )
  );
  return {
    element: framed(html("tbody", {}, ...rows)),
    text: entries.map(([name, value]) => `${name.padEnd(width)}  ${valueText(value)}`).join("\n"),
  };
}

function isEmpty(table: Table, name: string): boolean {
  return !Iterator.from(table.values(name)).some((value) => value !== null && value !== undefined);
}

function columnOf(table: Table, name: string, rows: readonly Row[]): Column {
  const { kind, names } = roleOf(table, name);
  const isJoined = kind === "colors";
  const values = rows.map((row) =>
    isJoined && names.some((one) => row[one] !== null) ? names.map((one) => row[one]) : row[name]
  );
  const isNumeric = values.every((value) => typeof (value ?? 0) === "number");
  const texts = values.map((value) =>
    kind === "shares" && typeof value === "number"
      ? shareText(value)
      : valueText(value).replace(SHA_256, "$1…")
  );
  const cells = (isNumeric ? alignedOnPoints(texts) : texts)
    .map((text, i) => ({ text, color: (isJoined || COLOR_NAME.test(name)) && values[i] }));
  return { name: isJoined ? names.join(", ") : name, isNumeric, cells };
}

/** Padded on the right with spaces as wide as digits, which needs no style. */
function alignedOnPoints(texts: readonly string[]): string[] {
  const tails = texts.map((text) => text.match(/[.e%].*/)?.[0] ?? "");
  const longest = Math.max(0, ...tails.map(({ length }) => length));
  const hasPoint = tails.some((tail) => tail.includes("."));
  return texts.map((text, i) => {
    const room = longest - tails[i].length;
    const point = room > 0 && hasPoint && !tails[i].includes(".") ? POINT_SPACE : "";
    return text + point.padEnd(room, FIGURE_SPACE);
  });
}

function tableElement(columns: readonly Column[]): Element {
  const head = columns.map(({ name, isNumeric }) => {
    // A long name may break between its words, so that it does not widen a column of digits.
    const words = name.split(/(?<=[a-z])(?=[A-Z][a-z])/).flatMap((word) => [html("wbr", {}), word]);
    return html("th", isNumeric ? {} : LEFT, ...words.slice(1));
  });
  const body = columns[0].cells.map((_, row) =>
    html(
      "tr",
      {},
      ...columns.map(({ isNumeric, cells: { [row]: { text, color } } }) => {
        const style = text.length > LONGEST_UNBROKEN ? PROSE : /[ -]/.test(text) ? UNBROKEN : LEFT;
        return html("td", isNumeric ? {} : style, ...swatch(color), text);
      }),
    )
  );
  const sticky = { style: "position:sticky;top:0;background:var(--jp-layout-color0)" };
  return framed(html("thead", sticky, html("tr", {}, ...head)), html("tbody", {}, ...body));
}

function textLines(columns: readonly Column[]): string[] {
  const padded = columns.map(({ name, isNumeric, cells }) => {
    const texts = [name, ...cells.slice(0, ROWS_SHOWN.text).map(({ text }) => text)]
      .map((text) => text.replaceAll(/\s/g, " "));
    const width = Math.max(...texts.map(({ length }) => length));
    return texts.map((text) => isNumeric ? text.padStart(width) : text.padEnd(width));
  });
  return padded[0].map((_, row) => padded.map((texts) => texts[row]).join("  ").trimEnd());
}

/** A long or wide table scrolls in its own box. */
function framed(...sections: Element[]): Element {
  const style = "margin:0;font-variant-numeric:tabular-nums;table-layout:auto";
  return html(
    "div",
    { style: "max-height:36em;overflow:auto;margin-bottom:.5em" },
    html("table", { style }, ...sections),
  );
}

/** A patch of a linear colour, if the value is one. With its style stripped it is a space. */
function swatch(value: unknown): (Element | string)[] {
  const isColor = Array.isArray(value) && [3, 4].includes(value.length) &&
    value.every(Number.isFinite);
  if (!isColor) return [];
  const hex = Uint8Array.from(value.slice(0, 3), (x) => srgbByte(Math.min(Math.max(x, 0), 1)))
    .toHex();
  return [
    html("span", { style: `background-color:#${hex};border:1px solid #888` }, "\u2003"),
    "\u00a0",
  ];
}
