// arquero types a row as `object`, of which no column can be read. This holds for every table, a
// user's own too.

import type { Dynamic } from "../support/types.ts";

/** A table's row, by the names of its columns. */
export type TableRow = Record<string, Dynamic>;

declare module "arquero" {
  interface ColumnTable {
    object(row?: number): TableRow;
    objects(options?: object): TableRow[];
    array(name: string): Dynamic[];
    array<Values>(name: string, constructor: new (length: number) => Values): Values;
  }
}
