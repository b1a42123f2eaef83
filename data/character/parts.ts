import { vec3 } from "gl-matrix";
import { coatBody, coatFacings, coatSleeves } from "./body/coat.ts";
import { handover, HEAD, spineWeights } from "./body/figure.ts";
import { armour, armourBolts, belt, skirt } from "./body/gear.ts";
import { hand } from "./body/hand.ts";
import { knitSleeve, neck, sweater } from "./body/sweater.ts";
import { brows, eyeballs, lashes, lidShadows } from "./head/eyes.ts";
import { ears, face } from "./head/face.ts";
import { fringe, fringeShadows, hair, hairTie, ponytailHair } from "./head/hairstyle.ts";
import { earpieces, visor, visorFrame } from "./head/headset.ts";
import { edited, type Patch, type Weights } from "./tools/patch.ts";

/** One mesh of the model. Every vertex has weights, unless it is scenery. */
export interface Piece {
  readonly name: string;
  readonly material: string;
  readonly patch: Patch;
  /** A node to put it under, whose name then selects it. */
  readonly group?: string;
}

export function skinned(patch: Patch, weightsAt: (position: vec3) => Weights): Patch {
  return edited(patch, ({ position }) => ({ weights: weightsAt(position) }));
}

export function onHead(
  patch: Patch,
  weightsAt: (position: vec3) => Weights = () => ({ head: 1 }),
): Patch {
  return edited(
    skinned(patch, weightsAt),
    ({ position }) => ({ position: vec3.add([], position, HEAD) }),
  );
}

/** Pieces that share a material are neighbours, so that they are drawn together. */
export function pieces(): Piece[] {
  const onSpine = (patch: Patch): Patch => skinned(patch, spineWeights);
  const onShoulder = (patch: Patch): Patch => skinned(patch, () => ({ "left upper arm": 1 }));
  const onHinge = (patch: Patch): Patch => onHead(patch, () => ({ hinge: 1 }));
  const ponytail = onHead(
    ponytailHair(),
    ([, y]) => handover(-y, "ponytail root", [-90, 40, "ponytail tip"]),
  );
  const bothLayers = onHead(fringe());
  const list: [name: string, material: string, patch: Patch, group?: string][] = [
    ["face", "face", onHead(face())],
    ["ears", "skin", onHead(ears())],
    ["neck skin", "skin", onSpine(neck())],
    ["hand", "skin", hand()],
    ["eyes", "eyes", onHead(eyeballs())],
    ["lashes", "lashes and brows", onHead(lashes())],
    ["brows", "lashes and brows", onHead(brows())],
    ["bob", "hair", onHead(hair())],
    ["ponytail", "hair", ponytail],
    ["fringe", "hair", bothLayers],
    ["fringe tips", "hair", bothLayers],
    ["sweater", "knit", onSpine(sweater())],
    ["knit sleeve", "knit", knitSleeve()],
    ["coat body", "coat", onSpine(coatBody())],
    [
      "lapels",
      "coat",
      skinned(coatFacings(), ([x, y, z]) => spineWeights([x, Math.min(y, 460), z])),
    ],
    ["sleeves", "coat", coatSleeves()],
    ["armour", "armour", onShoulder(armour())],
    ["skirt", "trim", onSpine(skirt())],
    ["belt", "trim", onSpine(belt())],
    ["bolts", "trim", onShoulder(armourBolts())],
    ["hair tie", "trim", onHead(hairTie())],
    ["earpieces", "trim", onHead(earpieces()), "headset"],
    ["visor frame", "trim", onHinge(visorFrame()), "headset"],
    ["visor", "visor", onHinge(visor()), "headset"],
    ["fringe shadow", "shadow cards", onHead(fringeShadows())],
    ["lid shadows", "shadow cards", onHead(lidShadows())],
  ];
  return list.map(([name, material, patch, group]) => ({ name, material, patch, group }));
}
