// Tries the usual suspects on every slot, and ranks them by the error that they remove.

import { z } from "zod";
import { applyChanges } from "../scene/apply.ts";
import { type Change, change } from "../scene/change.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { checked } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import { checkpoint, type Supervision } from "../support/supervision.ts";
import type { Drawing } from "./drawing.ts";
import type { Readings } from "./readings.ts";
import type { Reference } from "./reference.ts";
import { suspectsFor } from "./suspects.ts";
import { meanError, pointErrors, type ResidualRow, Trial, type TrialPlan } from "./trial.ts";

/** The frames and points on which `lab.diagnose` tries its suspects. */
export interface DiagnosisPlan<F = Drawing, R = Reference> extends TrialPlan<F, R> {
  /** `free` takes every error after the overall gain that fits best, for an exposure or a light that may be wrong too. */
  readonly gain?: "fixed" | "free";
}

/** One suspect on one slot. Errors are means over all the points, as `Trial` defines them. */
export interface SuspectRow {
  readonly rank: number;
  readonly suspect: string;
  readonly slot: string;
  /** The materials that it was tried on, or the parts where those of one material differ. */
  readonly materials: string;
  readonly error: number;
  /** The share of the baseline's error that it removes. Negative if it adds some. */
  readonly removed: number | null;
  /** The same, of the error at the points that it alters. */
  readonly removedThere: number | null;
  readonly improved: number;
  readonly worsened: number;
  /** Other suspects that give the same colours at every point. */
  readonly sameAs: string | null;
}

export interface DiagnosisData {
  /** The best of those that alter some point. */
  readonly rows: readonly SuspectRow[];
  /** For each row, the change that mends it. */
  readonly changes: readonly Change[];
  readonly tried: number;
  readonly errorBefore: number;
  /** The first row's change, if that explains the error where it acts. */
  readonly best: Change | null;
  /** The points under the first row's change. */
  readonly residuals: readonly ResidualRow[];
  readonly notes: readonly string[];
}

interface Candidate {
  readonly suspect: string;
  readonly slot: string;
  readonly materials: readonly string[];
  readonly change: Change;
}

/** Candidates that give the same colours, and what those leave. */
interface Outcome {
  readonly alike: Candidate[];
  readonly residuals: Float64Array;
  readonly error: number;
}

const DRAWN = 12;
/** A point's colour that moves by less than this is unchanged. */
const ROUNDING = 1e-5;
/** Adapters differ by about this much, so a smaller gain at the points that it alters is none. */
const LEAST_GAIN = 1e-3;
/** A suspect that removes less of the error where it acts only happens to help. */
const LEAST_SHARE = 0.5;

/** The twin screens every suspect, and the GPU then draws the best, so that its numbers are the frames'. */
export async function runDiagnosis(
  readings: Readings,
  { gain: freedom = "fixed", ...plan }: DiagnosisPlan,
  supervision: Supervision,
): Promise<DiagnosisData> {
  const isFree = checked(z.enum(["fixed", "free"]), freedom, "diagnose with this gain") === "free";
  const trial = await Trial.of(readings, plan, "diagnose");
  const judge = (residuals: Float64Array): Float64Array =>
    isFree ? trial.regained(residuals).residuals : residuals;
  const candidates = candidatesIn(trial);
  const drawn = await trial.drawnResidualsOf(trial.scene);
  const start = judge(drawn);
  const [before, errorBefore] = [pointErrors(start), meanError(start)];
  const ranked: (Outcome & { altered: number[] })[] = [];
  for (const { alike } of (await screen(trial, candidates, judge, supervision)).slice(0, DRAWN)) {
    const raw = await trial.drawnResidualsOf(applyChanges(trial.scene, alike[0].change));
    const residuals = judge(raw);
    const moves = pointErrors(raw.map((residual, n) => residual - drawn[n]));
    const altered = [...moves.keys()].filter((n) => moves[n] > ROUNDING);
    if (residuals.every(Number.isFinite)) {
      ranked.push({ alike, residuals, altered, error: meanError(residuals) });
    }
  }
  ranked.sort((a, b) => a.error - b.error);
  let best: Change | null = null;
  const rows = ranked.map(
    ({ residuals, error, altered, alike: [first, ...others] }, i): SuspectRow => {
      const gains = pointErrors(residuals).map((after, n) => before[n] - after);
      const [gain, there] = [gains, before].map((each) =>
        altered.reduce((sum, n) => sum + each[n], 0)
      );
      if (i === 0 && gain > Math.max(LEAST_SHARE * there, LEAST_GAIN * altered.length)) {
        best = first.change;
      }
      const improved = altered.filter((n) => gains[n] > 0).length;
      return {
        rank: i + 1,
        suspect: first.suspect,
        slot: first.slot,
        materials: first.materials.join(", "),
        error,
        removed: errorBefore > 0 ? 1 - error / errorBefore : null,
        removedThere: there > 0 ? gain / there : null,
        improved,
        worsened: altered.length - improved,
        sameAs: others.map(({ change }) => change.name).join("; ") || null,
      };
    },
  );
  return {
    rows,
    changes: ranked.map(({ alike }) => alike[0].change),
    tried: candidates.length,
    errorBefore,
    best,
    residuals: trial.rows(start, ranked[0]?.residuals ?? start),
    notes: [
      ...gainNotes(trial, drawn, isFree, Math.min(errorBefore, rows[0]?.error ?? Infinity)),
      ...trial.notes,
    ],
  };
}

