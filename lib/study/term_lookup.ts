import { typeToString } from "wesl/core";
import type { FramePlan, Run } from "../scene/frame_plan.ts";
import { memoByIdentity } from "../support/memo.ts";
import { type Readout, readoutsOf } from "../wgsl/readout.ts";
import { matchTerm, type Term, unknownTerm } from "../wgsl/terms.ts";

/** The terms of every visible material, each address once. */
export function termsIn({ runs }: FramePlan): Term[] {
  return [
    ...new Map(runs.flatMap(({ shader }) => shader.terms).map((term) => [term.address, term]))
      .values(),
  ];
}

/** A term as the materials of one frame have it. */
export interface FoundTerm {
  /** Its scalars and vectors. */
  readonly leaves: readonly Readout[];
  /** The same for one run, whose slots may differ. Undefined if its material lacks the term. */
  readoutsIn(run: Run): readonly Readout[] | undefined;
}

/** A name is matched in each material, as a change's is, so `rim` reads that term of every part. */
export function findTerm(plan: FramePlan, name: string): FoundTerm {
  const shaders = [...new Set(plan.runs.map(({ shader }) => shader))];
  const matches = new Map(shaders.map((shader) => [shader, matchTerm(shader.terms, name)]));
  const found = [...matches.values()].filter((term) => term !== undefined);
  if (found.length === 0) throw unknownTerm(termsIn(plan), name);
  const addresses = new Set(found.map(({ address }) => address));
  const types = new Set(found.map(({ type }) => typeToString(type)));
  if (types.size > 1) {
    const mend = addresses.size > 1
      ? `Name one of:\n  ${[...addresses].join("\n  ")}`
      : "Rename one.";
    throw new TypeError(
      `Cannot read "${name}": materials give it the types ${[...types].join(" and ")}. ${mend}`,
    );
  }
  const label = addresses.size > 1 ? name : undefined;
  const readoutsFor = memoByIdentity((term: Term) => readoutsOf(term, name, label));
  return {
    leaves: readoutsFor(found[0]),
    readoutsIn: ({ shader }) => {
      const own = matches.get(shader);
      return own && readoutsFor(own);
    },
  };
}
