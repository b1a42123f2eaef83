import type { ColumnTable } from "arquero";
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

/** Undefined for a table that the user made. */
export function originOf(table: Table): TableOrigin | undefined {
  return (table.params() as Record<string, TableOrigin> | undefined)?.[ORIGIN];
}
