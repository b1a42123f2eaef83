import type { MaterialFile } from "@twinshade/lab";
import type { Addition } from "./gltf.ts";
import { EYES_FILE, eyesAddition } from "./looks/eyes.ts";
import { STREET_FILE, streetAddition } from "./looks/street.ts";
import { TOON_FILE } from "./looks/toon.ts";
import { MATERIAL_FILE } from "./materials.ts";

/** Each model, with what it adds to the first. They all share that one's buffer. */
export const MODELS: Readonly<Record<string, (() => Addition) | undefined>> = {
  "wren.gltf": undefined,
  "wren_eyes.gltf": eyesAddition,
  "wren_street.gltf": streetAddition,
};

export const MATERIAL_FILES: Readonly<Record<string, MaterialFile>> = {
  "wren.materials.json": MATERIAL_FILE,
  "wren_eyes.materials.json": EYES_FILE,
  "wren_toon.materials.json": TOON_FILE,
  "wren_street.materials.json": STREET_FILE,
};
