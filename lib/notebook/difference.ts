import { identifyTexture, type Texture } from "../assets/texture.ts";
import { type Table, tableOf } from "../figures/tables.ts";
import { differingFacts } from "../scene/differences.ts";
import type { Pose } from "../scene/pose.ts";
import type { Scene } from "../scene/scene.ts";
import {
  fileDifferences,
  type ShaderDifference,
  shaderDifferences,
} from "../scene/shader_differences.ts";
import { hashOf } from "../support/hash.ts";
import { valueText } from "./display/values.ts";

/** These are told as WGSL. */
const IN_CODE = /^(shaders$|source$|term |function )/;

/** The same entry on several parts once, with the parts' names. */
function merged<T extends object>(found: [T, string?][]): (T & { parts: string[] })[] {
  return [...Map.groupBy(found, ([entry]) => hashOf(entry)).values()].map((group) => (
    { ...group[0][0], parts: group.flatMap(([, part]) => part ?? []) }
  ));
}

/** What differs from one scene to another of the same parts. */
export class Difference {
  /** Each file, function and term whose WGSL differs. A library file has no `parts`. */
  readonly shaders: readonly (ShaderDifference & { readonly parts: readonly string[] })[];
  /** A row for each other setting, with its value before and after. */
  readonly table: Table;

  constructor(a: Scene, b: Scene) {
    const stray = a.parts.find(({ name }, i) => (b.parts[i]?.name ?? name) !== name);
    if (stray) {
      throw new RangeError(
        `Cannot list what differs: the other side has another part in place of ${stray.name}.`,
      );
    }
    this.shaders = merged([
      ...fileDifferences(a.shaders, b.shaders).map((one): [ShaderDifference] => [one]),
      ...a.parts.slice(0, b.parts.length).flatMap(({ name }, i) => {
        const [before, after] = [a, b].map(({ shaders, parts }) => ({ shaders, ...parts[i] }));
        return shaderDifferences(before, after).map((
          one,
        ): [ShaderDifference, string] => [one, name]);
      }),
    ]);
    const facts = differingFacts(a, b).filter(({ name }) => !IN_CODE.test(name));
    const rows = merged(facts.flatMap(({ name, part, before, after }) => {
      const [old, now] = name === "pose"
        ? [spelledOut(a, before as Pose), spelledOut(b, after as Pose)]
        : [before, after];
      return fieldsDiffering(name, old, now).map((row): [typeof row, string?] => [row, part]);
    }));
    this.table = tableOf(rows.map(({ setting, parts, before, after }) => (
      {
        setting,
        before: settingText(before),
        after: settingText(after),
        parts: parts.length === a.parts.length ? "all" : parts.join(", ") || null,
      }
    )));
  }
}

function settingText(value: unknown): string {
  return Object.hasOwn(Object(value), "levels")
    ? identifyTexture(value as Texture)
    : valueText(value);
}

/** A pose with every node's transform, and not only those that were set. */
function spelledOut({ model }: Scene, pose: Pose): object {
  const nodes = model.nodes.map((
    { name, translation, rotation, scale },
  ) => [name, { translation, rotation, scale, ...pose.nodes[name] }]);
  return { node: Object.fromEntries(nodes), morphs: pose.morphs };
}

/** A camera or a pose field by field. A vector, a texture or a model is one value. */
function fieldsDiffering(
  setting: string,
  before: unknown,
  after: unknown,
): { setting: string; before: unknown; after: unknown }[] {
  if (hashOf(before) === hashOf(after)) return [];
  const sides = [before ?? {}, after ?? {}] as Record<string, unknown>[];
  const isWhole = (value: object): boolean =>
    typeof value !== "object" || Array.isArray(value) || "levels" in value || "meshes" in value;
  if (sides.some(isWhole)) return [{ setting, before, after }];
  return Object.keys({ ...sides[0], ...sides[1] }).flatMap((name) =>
    fieldsDiffering(`${setting} ${name}`, sides[0][name], sides[1][name])
  );
}
