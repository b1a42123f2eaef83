import { srgbByte } from "../../assets/srgb.ts";
import { html } from "../../figures/markup.ts";
import { originOf, type Table, tableOf } from "../../figures/tables.ts";
import { editedFilesNote } from "../../scene/edited_files.ts";
import type { Source } from "../../study/source.ts";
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
/** As wide as a digit, and as a full stop. */
const [FIGURE_SPACE, POINT_SPACE] = ["\u2007", "\u2008"];
const LEFT = { style: "text-align:left" };
const COLOR_NAME = /(color|colour|tint|backdrop)$/i;

/** A table under its caption. */
export function captioned(table: Table, limit?: number): Blocks {
  const { caption, sources = {} } = originOf(table) ?? {};
  return [...[caption ?? [], notesOn(sources)].flat().map(paragraph), grid(table, limit)];
}

/** What has been edited since the frames among some sources were drawn. */
export function notesOn(sources: Readonly<Record<string, Source>>): string[] {
  return editedFilesNote(Object.values(sources).flatMap((one) => "scene" in one ? one.scene : []));
}

/** The first rows of a table, and a count of the rest. */
export function grid(table: Table, limit = ROWS_SHOWN.html): Block {
  const rows = table.objects({ limit }) as Row[];
  const columns = table.columnNames().map((name) => columnOf(table, name, rows));
  return gridOf(columns, table.numRows());
}

/** The same for plain rows. */
export function rowGrid(rows: readonly object[]): Block {
  const table = tableOf(rows.slice(0, ROWS_SHOWN.html));
  const shown = table.objects() as Row[];
  return gridOf(table.columnNames().map((name) => columnOf(table, name, shown)), rows.length);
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

function columnOf(table: Table, name: string, rows: readonly Row[]): Column {
  const { kind, names } = roleOf(table, name);
  const values = rows.map((row) => row[name]);
  const isNumeric = values.every((value) => typeof (value ?? 0) === "number");
  const texts = values.map((value) =>
    kind === "shares" && typeof value === "number" ? shareText(value) : valueText(value)
  );
  const cells = (isNumeric ? alignedOnPoints(texts) : texts).map((text, i) => ({
    text,
    color: kind === "colors"
      ? names.map((one) => rows[i][one])
      : COLOR_NAME.test(name) && values[i],
  }));
  return { name, isNumeric, cells };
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

function gridOf(columns: readonly Column[], count: number): Block {
  if (count === 0 || columns.length === 0) return paragraph("No rows.");
  const rest = (shown: number): string[] =>
    count > shown
      ? [`${counted(count - shown, "more row")}, of ${count.toLocaleString("en")}.`]
      : [];
  const alignment = ({ isNumeric }: Column) => isNumeric ? {} : LEFT;
  const head = html("tr", {}, ...columns.map((one) => html("th", alignment(one), one.name)));
  const body = columns[0].cells.map((_, row) =>
    html(
      "tr",
      {},
      ...columns.map((column) => {
        const { text, color } = column.cells[row];
        return html("td", alignment(column), ...swatch(color), text);
      }),
    )
  );
  const sticky = { style: "position:sticky;top:0;background:var(--jp-layout-color0)" };
  const element = html(
    "div",
    {},
    framed(html("thead", sticky, head), html("tbody", {}, ...body)),
    ...rest(body.length).map((text) => paragraph(text).element),
  );
  const lines = textLines(columns);
  return { element, text: [...lines, ...rest(lines.length - 1)].join("\n") };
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
