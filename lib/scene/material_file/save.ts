// A scene's materials as a material file.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { checked } from "../../support/checked.ts";
import { sha256 } from "../../support/hash.ts";
import { DISPLAY_DEFAULTS } from "../display.ts";
import { LIGHT_DEFAULTS } from "../light.ts";
import { ALL_OUTLINES, hostsOf } from "../parts.ts";
import { morphWeightsIn, SAVED_POSE } from "../pose.ts";
import { checkScene, defaultCamera, type Rig, type Scene } from "../scene.ts";
import { changedFields, EntryWriter } from "./entries.ts";
import { within } from "./resolve.ts";
import type { MaterialEntry, MaterialFile, RigEntry } from "./schema.ts";

const SAVE_SCHEMA = z.strictObject({
  /** True replaces files that are there already, and differ. */
  overwrite: z.boolean().default(false),
});

/** Whether `lab.saveMaterials` may replace files. */
export type SaveOptions = z.input<typeof SAVE_SCHEMA>;

/** The name of the camera and the rig that the scene has, where they are not the defaults. */
const SAVED = "saved";

/** Writes the file, and beside it what it names. Gives their paths. After a refusal nothing is written. */
export async function saveMaterials(
  scene: Scene,
  path: string,
  options: SaveOptions = {},
): Promise<string[]> {
  checkScene(scene, "save materials");
  return await within(`Cannot save ${path}`, async () => {
    const { overwrite } = checked(SAVE_SCHEMA, options, "use these options");
    if (!/\.jsonc?$/i.test(path)) throw new RangeError("name it like doll.materials.json.");
    const writer = new EntryWriter(
      scene.model,
      basename(path).replace(/(\.materials)?\.jsonc?$/i, ""),
    );
    const text = jsonText(fileOf(scene, writer));
    const files = await Array.fromAsync(
      writer.files,
      async (
        [name, bytes],
      ): Promise<[string, Uint8Array]> => [join(dirname(path), name), await bytes()],
    );
    // Last, so that it never names a file that is not there.
    files.push([path, new TextEncoder().encode(text)]);
    const taken = files.filter(([to, bytes]) =>
      existsSync(to) && sha256(Deno.readFileSync(to)) !== sha256(bytes)
    );
    if (taken.length > 0 && !overwrite) {
      throw new Error(
        `it would replace ${
          taken.map(([to]) => to).join(", ")
        }. Give another path, or { overwrite: true }.`,
      );
    }
    for (const [to, bytes] of files) {
      await Deno.mkdir(dirname(to), { recursive: true });
      await Deno.writeFile(to, bytes);
    }
    return files.map(([to]) => to);
  });
}

/** Indented, with each list of numbers on one line. Strings hold no line breaks, so none is touched. */
function jsonText(file: MaterialFile): string {
  return JSON.stringify(file, null, 2)
    .replaceAll(
      /\[\n[-+.e\d,\s]+\]/g,
      (list) => `[${list.slice(1, -1).trim().split(/\s+/).join(" ")}]`,
    ) + "\n";
}

function mapValues<A, B>(
  record: Readonly<Record<string, A>>,
  map: (value: A) => B,
): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));
}

function fileOf(scene: Scene, writer: EntryWriter): MaterialFile {
  const { presets, light, localLights, display, size } = scene;
  const rigEntry = ({ light, localLights, display, environment }: Rig): RigEntry => ({
    light: changedFields(light, LIGHT_DEFAULTS),
    localLights: changedFields(localLights) as RigEntry["localLights"],
    display: changedFields(display, DISPLAY_DEFAULTS),
    environment: environment && writer.texture(environment, "environment"),
  });
  // The parts' own slots hold the environment.
  const rig = changedFields(rigEntry({ light, localLights, display }));
  const camera = changedFields(scene.camera, defaultCamera(scene.model, size)) && scene.camera;
  const file = {
    materials: mapValues(presets.materials, (material) => writer.entry(material)),
    ...partEntries(scene, writer),
    cameras: { ...presets.cameras, ...camera && { [SAVED]: camera } },
    rigs: { ...mapValues(presets.rigs, rigEntry), ...rig && { [SAVED]: rig } },
    start: { camera: camera && SAVED, rig: rig && SAVED, size, pose: poseEntry(scene) },
  };
  const said = Object.entries(file).filter(([, section]) => Object.keys(section).length > 0);
  return { version: 1, guess: false, ...Object.fromEntries(said) };
}

function poseEntry({ model, parts, pose }: Scene): object | undefined {
  const apart = parts.find((part) => part.pose);
  if (apart) throw new RangeError(`a material file cannot pose ${apart.name} apart from the rest.`);
  const weights = model.meshes.flatMap(({ morphs }, mesh) =>
    morphs.map((morph, i) => ({ ...morph, now: morphWeightsIn(model, pose, mesh)[i] }))
  );
  const moved = new Map(
    weights.filter(({ weight, now }) => now !== weight).map(({ name, now }) => [name, now]),
  );
  const split = weights.find(({ name, now }) => (moved.get(name) ?? now) !== now);
  if (split) throw new RangeError(`a material file cannot give ${split.name} two weights.`);
  return changedFields({ nodes: pose.nodes, morphs: Object.fromEntries(moved) }, SAVED_POSE);
}

function partEntries(
  { model, parts }: Scene,
  writer: EntryWriter,
): Required<Pick<MaterialFile, "parts" | "outlines" | "redraws">> {
  const entries = new Map<string, MaterialEntry>();
  const [outlines, redraws]: [
    NonNullable<MaterialFile["outlines"]>,
    NonNullable<MaterialFile["redraws"]>,
  ] = [[], []];
  const originals = { ...model, meshes: model.meshes.filter(({ copy }) => !copy) };
  parts.forEach(({ name, material, ownState }, part) => {
    const { copy, uv1 } = model.meshes[part];
    if (!copy) return entries.set(name, writer.entry(material, part, true));
    const host = model.meshes[copy.of];
    const entry = entries.get(host.name)!;
    const normals = uv1 === host.uv1 ? "uv1" : "computed";
    if (copy.kind === ALL_OUTLINES && normals === "computed" && !entry.outline) {
      return entry.outline = writer.entry(material, part);
    }
    if (hostsOf(originals, host.name).length > 1) {
      throw new RangeError(
        `${name} cannot be written, since "${host.name}" also names other parts.`,
      );
    }
    if (copy.kind === ALL_OUTLINES) {
      return outlines.push({ parts: host.name, normals, material: writer.entry(material) });
    }
    const hosts = parts[copy.of].material;
    const isAlike = copy.isAlike && !changedFields({ ...material, state: hosts.state }, hosts);
    redraws.push({
      parts: host.name,
      name: copy.kind,
      ...isAlike
        ? { state: { ...ownState, ...changedFields(material.state, hosts.state) } }
        : { material: writer.entry(material) },
    });
  });
  return { parts: Object.fromEntries(entries), outlines, redraws };
}
