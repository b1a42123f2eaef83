// What can differ at a pixel outside its materials: its layers, their blending, and the target.

import type { FrameTwin } from "../../twin/frame_twin.ts";
import { placeOfFace } from "../faces.ts";
import { distance, errorOf } from "../twin_error.ts";
import { ROUNDING_TRIALS } from "./allowance.ts";
import type { Both, Pairing } from "./pairing.ts";
import { type Candidate, candidateOf, type Difference, type Layer, rankOf } from "./verdict.ts";

/** The stored pixel of one side, and the other's stored or predicted one. Scene-linear RGBA. */
export type Colors = Both<readonly number[]>;

function fixed(rank: number, difference: Difference): Candidate {
  return { ...difference, rank, describe: () => difference };
}

/** Differences in what is drawn at a pixel, and in how it is laid and stored. */
export function drawingDifferences(
  twins: Both<FrameTwin>,
  { unseen, lone, isInOrder }: Pairing,
  layers: readonly Layer[],
  sides: Both<string>,
): Candidate[] {
  const found: Candidate[] = [];
  const add = (term: string, note: string, layer?: string, rank = Infinity): number =>
    found.push(fixed(rank, { kind: "cause", term, note, layer }));
  unseen.forEach((reason, side) => {
    const rank = layers[0] && rankOf("visibility", true, layers[0].materials.runs);
    if (reason) add("visibility", `${reason} in ${sides[side]}`, undefined, rank);
  });
  for (const { side, face } of lone) {
    const { part } = placeOfFace(twins[side].plan, face);
    const rank = rankOf("visibility", false, [twins[side].runOf(face)]);
    add("visibility", `only ${sides[side]} has a layer of ${part} here`, part, rank);
  }
  if (!isInOrder) add("visibility", "its layers lie in another order");
  for (const { part, isOwn, materials: { runs } } of layers) {
    const [a, b] = runs.map(({ state: { alpha, cutoff, stampChannels } }) =>
      alpha === "stamp"
        ? `a stamp of ${stampChannels.join(" ")} from ${cutoff}`
        : alpha.replace("mask", "opaque")
    );
    if (a !== b) add("blending", `${a} against ${b}`, part, rankOf("visibility", isOwn, runs));
  }
  const [a, b] = twins.map(({ plan }) => plan.scene.target);
  if (a !== b) add("target", `${a} against ${b}`);
  return found;
}

/**
 * Explains stored pixels that differ although no term does. `isAllowed` says whether the target's
 * own rounding or a tie could do it, and is left out between frames, where only rounding is left.
 */
export function pixelDifference(
  colors: Colors,
  layers: readonly Layer[],
  sides: Both<string>,
  isAllowed?: () => boolean,
): Candidate | undefined {
  const threshold = Math.max(...layers.map(({ comparison }) => comparison.threshold));
  if (errorOf(...colors) <= threshold) return undefined;
  for (const layer of isAllowed ? [] : layers) {
    const finding = layer.materials.partingInFloat32(layer.fragments, threshold);
    if (finding) return candidateOf(finding, layer, sides);
  }
  const gaps = colors[0].map((value, k) => distance(value, colors[1][k]));
  const k = gaps.indexOf(Math.max(...gaps));
  // The frame's pipeline is not the probe's, and may round otherwise.
  const isRounding = !isAllowed || isAllowed() ||
    layers.some(({ comparison }) =>
      gaps[k] <= ROUNDING_TRIALS[0].margin * comparison.resultRounding
    );
  return fixed(Infinity, {
    kind: isRounding ? "magnified" : "cause",
    term: "pixel",
    component: "rgba"[k],
    values: [colors[0][k], colors[1][k]],
    note: `every term agrees, and rounding ${isRounding ? "can" : "cannot"} account for the rest`,
  });
}