/** A wrong exposure favours any suspect that happens to brighten or darken. */
function gainNotes(trial: Trial, drawn: Float64Array, isFree: boolean, least: number): string[] {
  const { gain, residuals } = trial.regained(drawn);
  const factor = gain.toPrecision(3);
  if (isFree) {
    return [`Each error is taken after its best overall gain. The baseline's is ${factor}.`];
  }
  return meanError(residuals) < least - LEAST_GAIN
    ? [`An overall gain of ${factor} does better than any suspect. Diagnose with gain: "free".`]
    : [];
}

/** Those that alter some point, best first. They keep the baseline's visibility and shadows, and so need no GPU. */
async function screen(
  trial: Trial,
  candidates: readonly Candidate[],
  judge: (residuals: Float64Array) => Float64Array,
  supervision: Supervision,
): Promise<Outcome[]> {
  const outcomes = new Map<string, Outcome>();
  for (const [done, candidate] of candidates.entries()) {
    await checkpoint(supervision, done, candidates.length);
    const residuals = await trial.residualsOf(applyChanges(trial.scene, candidate.change), true);
    const key = hashOf(residuals);
    if (key === hashOf(trial.residuals) || !residuals.every(Number.isFinite)) continue;
    if (!outcomes.has(key)) {
      outcomes.set(key, { alike: [], residuals, error: meanError(judge(residuals)) });
    }
    outcomes.get(key)!.alike.push(candidate);
  }
  return [...outcomes.values()].sort((a, b) => a.error - b.error);
}

/** Each suspect on each material by itself, and then on all that share the slot, as a shader's fault would be. */
function candidatesIn({ scene, parts: seen }: Trial): Candidate[] {
  const reads = new Map(
    planFrame(scene).runs.flatMap(({ parts, shader }) => parts.map((part) => [part, shader.reads])),
  );
  const hostOf = (part: number): number => {
    const { copy } = scene.model.meshes[part];
    return copy?.isAlike ? copy.of : part;
  };
  const seenHosts = new Set([...seen].map(hostOf));
  // A redraw with no material of its own is changed with its part.
  const bound = [...reads].filter(([part]) => hostOf(part) === part).flatMap(([part, names]) => {
    const { name, materialName, material } = scene.parts[part];
    return Object.entries(material.slots).filter(([slot]) => names.includes(`${slot}Map`))
      .map(([slot, binding]) => ({
        name,
        materialName,
        slot,
        binding,
        isSeen: seenHosts.has(part),
      }));
  });
  const single = [
    ...Map.groupBy(bound, ({ materialName, slot }) => `${materialName} ${slot}`).values(),
  ].flatMap((ofMaterial) =>
    [...Map.groupBy(ofMaterial, ({ binding }) => hashOf(binding)).values()].flatMap((alike) => {
      const [{ slot, binding, materialName }] = alike;
      const parts = alike.map(({ name }) => name);
      const materials = alike.length === ofMaterial.length ? [materialName] : parts;
      const isSeen = alike.some(({ isSeen }) => isSeen);
      return suspectsFor(slot, binding, parts).map(({ name, change }) => ({
        suspect: name,
        slot,
        materials,
        change,
        isSeen,
      }));
    })
  );
  const shared = [...Map.groupBy(single, ({ suspect, slot }) => `${suspect} ${slot}`).values()]
    .filter((alike) => alike.filter(({ isSeen }) => isSeen).length > 1)
    .map((alike) => ({
      ...alike[0],
      materials: [...new Set(alike.flatMap(({ materials }) => materials))],
      change: change.group("", ...alike.map(({ change }) => change)),
    }));
  return [...single.filter(({ isSeen }) => isSeen), ...shared].map((one) => ({
    ...one,
    change: change.group(
      `${one.suspect} on ${one.slot} of ${one.materials.join(", ")}`,
      one.change,
    ),
  }));
}
