/**
 * A table that is too long to hold as an object for each row. Each column gives its cells from what
 * was measured, so a value that many rows repeat is held once.
 */
export interface Cells<Row> {
  readonly rowCount: number;
  readonly columns: { readonly [Name in keyof Row]: (row: number) => Row[Name] };
}
