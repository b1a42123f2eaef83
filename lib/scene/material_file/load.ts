import { existsSync } from "node:fs";
import { basename, format, parse } from "node:path";
import { z } from "zod";
import { readGltf } from "../../assets/gltf.ts";
import type { Model } from "../../assets/model.ts";
import { checked } from "../../support/checked.ts";
import { frozen, hashOf, sha256 } from "../../support/hash.ts";
import { applyChanges } from "../apply.ts";
import { change } from "../change.ts";
import { DISPLAY_DEFAULTS } from "../display.ts";
import { FAMILIES } from "../families/mod.ts";
import { LIGHT_DEFAULTS } from "../light.ts";
import { withLocalLight } from "../local_lights.ts";
import { checkSlotTexture, type Material } from "../material.ts";
import type { LoadedFiles } from "../origins.ts";
import { entriesByPart, hostsOf } from "../parts.ts";
import { type Rig, type Scene, type SceneOptions, sceneWithShells, SIZE_SCHEMA } from "../scene.ts";
import { Folder } from "./folder.ts";
import { parseMaterialFile } from "./parse.ts";
import { dressParts } from "./parts.ts";
import { type Layered, Resolver, within } from "./resolve.ts";
import { MATERIAL_FILE_SCHEMA, type ParsedFile, type RigEntry } from "./schema.ts";

/** How `lab.load` gives a model its materials. */
export interface LoadOptions extends SceneOptions {
  /** By default `NAME.materials.json` beside the model, if there is one. False for none. */
  readonly materialFile?: string | false;
  /** The folder that the material file's textures and shaders must lie in. By default, its own. */
  readonly root?: string;
  /** False leaves as cloth what the material file does not name. By default the file decides, or else true. */
  readonly guess?: boolean;
}

const LOAD_SCHEMA = z.strictObject({
  materialFile: z.union([z.string(), z.literal(false)], "give a path, or false"),
  root: z.string(),
  guess: z.boolean(),
  size: SIZE_SCHEMA,
  // `sceneOf` checks these.
  materials: z.unknown(),
  outlines: z.unknown(),
  redraws: z.unknown(),
  shaders: z.unknown(),
}).partial();

/** A glTF, GLB or VRM file as a scene, with its material file. What `options` gives overrides that. */
export async function loadScene(path: string, options: LoadOptions = {}): Promise<Scene> {
  checked(LOAD_SCHEMA, options, `load ${path}`);
  const beside = format({ ...parse(path), base: undefined, ext: ".materials.json" });
  const { materialFile = existsSync(beside) && beside, root, ...given } = options;
  const model = await readGltf(path);
  const overrides = entriesByPart(model, given.materials ?? {});
  const folder = new Folder(materialFile || beside, root);
  const modelFile = { name: basename(path), sha256: sha256(await Deno.readFile(path)) };
  const build = async (file: ParsedFile, files?: LoadedFiles): Promise<Scene> => {
    const resolver = new Resolver(file.materials, folder);
    const scene = await sceneFrom(model, file, resolver, given, overrides);
    return frozen({ ...scene, origins: { ...scene.origins, files: { modelFile, ...files } } });
  };
  if (materialFile === false) return build(MATERIAL_FILE_SCHEMA.parse({ version: 1 }));
  return await within(`Cannot load ${materialFile}`, async () => {
    const bytes = await Deno.readFile(materialFile);
    const text = await within(
      "as UTF-8",
      () => new TextDecoder("utf-8", { fatal: true }).decode(bytes),
    );
    const file = parseMaterialFile(text);
    const cited = { name: folder.fileName, sha256: sha256(bytes), contents: hashOf(file) };
    return build(file, { materialFile: cited });
  });
}

/** A file with several faults always reports the first. */
async function resolveEach<A, B>(
  section: string,
  entries: readonly (readonly [string, A])[],
  resolve: (entry: A, name: string) => B | Promise<B>,
): Promise<Record<string, B>> {
  const results = entries.map(async ([name, entry]) => [
    name,
    await within(`${section} ${JSON.stringify(name)}`, () => resolve(entry, name)),
  ]);
  await Promise.allSettled(results);
  return Object.fromEntries(await Array.fromAsync(results));
}

