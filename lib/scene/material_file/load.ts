import { existsSync } from "node:fs";
import { dirname, format, parse } from "node:path";
import { readGltf } from "../../assets/gltf.ts";
import type { Model } from "../../assets/model.ts";
import { frozen } from "../../support/hash.ts";
import { applyChanges } from "../apply.ts";
import { change } from "../change.ts";
import { DISPLAY_DEFAULTS } from "../display.ts";
import { FAMILIES } from "../families/mod.ts";
import { LIGHT_DEFAULTS } from "../light.ts";
import { withLocalLight } from "../local_lights.ts";
import { checkSlotTexture } from "../material.ts";
import { entriesByPart } from "../parts.ts";
import { type Rig, type Scene, sceneOf, type SceneOptions } from "../scene.ts";
import { parseMaterialFile } from "./parse.ts";
import { Resolver, within } from "./resolve.ts";
import type { ParsedFile, RigEntry } from "./schema.ts";

export interface LoadOptions extends SceneOptions {
  /** By default `NAME.materials.json` beside the model, if there is one. False for none. */
  readonly materialFile?: string | false;
  /** The folder that the material file's textures must lie in. By default, its own. */
  readonly root?: string;
}

/** A glTF or GLB file as a scene, with its material file. What `options` gives overrides that. */
export async function loadScene(path: string, options: LoadOptions = {}): Promise<Scene> {
  const beside = format({ ...parse(path), base: undefined, ext: ".materials.json" });
  const { materialFile = existsSync(beside) && beside, root, ...given } = options;
  const model = await readGltf(path);
  if (materialFile === false) return sceneOf(model, given);
  return await within(`Cannot load ${materialFile}`, async () => {
    const file = parseMaterialFile(new TextDecoder().decode(await Deno.readFile(materialFile)));
    const folder = dirname(materialFile);
    return sceneFrom(model, file, new Resolver(file.materials, folder, root ?? folder), given);
  });
}

async function resolveEach<A, B>(
  section: string,
  entries: Readonly<Record<string, A>>,
  resolve: (entry: A) => Promise<B>,
): Promise<Record<string, B>> {
  return Object.fromEntries(
    await Promise.all(
      Object.entries(entries).map(async ([name, entry]) => [
        name,
        await within(`${section} ${JSON.stringify(name)}`, () => resolve(entry)),
      ]),
    ),
  );
}

async function sceneFrom(
  model: Model,
  file: ParsedFile,
  resolver: Resolver,
  given: SceneOptions,
): Promise<Scene> {
  const overrides = entriesByPart(model, given.materials ?? {}).flatMap((material, i) =>
    material ? [[model.meshes[i].name, material] as const] : []
  );
  const byPart = entriesByPart(model, file.parts).flatMap((entry, i) =>
    entry
      ? [
        [model.meshes[i].name, {
          entry,
          source: model.materials[model.meshes[i].material],
        }] as const,
      ]
      : []
  );
  const [named, materials, outlines, rigs] = await Promise.all([
    resolveEach("material", file.materials, (entry) => resolver.material(entry)),
    resolveEach(
      "part",
      Object.fromEntries(byPart),
      (one) => resolver.material(one.entry, one.source),
    ),
    Promise.all(file.outlines.map(async (outline, i) => ({
      ...outline,
      material: await within(
        `outline ${i + 1}`,
        () => resolver.material(outline.material, undefined, "outline"),
      ),
    }))),
    resolveEach("rig", file.rigs, (entry) => rigOf(entry, resolver)),
  ]);

  const { camera, rig, size, animation, pose } = file.start;
  const scene = sceneOf(model, {
    ...given,
    size: given.size ?? size,
    materials: { ...materials, ...Object.fromEntries(overrides) },
    outlines: given.outlines ?? outlines,
  });
  const opening = [
    camera !== undefined && change.camera(camera),
    rig !== undefined && change.rig(rig),
    animation && change.animation(animation.name, animation.time),
    pose && change.pose(pose),
  ].filter((one) => !!one);
  const presets = { materials: named, cameras: file.cameras, rigs };
  // The file made this scene; nobody changed it.
  return frozen({ ...applyChanges({ ...scene, presets }, ...opening), history: [] });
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
