import { z } from "zod";
import type { Model } from "../assets/model.ts";
import { checked } from "../support/checked.ts";
import { frozen, hashOf } from "../support/hash.ts";
import { unknownName } from "../support/names.ts";
import { readShaderLibrary, type ShaderFiles } from "../wgsl/modules.ts";
import { type Camera, framingCamera, type Size } from "./camera.ts";
import { clothFrom } from "./cloth.ts";
import { type Light, LIGHT_DEFAULTS } from "./light.ts";
import { type Material, MATERIAL_SCHEMA } from "./material.ts";
import { type Pose, poseModel, VEC3_SCHEMA } from "./pose.ts";
import type { Target } from "./target.ts";

export const DISPLAY_SCHEMA = z.strictObject({
  /** In stops. */
  exposure: z.number(),
  /** `shoulder` eases highlights towards white; `clip` cuts them off. Both then encode as sRGB. */
  transform: z.enum(["shoulder", "clip"]),
  /** Linear, and not affected by exposure. */
  backdrop: VEC3_SCHEMA,
}).readonly();

/** How scene-linear light becomes a picture. */
export type Display = z.infer<typeof DISPLAY_SCHEMA>;

const DISPLAY_DEFAULTS: Display = {
  exposure: -0.8,
  transform: "shoulder",
  backdrop: [0.045, 0.055, 0.075],
};

const SIDE = z.int().min(1).max(8192);
export const SIZE_SCHEMA = z.tuple([SIDE, SIDE]).readonly();

/** One mesh of the model, and what shades it. */
export interface Part {
  readonly name: string;
  /** The name of its material in the model. It selects the part too. */
  readonly materialName: string;
  readonly material: Material;
}

/** One edit in a scene's past. */
export interface Applied {
  readonly change: string;
  readonly edit: string;
  readonly hash: string;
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
  readonly size: Size;
  /** Set when `size` has been multiplied to anti-alias a picture. */
  readonly supersample?: number;
  readonly target: Target;
  readonly display: Display;
  readonly history: readonly Applied[];
}

export interface SceneOptions {
  readonly size?: Size;
  /** Materials by the name of the one in the model. Any other becomes cloth. */
  readonly materials?: Readonly<Record<string, Material>>;
  /** Further WGSL files, by path, for those materials. */
  readonly shaders?: ShaderFiles;
}

const DEFAULT_SIZE: Size = [960, 960];
const THREE_QUARTER_VIEW = [0.3, 0.1, 1] as const;

/** A scene that shows the whole of a model under the default light. */
export function sceneOf(model: Model, options: SceneOptions = {}): Scene {
  const size = checked(SIZE_SCHEMA, options.size ?? DEFAULT_SIZE, "use this size");
  const given = new Map(
    Object.entries(
      checked(
        z.record(z.string(), MATERIAL_SCHEMA),
        options.materials ?? {},
        "use these materials",
      ),
    ),
  );
  const names = model.materials.map(({ name }) => name);
  for (const name of given.keys()) {
    if (!names.includes(name)) throw unknownName("material", name, names);
  }
  const materials = model.materials.map((source) => given.get(source.name) ?? clothFrom(source));
  const pose = { nodes: {}, morphs: {} };
  return frozen({
    model,
    parts: model.meshes.map(({ name, material }) => ({
      name,
      materialName: names[material],
      material: materials[material],
    })),
    shaders: { ...readShaderLibrary(), ...options.shaders },
    pose,
    camera: framingCamera(poseModel(model, pose).hulls, size, THREE_QUARTER_VIEW),
    light: LIGHT_DEFAULTS,
    size,
    target: "rgba32float" as const,
    display: DISPLAY_DEFAULTS,
    history: [],
  });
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
  return hashOf({ ...scene, history: undefined });
}

/** What `selectParts` takes. */
export const PART_NAMES_SCHEMA = z.union([z.string(), z.array(z.string())]).optional();

/** The indices of the parts with these names or material names. With no names, of all. */
export function selectParts({ parts }: Scene, names?: string | readonly string[]): number[] {
  if (names === undefined) return parts.map((_, index) => index);
  const wanted = [names].flat();
  const known = parts.flatMap(({ name, materialName }) => [name, materialName]);
  for (const name of wanted) if (!known.includes(name)) throw unknownName("part", name, known);
  if (wanted.length === 0) throw new RangeError("Cannot select parts from an empty list.");
  return parts.flatMap(({ name, materialName }, index) =>
    wanted.includes(name) || wanted.includes(materialName) ? index : []
  );
}
