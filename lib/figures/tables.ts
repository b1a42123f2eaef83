import * as aq from "arquero";
import type { Source } from "../study/source.ts";

/** An arquero table. */
export type Table = aq.ColumnTable;

/** What a table holds, and the frames that it was measured on. */
export interface TableOrigin {
  readonly caption: string;
  readonly sources: Readonly<Record<string, Source>>;
}

/** The origin travels as a parameter, which arquero hands on to every table derived from this one. */
const ORIGIN = "twinshadeOrigin";

export function tableOf(rows: readonly object[], origin?: TableOrigin): Table {
  return aq.from(rows as object[]).params({ [ORIGIN]: origin }) as Table;
}

/** Undefined for a table that the user made. */
export function originOf(table: Table): TableOrigin | undefined {
  return (table.params() as Record<string, TableOrigin> | undefined)?.[ORIGIN];
}

/** A table as CSV with every digit. An empty cell is null. */
export function tableToCsv(table: Table): string {
  // A spreadsheet would run text that starts like a formula.
  const asText = (value: unknown): unknown =>
    typeof value === "string" && /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  const rows = table.objects() as Record<string, unknown>[];
  const columns = table.columnNames().map((name) =>
    [asText(name) as string, rows.map((row) => asText(row[name]))] as const
  );
  return aq.table(new Map(columns)).toCSV();
}