async function sceneFrom(
  model: Model,
  file: ParsedFile,
  resolver: Resolver,
  { guess = file.guess, ...given }: LoadOptions,
  overrides: readonly (Material | undefined)[],
): Promise<Scene> {
  const named = await namedMaterials(file, resolver);
  const outlines = await Array.fromAsync(file.outlines, async (outline, i) => {
    const place = `outline ${i + 1}`;
    return {
      ...outline,
      ...await within(place, () => resolver.material(outline.material, place, "outline")),
    };
  });
  const redraws = await Array.fromAsync(file.redraws, async ({ material, ...redraw }, i) => {
    const place = `redraw ${i + 1}`;
    return {
      ...redraw,
      ...material && await within(place, () => resolver.material(material, place)),
    };
  });
  const outlined = given.outlines
    ? undefined
    : outlines.flatMap(({ parts }) => hostsOf(model, parts));
  const { parts, shells, guesser } = await dressParts(model, file, resolver, {
    guess,
    overrides,
    outlined,
  });
  const rigs = await resolveEach("rig", Object.entries(file.rigs), (rig) => rigOf(rig, resolver));

  const { camera, rig, size, animation, pose } = file.start;
  const bare = sceneWithShells(model, {
    ...given,
    size: given.size ?? size,
    // Every part gets an entry of its own, since one part's name may be that of another's material.
    materials: Object.fromEntries(model.meshes.map(({ name }, i) => [name, parts[i].material])),
    outlines: given.outlines ?? outlines.map(({ steps: _, ...outline }) => outline),
    redraws: given.redraws ?? redraws.map(({ steps: _, ...redraw }) => redraw),
  }, shells.map((shell) => shell?.material));

  // In the order of the scene's parts. One that an option gave has none.
  const layers = [
    ...parts,
    ...(given.redraws ?? redraws).flatMap((redraw) =>
      hostsOf(model, redraw.parts).map((host) => redraw.material ? redraw : parts[host])
    ),
    ...given.outlines ? [] : outlines.flatMap((one) => hostsOf(model, one.parts).map(() => one)),
    ...shells.filter((shell) => shell),
  ] as Partial<Layered>[];
  const steps = bare.parts.map(({ material, materialName }, i) => {
    const own = layers[i]?.steps;
    // A redraw lays its own state over these.
    return own ? [...own, { source: `redraw "${materialName}"`, material }] : bare.origins.steps[i];
  });
  const scene = { ...bare, origins: { guesses: guesser?.guesses ?? [], steps } };
  const presets = { materials: named, cameras: { ...guesser?.cameras(), ...file.cameras }, rigs };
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

/** A parent that leaves its family to its children, or takes their maps, is left out, and is checked through them. */
async function namedMaterials(
  { materials, parts, outlines, redraws }: ParsedFile,
  resolver: Resolver,
): Promise<Record<string, Material>> {
  const ofParts = [...Object.values(materials), ...Object.values(parts)];
  const ofCopies = [...outlines, ...redraws].flatMap(({ material }) => material ?? []);
  const ofShells = ofParts.flatMap(({ outline }) => outline || []);
  const parents = new Set([...ofParts, ...ofCopies, ...ofShells].map(({ parent }) => parent));
  const entries = Object.entries(materials);
  const standsAlone = await resolveEach("material", entries, (one) => resolver.standsAlone(one));
  return resolveEach(
    "material",
    entries.filter(([name]) => standsAlone[name] || !parents.has(name)),
    async (entry, name) => (await resolver.material(entry, `material "${name}"`)).material,
  );
}

async function rigOf(entry: RigEntry, resolver: Resolver): Promise<Rig> {
  const cube = entry.environment && await resolver.folder.texture(entry.environment, "srgb");
  return {
    light: { ...LIGHT_DEFAULTS, ...entry.light },
    display: { ...DISPLAY_DEFAULTS, ...entry.display },
    localLights: Object.entries(entry.localLights ?? {})
      .reduce((lights, [name, fields]) => withLocalLight(lights, name, fields), {}),
    environment: cube && checkSlotTexture(FAMILIES.cloth, "environment", cube),
  };
}
