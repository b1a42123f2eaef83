// What stands in for the maps and colours that a family expects and a model lacks.

import type { ModelMaterial } from "../../assets/model.ts";
import { constantMap } from "../families/defaults.ts";
import { scaledColor } from "../families/from_mtoon.ts";
import type { Material, Overlay } from "../material.ts";
import type { PartRole } from "./roles.ts";

const PLAIN_CONTROL = constantMap([102, 255, 0, 255], "linear");

export interface Completion {
  readonly about: string;
  readonly guess: string;
  readonly reason: string;
  readonly overlay: Overlay;
  /** It is left out if the material file fills one of these slots. By default, those that it fills. */
  readonly unless?: readonly string[];
}

/** Those that do not depend on the part's shape. */
export function plainCompletions(
  family: string,
  start: Material,
  { mtoon }: ModelMaterial,
  role: PartRole["role"],
): Completion[] {
  const isSkin = family === "face" || family === "skin";
  const all: (Completion | false | undefined)[] = [
    mtoon && (isSkin || family === "hair" || family === "simpleEye") && {
      about: "shade colour",
      guess: "MToon's",
      reason: "it is MToon. Only the family mtoon draws its rim and matcap too",
      overlay: {},
    },
    !mtoon && isSkin && {
      about: "lut",
      guess: "a rosy shade",
      reason: "the model has no shade colour",
      overlay: {
        slots: { lut: scaledColor(start.slots.lut, [1.05, 0.92, 1.05]) },
        parameters: { shadeChroma: 1.05 },
      },
    },
    family === "skin" && {
      about: "control",
      guess: "a weak view tint, and little sheen",
      reason: "the model has no control map",
      overlay: {
        slots: { control: PLAIN_CONTROL },
        parameters: { roughness: 0.7 },
      },
    },
    family === "hair" && {
      about: "highlights",
      guess: "faint, and all over",
      reason: "the model has no highlight mask",
      overlay: { parameters: { firstEnergy: 0.08, secondTint: [0.02, 0.015, 0.01] } },
      unless: ["packed"],
    },
    !mtoon && family === "simpleEye" && role === "eye" && {
      about: "shadeTint",
      guess: "nearly white",
      reason: "an eye lies in its socket's shadow",
      overlay: { parameters: { shadeTint: [0.9, 0.88, 0.95] } },
    },
    (role === "brow" || role === "cornea") && {
      about: "castsShadow",
      guess: "false",
      reason: "it lies on the face",
      overlay: { state: { castsShadow: false } },
    },
  ];
  return all.filter((one) => !!one);
}
