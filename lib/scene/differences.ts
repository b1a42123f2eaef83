import { hashOf } from "../support/hash.ts";
import type { Material } from "./material.ts";
import type { Scene } from "./scene.ts";

/** The things that differ between two scenes of one mesh. One thing on several parts counts once. */
export function differencesBetween(a: Scene, b: Scene): string[] {
  const sides = [
    [sceneFacts(a), sceneFacts(b)],
    ...a.parts.map((
      { material },
      i,
    ) => [materialFacts(material), materialFacts(b.parts[i].material)]),
  ];
  return [
    ...new Set(
      sides.flatMap(([first, second]) =>
        Object.keys({ ...first, ...second }).filter((name) => {
          // A parameter that only one side has came with a term's edit, and is part of that.
          if (name.startsWith("parameter ") && !(name in first && name in second)) {
            return false;
          }
          return hashOf(first[name]) !== hashOf(second[name]);
        })
      ),
    ),
  ];
}

function prefixed(prefix: string, fields: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [`${prefix} ${name}`, value]),
  );
}

function sceneFacts(
  { model, shaders, pose, camera, light, size, target }: Scene,
): Record<string, unknown> {
  return { model, shaders, pose, camera, size, target, ...prefixed("light", light) };
}

function materialFacts(
  { shade, coverage, slots, parameters, state, edits }: Material,
): Record<string, unknown> {
  return Object.assign(
    { shade, coverage, ...prefixed("parameter", parameters), ...prefixed("state", state) },
    Object.groupBy(edits, ({ kind, target }) => `${kind} ${target}`),
    ...Object.entries(slots).map((
      [slot, { texture: { format, levels, view, axes }, sampler, uvSet, transform }],
    ) =>
      prefixed(`slot ${slot}`, {
        texture: [format, levels],
        view,
        axes,
        mapping: [uvSet, transform],
        ...sampler,
      })
    ),
  );
}
