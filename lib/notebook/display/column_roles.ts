import type { Table } from "../../figures/tables.ts";

/** What some of a table's columns mean, by their names. */
export interface Roles {
  /** Fractions that read best as percentages. */
  readonly shares?: readonly string[];
  /** Each is the channels of a linear colour, which are shown as one vector. */
  readonly colors?: readonly (readonly string[])[];
  /** Terms' addresses. */
  readonly terms?: readonly string[];
}

type Role = { readonly kind: keyof Roles; readonly columns: readonly object[] };

/**
 * By the column and not its name: filtering, sorting and renaming keep a role, and a column that a
 * user derives in other units never has one.
 */
const roles = new WeakMap<object, Role>();

/** Such as `gpuR`, `gpuG`, `gpuB` and `gpuA`. */
function channelsOf(name: string, channels = "RGBA"): string[] {
  return [...channels].map((channel) => name + channel);
}

/** For a table of texture lookups. */
export const LOOKUP_ROLES: Roles = {
  colors: [channelsOf("gpu"), channelsOf("twin")],
  shares: ["nextMipShare"],
};

/** For a pixel's history. */
export const HISTORY_ROLES: Roles = {
  colors: [channelsOf("", "rgb"), channelsOf("after"), channelsOf("gpu")],
};

/** Notes how a table's columns are to be shown. Its values stay as they are. */
export function withRoles(table: Table, given: Roles): Table {
  if (table.numRows() === 0) return table;
  for (const kind of ["shares", "colors", "terms"] as const) {
    for (const names of given[kind] ?? []) {
      const columns = [names].flat().map((name) => table.column(name)!);
      roles.set(columns[0], { kind, columns });
    }
  }
  return table;
}

/** A column's role, with the present names of the columns that share in it, if all are still there. */
export function roleOf(table: Table, name: string): { kind?: keyof Roles; names: string[] } {
  const { kind, columns = [] } = roles.get(table.column(name) ?? {}) ?? {};
  const names = columns.flatMap((column) =>
    table.columnNames().find((other) => table.column(other) === column) ?? []
  );
  return names.length === columns.length ? { kind, names } : { names: [] };
}
