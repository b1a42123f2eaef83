import { existsSync } from "node:fs";
import { dirname, format, parse } from "node:path";
import { z } from "zod";
import { readGltf } from "../../assets/gltf.ts";
import type { Model } from "../../assets/model.ts";
import { checked } from "../../support/checked.ts";
import { frozen } from "../../support/hash.ts";
import { applyChanges } from "../apply.ts";
import { change } from "../change.ts";
import { DISPLAY_DEFAULTS } from "../display.ts";
import { FAMILIES } from "../families/mod.ts";
import { LIGHT_DEFAULTS } from "../light.ts";
import { withLocalLight } from "../local_lights.ts";
import { checkSlotTexture, type Material } from "../material.ts";
import { entriesByPart } from "../parts.ts";
import { type Rig, type Scene, sceneOf, type SceneOptions, SIZE_SCHEMA } from "../scene.ts";
import { parseMaterialFile } from "./parse.ts";
import { Resolver, within } from "./resolve.ts";
import type { ParsedFile, RigEntry } from "./schema.ts";

export interface LoadOptions extends SceneOptions {
  /** By default `NAME.materials.json` beside the model, if there is one. False for none. */
  readonly materialFile?: string | false;
  /** The folder that the material file's textures must lie in. By default, its own. */
  readonly root?: string;
}

const LOAD_SCHEMA = z.strictObject({
  materialFile: z.union([z.string(), z.literal(false)], "give a path, or false"),
  root: z.string(),
  size: SIZE_SCHEMA,
  // `sceneOf` checks these.
  materials: z.unknown(),
  outlines: z.unknown(),
  redraws: z.unknown(),
  shaders: z.unknown(),
}).partial();

/** A glTF or GLB file as a scene, with its material file. What `options` gives overrides that. */
export async function loadScene(path: string, options: LoadOptions = {}): Promise<Scene> {
  checked(LOAD_SCHEMA, options, `load ${path}`);
  const beside = format({ ...parse(path), base: undefined, ext: ".materials.json" });
  const { materialFile = existsSync(beside) && beside, root, ...given } = options;
  const model = await readGltf(path);
  if (materialFile === false) return sceneOf(model, given);
  const overrides = entriesByPart(model, given.materials ?? {});
  return await within(`Cannot load ${materialFile}`, async () => {
    const bytes = await Deno.readFile(materialFile);
    const text = await within(
      "as UTF-8",
      () => new TextDecoder("utf-8", { fatal: true }).decode(bytes),
    );
    const file = parseMaterialFile(text);
    const folder = dirname(materialFile);
    const resolver = new Resolver(file.materials, folder, root ?? folder);
    return sceneFrom(model, file, resolver, given, overrides);
  });
}

/** One at a time, so that a file with several faults always reports the same one. */
async function resolveEach<A, B>(
  section: string,
  entries: readonly (readonly [string, A])[],
  resolve: (entry: A) => B | Promise<B>,
): Promise<Record<string, B>> {
  return Object.fromEntries(
    await Array.fromAsync(entries, async ([name, entry]) => [
      name,
      await within(`${section} ${JSON.stringify(name)}`, () => resolve(entry)),
    ]),
  );
}

async function sceneFrom(
  model: Model,
  file: ParsedFile,
  resolver: Resolver,
  given: SceneOptions,
  overrides: readonly (Material | undefined)[],
): Promise<Scene> {
  const named = await namedMaterials(file, resolver);
  const entries = entriesByPart(model, file.parts);
  // Every part gets an entry of its own, since one part's name may be that of another's material.
  const materials = await resolveEach(
    "part",
    model.meshes.map(({ name }, i) => [name, i]),
    (i) =>
      overrides[i] ??
        resolver.material(entries[i] ?? {}, model.materials[model.meshes[i].material]),
  );
  const outlines = await Array.fromAsync(file.outlines, async (outline, i) => ({
    ...outline,
    material: await within(
      `outline ${i + 1}`,
      () => resolver.material(outline.material, undefined, "outline"),
    ),
  }));
  const redraws = await Array.fromAsync(file.redraws, async ({ material, ...redraw }, i) => ({
    ...redraw,
    material: material && await within(`redraw ${i + 1}`, () => resolver.material(material)),
  }));
  const rigs = await resolveEach("rig", Object.entries(file.rigs), (rig) => rigOf(rig, resolver));

  const { camera, rig, size, animation, pose } = file.start;
  const scene = sceneOf(model, {
    ...given,
    size: given.size ?? size,
    materials,
    outlines: given.outlines ?? outlines,
    redraws: given.redraws ?? redraws,
  });
  const presets = { materials: named, cameras: file.cameras, rigs };
  const opened = await within("start", () => {
    const opening = [
      camera !== undefined && change.camera(camera),
      rig !== undefined && change.rig(rig),
      animation && change.animation(animation.name, animation.time),
      pose && Object.keys(pose).length > 0 && change.pose(pose),
    ];
    return applyChanges({ ...scene, presets }, ...opening.filter((one) => !!one));
  });
  // The file made this scene; nobody changed it.
  return frozen({ ...opened, history: [] });
}

/** A parent that leaves its family to its children is left out, and is checked through them. */
async function namedMaterials(
  { materials, parts, outlines, redraws }: ParsedFile,
  resolver: Resolver,
): Promise<Record<string, Material>> {
  const ofCopies = [...outlines, ...redraws].flatMap(({ material }) => material ?? []);
  const parents = new Set(
    [...Object.values(materials), ...Object.values(parts), ...ofCopies]
      .map(({ parent }) => parent),
  );
  const entries = Object.entries(materials);
  const standsAlone = await resolveEach("material", entries, (one) => resolver.standsAlone(one));
  return resolveEach(
    "material",
    entries.filter(([name]) => standsAlone[name] || !parents.has(name)),
    (entry) => resolver.material(entry),
  );
}

async function rigOf(entry: RigEntry, resolver: Resolver): Promise<Rig> {
  const cube = entry.environment && await resolver.texture(entry.environment, "srgb");
  return {
    light: { ...LIGHT_DEFAULTS, ...entry.light },
    display: { ...DISPLAY_DEFAULTS, ...entry.display },
    localLights: Object.entries(entry.localLights ?? {})
      .reduce((lights, [name, fields]) => withLocalLight(lights, name, fields), {}),
    environment: cube && checkSlotTexture(FAMILIES.cloth, "environment", cube),
  };
}
