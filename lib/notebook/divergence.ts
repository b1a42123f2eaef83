import { type Table, tableOf, type TableOrigin } from "../figures/tables.ts";
import { withRoles } from "./display/column_roles.ts";
import { type DivergenceRow, summarise } from "../study/divergence/rows.ts";

/** Where two frames, or the GPU and the twin, first differ. */
export class Divergence {
  /** A row for each point. */
  readonly table: Table;
  /** A row for each verdict and term, the gravest and commonest first. */
  readonly summary: Table;

  constructor(
    /** The rows of `table`, as plain objects. */
    readonly rows: readonly DivergenceRow[],
    sources: TableOrigin["sources"],
  ) {
    this.table = tableOf(rows, {
      caption:
        "The first term that differs at each point, as the shader holds it. Pixel errors are scene-linear.",
      sources,
    });
    this.summary = tableOf(summarise(rows), {
      caption: "How often each term is the first to differ. Pixel errors are scene-linear.",
      sources,
    });
    withRoles(this.summary, { shares: ["share"] });
  }
}
