import { hashOf } from "../support/hash.ts";
import type { Material } from "./material.ts";
import { poseOf, type Scene } from "./scene.ts";

/** The things that differ between two scenes of one mesh. One thing on several parts counts once. */
export function differencesBetween(a: Scene, b: Scene): string[] {
  const sides = [
    [sceneFacts(a), sceneFacts(b)],
    // Shells that only one side has are a difference in the model.
    ...a.parts.slice(0, b.parts.length).map((_, i) => [partFacts(a, i), partFacts(b, i)]),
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
  { model, shaders, camera, light, localLights, size, target }: Scene,
): Record<string, unknown> {
  return {
    model,
    shaders,
    camera,
    size,
    target,
    ...prefixed("light", light),
    ...prefixed("local light", localLights),
  };
}

function partFacts(scene: Scene, part: number): Record<string, unknown> {
  return { pose: poseOf(scene, part), ...materialFacts(scene.parts[part].material) };
}

function materialFacts(
  { shade, source, coverage, displace, targets, bone, slots, parameters, state, edits }: Material,
): Record<string, unknown> {
  return Object.assign(
    {
      shade: [shade, source?.text, source?.imports],
      coverage,
      displace,
      targets,
      bone,
      ...prefixed("parameter", parameters),
      ...prefixed("state", state),
    },
    Object.groupBy(edits, ({ kind, target }) => `${kind} ${target}`),
    ...Object.entries(slots).map((
      [slot, { texture: { format, levels, view, axes }, sampler, isModelPacked: _, ...mapping }],
    ) =>
      prefixed(`slot ${slot}`, {
        texture: [format, levels],
        view,
        axes,
        ...mapping,
        ...sampler,
      })
    ),
  );
}
