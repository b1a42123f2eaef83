import type { Pixel } from "../../twin/pixel_set.ts";
import type { Candidate } from "./verdict.ts";

/** `differs` is between frames. `wrong` and `sampler` are between the GPU and the twin. */
export type Verdict = "differs" | "wrong" | "ill-conditioned" | "sampler" | "same";

/** What differs first at one point. */
export interface DivergenceRow {
  /** Counted from 1, in the order given. */
  readonly point: number;
  readonly part: string;
  readonly x: number | null;
  readonly y: number | null;
  /** Null if neither side shows the point. */
  readonly verdict: Verdict | null;
  /** A term's address, or `surface`, a result such as `shade()`, `visibility`, `blending`, `target` or `pixel`. */
  readonly term: string | null;
  /** The scalar in it that differs most. */
  readonly component: string | null;
  /** The part whose fragment holds the term. */
  readonly layer: string | null;
  /** This frame's value and the other's, or the GPU's and the twin's. Null where the term did not execute. */
  readonly value: number | null;
  readonly otherValue: number | null;
  /** `value − otherValue`. */
  readonly difference: number | null;
  /** How far float32 moves `otherValue` from float64. */
  readonly rounding: number | null;
  /** The next term that differs by itself, and not because an earlier one does. */
  readonly nextCause: string | null;
  /** The error of `checkTwin` between the two sides, over the stored pixel's scene-linear channels. */
  readonly pixelError: number | null;
  readonly identicalInputs: boolean;
  readonly note: string | null;
}

/** How often one term comes first with one verdict. */
export interface DivergenceSummaryRow
  extends Pick<DivergenceRow, "verdict" | "term" | "identicalInputs"> {
  readonly points: number;
  readonly share: number;
  readonly largestDifference: number | null;
  readonly largestPixelError: number | null;
  /** The commonest among them. */
  readonly note: string | null;
}

interface Place extends Pick<DivergenceRow, "point" | "part" | "identicalInputs"> {
  readonly pixel?: Pixel;
  readonly pixelError?: number;
  /** Why neither side shows it. */
  readonly unseen?: string;
}

export function rowOf(
  { point, part, pixel, pixelError, identicalInputs, unseen }: Place,
  inOrder: readonly Candidate[],
  leader: "twin" | "gpu",
): DivergenceRow {
  const found = inOrder.at(0)?.describe();
  const verdicts = {
    cause: leader === "gpu" ? "wrong" : "differs",
    magnified: "ill-conditioned",
    sampler: "sampler",
  } as const;
  const [value = null, otherValue = null] = found?.values ?? [];
  const notes = [unseen, found?.note, !identicalInputs && "visibility was redrawn"];
  return {
    point,
    part,
    x: pixel?.[0] ?? null,
    y: pixel?.[1] ?? null,
    verdict: unseen ? null : found ? verdicts[found.kind] : "same",
    term: found?.term ?? null,
    component: found?.component ?? null,
    layer: found?.layer ?? null,
    value,
    otherValue,
    difference: value === null || otherValue === null ? null : value - otherValue,
    rounding: found?.rounding ?? null,
    nextCause: inOrder.find(({ kind, term }) => kind === "cause" && term !== found!.term)?.term ??
      null,
    pixelError: pixelError ?? null,
    identicalInputs,
    note: notes.filter(Boolean).join("; ") || null,
  };
}

const GRAVEST_FIRST = ["wrong", "differs", "ill-conditioned", "sampler", "same", null];

export function summarise(rows: readonly DivergenceRow[]): DivergenceSummaryRow[] {
  const largest = (values: (number | null)[]): number | null =>
    values.reduce(
      (most, value) => value === null ? most : Math.max(most ?? 0, Math.abs(value)),
      null,
    );
  return [...Map.groupBy(rows, ({ verdict, term }) => `${verdict} ${term}`).values()]
    .map((some) => ({
      verdict: some[0].verdict,
      term: some[0].term,
      points: some.length,
      share: some.length / rows.length,
      largestDifference: largest(some.map(({ difference }) => difference)),
      largestPixelError: largest(some.map(({ pixelError }) => pixelError)),
      identicalInputs: some[0].identicalInputs,
      note: [...Map.groupBy(some, ({ note }) => note).values()]
        .reduce((most, alike) => alike.length > most.length ? alike : most)[0].note,
    }))
    .sort((a, b) =>
      GRAVEST_FIRST.indexOf(a.verdict) - GRAVEST_FIRST.indexOf(b.verdict) || b.points - a.points
    );
}
