import { typeToString } from "wesl/core";
import { z } from "zod";
import { type Table, tableOf } from "../figures/tables.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { PART_NAMES_SCHEMA, selectParts } from "../scene/parts.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { gradeOf, type Provenance, unknownTerm } from "../wgsl/terms.ts";
import { passageOf } from "../wgsl/written.ts";
import { withRoles } from "./display/column_roles.ts";

const FILTER_SCHEMA = z.strictObject({
  part: PART_NAMES_SCHEMA,
  /** Text that the address holds, in any case, or a pattern that it matches. */
  name: z.union([z.string(), z.instanceof(RegExp)], "give text or a pattern").optional(),
  provenance: z.enum(["evidence", "adaptation", "compensation", "unstated"]).optional(),
});

/** Which terms to list. */
export type TermFilter = z.input<typeof FILTER_SCHEMA>;

/** A row of `frame.terms()`. */
export interface TermRow {
  readonly term: string;
  readonly type: string;
  /** Its WGSL, after any change. */
  readonly expression: string;
  readonly provenance: Provenance;
  /** What its function's comment says for that grade. */
  readonly basis: string | null;
  /** The file and line of its `let`. */
  readonly source: string;
}

/** The terms of a scene's visible parts. One that a change gives another expression on some parts has a row for each. */
export function listTerms(scene: Scene, filter: TermFilter = {}): Table {
  const { part, name = "", provenance } = checked(FILTER_SCHEMA, filter, "list the terms");
  const selected = selectParts(scene, part);
  const runs = planFrame(scene).runs.filter(({ parts }) => parts.some((i) => selected.includes(i)));
  if (runs.length === 0 && part) throw new RangeError(`Cannot list the terms: ${part} is hidden.`);
  const isNamed = (address: string): boolean =>
    typeof name === "string"
      ? address.toLowerCase().includes(name.toLowerCase())
      : address.search(name) >= 0;
  const shaders = [...new Set(runs.map(({ shader }) => shader))];
  const rows = shaders.flatMap(({ program, terms }) =>
    terms.filter(({ address }) => isNamed(address)).map(
      ({ address, type, owner, statement }): TermRow => {
        const { file, line } = passageOf(program, owner, statement.name.decl);
        return {
          term: address,
          type: typeToString(type),
          expression: passageOf(program, owner, statement.init!).text.replaceAll(/\s+/g, " "),
          ...gradeOf(owner),
          source: `${file}:${line}`,
        };
      },
    )
  );
  if (rows.length === 0 && name && typeof name === "string") {
    throw unknownTerm(shaders.flatMap(({ terms }) => terms), name);
  }
  const graded = rows.filter((row) => row.provenance === (provenance ?? row.provenance));
  const distinct = new Map(graded.map((row) => [`${row.term} ${row.expression}`, row]));
  return withRoles(tableOf([...distinct.values()]), { terms: ["term"] });
}
