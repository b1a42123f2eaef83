import type { ColumnTable } from "arquero";
import type { Cells } from "../study/cells.ts";
import type { Source } from "../study/source.ts";
import { aq } from "../support/libraries.ts";
import type { ColorDomain } from "./figure.ts";

/** An arquero table. */
export type Table = ColumnTable;

/** What a table holds, and the frames that it was measured on. */
export interface TableOrigin {
  readonly caption: string;
  readonly sources: Readonly<Record<string, Source>>;
  /** By default, that of measurements on the sources. */
  readonly domain?: ColorDomain;
}

/** The origin travels as a parameter, which arquero hands on to every table derived from this one. */
const ORIGIN = "twinshadeOrigin";

export function tableOf(rows: readonly object[], origin?: TableOrigin): Table {
  return aq.from(rows as object[]).params({ [ORIGIN]: origin }) as Table;
}

/** A table whose columns read their cells when asked, as arquero allows. */
export function tableOfCells<Row>({ rowCount, columns }: Cells<Row>, origin?: TableOrigin): Table {
  const data = Object.entries<(row: number) => unknown>(columns)
    .map(([name, cell]) => [name, new CellColumn(rowCount, cell)]);
  return aq.table(Object.fromEntries(data)).params({ [ORIGIN]: origin }) as Table;
}

class CellColumn {
  constructor(readonly length: number, private readonly cell: (row: number) => unknown) {}

  /** As an array's. */
  at(index: number): unknown {
    const row = index < 0 ? index + this.length : index || 0;
    return row >= 0 && row < this.length ? this.cell(row) : undefined;
  }

  *[Symbol.iterator](): Iterator<unknown> {
    for (let row = 0; row < this.length; row++) yield this.cell(row);
  }
}

/** Undefined for a table that the user made. */
export function originOf(table: Table): TableOrigin | undefined {
  return (table.params() as Record<string, TableOrigin> | undefined)?.[ORIGIN];
}
