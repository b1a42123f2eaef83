import { z } from "zod";
import type { Model } from "../assets/model.ts";
import type { Texture } from "../assets/texture.ts";
import { checked } from "../support/checked.ts";
import { frozen, hashOf } from "../support/hash.ts";

import { libraryWith, type ShaderFiles } from "../wgsl/modules.ts";
import { type Camera, framingCamera, type Size } from "./camera.ts";
import { type Display, DISPLAY_DEFAULTS } from "./display.ts";
import { withGltfMaterial } from "./families/from_gltf.ts";
import { FAMILIES } from "./families/mod.ts";
import { wornBy } from "./keeping.ts";
import { type Light, LIGHT_DEFAULTS } from "./light.ts";
import type { LocalLights } from "./local_lights.ts";
import { type Material, MATERIAL_SCHEMA } from "./material.ts";
import { type Outline, type Redraw, withCopies } from "./copies.ts";
import { modelStep, type Origins, type Step } from "./origins.ts";
import { ALL_OUTLINES, entriesByPart, type Part } from "./parts.ts";
import { type Pose, poseModel, SAVED_POSE } from "./pose.ts";
import { nodeNamed } from "./posing.ts";
import type { Target } from "./target.ts";

export const LARGEST_SIDE = 8192;
const SIDE = z.int().min(1).max(LARGEST_SIDE);
export const SIZE_SCHEMA = z.tuple([SIDE, SIDE]).readonly();

/** One edit in a scene's past. */
export interface Applied {
  readonly change: string;
  readonly edit: string;
  readonly hash: string;
}

/** All the light of a scene, and how it is displayed. */
export interface Rig {
  readonly light: Light;
  readonly localLights: LocalLights;
  readonly display: Display;
  /** For every `environment` slot. Without one they stay as they are. */
  readonly environment?: Texture;
}

/** What a material file has named, for changes to refer to. */
export interface Presets {
  readonly materials: Readonly<Record<string, Material>>;
  readonly cameras: Readonly<Record<string, Camera>>;
  readonly rigs: Readonly<Record<string, Rig>>;
}

/** Everything that decides a frame. It is frozen; a change makes another. */
export interface Scene {
  readonly model: Model;
  /** One for each of the model's meshes. */
  readonly parts: readonly Part[];
  readonly shaders: ShaderFiles;
  readonly pose: Pose;
  readonly camera: Camera;
  readonly light: Light;
  readonly localLights: LocalLights;
  readonly size: Size;
  /** Set when `size` has been multiplied to anti-alias a picture. */
  readonly supersample?: number;
  readonly target: Target;
  readonly display: Display;
  readonly presets: Presets;
  readonly history: readonly Applied[];
  readonly origins: Origins;
}

/** What `sceneOf` adds to a model. */
export interface SceneOptions {
  readonly size?: Size;
  /** By the name of a part, of its material in the model, or of a node above it. Any other is cloth. */
  readonly materials?: Readonly<Record<string, Material>>;
  readonly outlines?: readonly Outline[];
  readonly redraws?: readonly Redraw[];
  /** Further WGSL files, by path, for those materials. */
  readonly shaders?: ShaderFiles;
}

const DEFAULT_SIZE: Size = [960, 960];
const THREE_QUARTER_VIEW = [0.3, 0.1, 1] as const;

export function defaultCamera(model: Model, size: Size): Camera {
  return framingCamera(poseModel(model).hulls, size, THREE_QUARTER_VIEW);
}

/** A scene that shows the whole of a model under the default light. */
export function sceneOf(model: Model, options: SceneOptions = {}): Scene {
  return sceneWithShells(model, options, []);
}

/** The same, with a further outline shell for each part that has one in `shells`. */
export function sceneWithShells(
  model: Model,
  options: SceneOptions,
  shells: readonly (Material | undefined)[],
): Scene {
  const size = checked(SIZE_SCHEMA, options.size ?? DEFAULT_SIZE, "use this size");
  const given = entriesByPart(
    model,
    checked(z.record(z.string(), MATERIAL_SCHEMA), options.materials ?? {}, "use these materials"),
  );
  const asCloth = model.materials.map((source) => withGltfMaterial(FAMILIES.cloth, source));
  const parts = model.meshes.map(({ name, material, copy }, i) => ({
    name,
    materialName: copy?.kind ?? model.materials[material].name,
    material: wornBy(
      model,
      i,
      given[i] ?? (copy?.kind === ALL_OUTLINES ? FAMILIES.outline : asCloth[material]),
    ),
  }));
  const outlined = withCopies(
    { model, parts },
    options.redraws ?? [],
    options.outlines ?? [],
    shells,
  );
  for (const { material: { bone } } of outlined.parts) {
    if (bone !== undefined) nodeNamed(model, bone);
  }
  const steps = outlined.parts.map(({ material }, i): Step[] =>
    given[i] || outlined.model.meshes[i].copy ? [{ source: "given in code", material }] : [
      { source: "cloth's default", material: FAMILIES.cloth },
      modelStep(model.materials[model.meshes[i].material], material),
    ]
  );
  return frozen({
    ...outlined,
    shaders: libraryWith(options.shaders),
    pose: SAVED_POSE,
    camera: defaultCamera(outlined.model, size),
    light: LIGHT_DEFAULTS,
    localLights: {},
    size,
    target: "rgba32float" as const,
    display: DISPLAY_DEFAULTS,
    presets: { materials: {}, cameras: {}, rigs: {} },
    history: [],
    origins: { guesses: [], steps },
  });
}

/** What a user passed as a scene, if it is one. */
export function checkScene(given: Scene, action: string): Scene {
  if (Array.isArray(given?.parts)) return given;
  throw new TypeError(
    `Cannot ${action}: give a scene, from await lab.load(…), await lab.sample() or sceneOf(…).${
      given instanceof Promise ? " Is an await missing?" : ""
    }`,
  );
}

/** A scene with `factor` times the pixels each way, which reads the same mips. */
export function supersampled(scene: Scene, factor: number): Scene {
  if (![1, 2, 3, 4].includes(factor)) {
    throw new RangeError(`Cannot supersample by ${factor}: use 1, 2, 3 or 4.`);
  }
  const size = [scene.size[0] * factor, scene.size[1] * factor] as const;
  return factor === 1 ? scene : frozen({ ...scene, size, supersample: factor });
}

/** A hash of what makes a scene's frame, whichever changes led to it. */
export function sceneId(scene: Scene): string {
  return hashOf({ ...scene, history: undefined, presets: undefined, origins: undefined });
}

/** The pose of a part, or with none given, the one that parts have unless they are posed apart. */
export function poseOf({ model, parts, pose }: Scene, part?: number): Pose {
  return part === undefined ? pose : parts[model.meshes[part].copy?.of ?? part].pose ?? pose;
}
