// From all that differs over one pixel, what comes first.

import { isTargetMap } from "../../scene/drawn_textures.ts";
import type { Run } from "../../scene/frame_plan.ts";
import type { Samples } from "../../wgsl/readout.ts";
import { scalarsOf } from "../../wgsl/types.ts";
import { distance } from "../twin_error.ts";
import { ROUNDING_TRIALS } from "./allowance.ts";
import type { Comparison, Finding } from "./comparison.ts";
import type { MaterialPair } from "./materials.ts";
import type { Both } from "./pairing.ts";
import type { Role } from "./steps.ts";

/** One layer of a pixel, compared. */
export interface Layer {
  readonly part: string;
  readonly isOwn: boolean;
  readonly materials: MaterialPair;
  readonly fragments: Both<Samples>;
  readonly comparison: Comparison;
}

/** What a row says of one difference. */
export interface Difference {
  readonly kind: Finding["kind"];
  readonly term: string;
  readonly layer?: string;
  readonly component?: string;
  readonly values?: Both<number | undefined>;
  readonly rounding?: number;
  readonly note?: string;
}

/** A difference, with its place in the order. Describing it takes work, which only the first is worth. */
export interface Candidate {
  readonly kind: Finding["kind"];
  readonly term: string;
  readonly rank: number;
  describe(): Difference;
}

/** What decides where a fragment lies comes first, then the G-buffer with its stamps, then colour. */
const STAGES = [
  "displace",
  "coverage",
  "visibility",
  "targets",
  "stamps",
  "shade",
  "other layers",
  "unused",
] as const;

/** A function that none of `runs` calls comes last. */
export function rankOf(stage: Role | "visibility", isOwn: boolean, runs: readonly Run[]): number {
  const place = STAGES.indexOf(stage) / STAGES.length;
  const [isOpaque, isStamp] = ["opaque", "stamp"].map((mode) =>
    runs.every(({ state }) => state.alpha === mode)
  );
  if (stage === "coverage" ? isOpaque : stage === "shade" && isStamp) {
    return STAGES.indexOf("unused");
  }
  return isOwn
    ? STAGES.indexOf(stage)
    : STAGES.indexOf(isStamp ? "stamps" : "other layers") + place;
}

const KINDS = ["cause", "magnified", "sampler"];

/** A cause anywhere comes before any difference that is allowed. */
export function inOrder(candidates: readonly Candidate[]): Candidate[] {
  return candidates.toSorted((a, b) =>
    KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.rank - b.rank
  );
}

const MAGNIFIED = {
  tie: "a lookup is on a tie, which either side may break either way",
  sampler: "it magnifies the sampler's rounding",
  rounding: "it magnifies float32 rounding",
};

/** `sides` are what a note calls the two. */
export function candidateOf(finding: Finding, layer: Layer, sides: Both<string>): Candidate {
  const { kind, step, excuse = "rounding", values: [a, b] } = finding;
  const { part, isOwn, materials, comparison } = layer;
  const describe = (): Difference => {
    const gaps = a && b ? a.map((value, k) => distance(value, b[k])) : [0];
    const k = gaps.indexOf(Math.max(...gaps));
    const notes = [
      a && b ? "" : `it executed only in ${sides[a ? 0 : 1]}`,
      kind === "magnified" ? MAGNIFIED[excuse] : "",
      kind === "sampler" ? "the samplers differ by no more than is allowed" : "",
      ...kind === "cause" && step.kind !== "surface" ? suspectsIn(materials, step.role, sides) : [],
    ];
    const trials = kind === "magnified" ? ROUNDING_TRIALS : ROUNDING_TRIALS.slice(0, 1);
    return {
      kind,
      term: step.name,
      layer: part,
      component: scalarsOf(step.term.type)[k].access.replace(/^\./, "") || undefined,
      values: [a?.[k], b?.[k]],
      rounding: comparison.roundingOf(step, trials)?.[k],
      note: notes.filter(Boolean).join("; ") || undefined,
    };
  };
  return { kind, term: step.name, rank: rankOf(step.role, isOwn, materials.runs), describe };
}

function suspectsIn(materials: MaterialPair, role: Role, sides: Both<string>): string[] {
  const { differingInputs, unshared, codeDiffers } = materials;
  const lists: [string, readonly string[]][] = [
    // The G-buffer follows from the other functions, and only `shade` reads it.
    [
      "inputs that differ",
      differingInputs.filter((name) => role === "shade" || !isTargetMap(name)),
    ],
    [`only in ${sides[0]}`, unshared[0]],
    [`only in ${sides[1]}`, unshared[1]],
  ];
  const SHOWN = 4;
  const named = lists.filter(([, names]) => names.length > 0).map(([title, names]) =>
    `${title}: ${names.slice(0, SHOWN).join(", ")}` +
    (names.length > SHOWN ? ` and ${names.length - SHOWN} more` : "")
  );
  return codeDiffers ? ["the code differs", ...named] : named;
}
