import { typeToString } from "wesl/core";
import type { FramePlan, Run } from "../scene/frame_plan.ts";
import { type Capture, capturesOf } from "../wgsl/capture.ts";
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
  readonly leaves: readonly Capture[];
  /** The same for one run, whose slots may differ. Undefined if its material lacks the term. */
  capturesIn(run: Run): readonly Capture[] | undefined;
}

export function findTerm(plan: FramePlan, name: string): FoundTerm {
  const terms = termsIn(plan);
  const term = matchTerm(terms, name);
  if (!term) throw unknownTerm(terms, name);
  const types = new Set(
    plan.runs.flatMap(({ shader }) => shader.terms).filter(({ address }) =>
      address === term.address
    ).map(({ type }) => typeToString(type)),
  );
  if (types.size > 1) {
    throw new TypeError(
      `Cannot read ${term.address}: materials give it the types ${
        [...types].join(" and ")
      }. Rename one.`,
    );
  }
  return {
    leaves: capturesOf(term, name),
    capturesIn: ({ shader }) => {
      const own = shader.terms.find(({ address }) => address === term.address);
      return own && capturesOf(own, name);
    },
  };
}
