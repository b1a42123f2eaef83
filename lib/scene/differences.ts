import { hashOf } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import type { Material } from "./material.ts";
import { poseOf, type Scene } from "./scene.ts";

type Facts = Record<string, unknown>;

/** One thing that differs, with the part that it differs on unless all share it. */
export interface DifferingFact {
  readonly name: string;
  readonly part?: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** The things that differ in two scenes' light, on one mesh. One thing on several parts counts once. */
export function differencesBetween(a: Scene, b: Scene): string[] {
  const facts = differingFacts(a, b);
  // Another shader brings its own slots, parameters and state.
  const replaced = new Set(facts.filter(({ name }) => name === "shade").map(({ part }) => part));
  const apart = facts.filter(({ name, part }) =>
    !replaced.has(part) || ["shade", "pose"].includes(name)
  );
  const counted = apart.filter(({ name, before, after }) =>
    // A parameter that only one side has came with a term's edit, and is part of that.
    name.startsWith("parameter ") ? before !== undefined && after !== undefined : name !== "display"
  );
  return [...new Set(counted.map(({ name }) => name === "source" ? "shade" : name))];
}

/** Everything that differs between two scenes of one mesh, part by part. */
export function differingFacts(a: Scene, b: Scene): DifferingFact[] {
  const between = (first: Facts, second: Facts, part?: string): DifferingFact[] =>
    Object.keys({ ...first, ...second })
      .map((name) => ({ name, part, before: first[name], after: second[name] }))
      .filter(({ before, after }) => before !== after && hashOf(before) !== hashOf(after));
  return [
    ...between(sceneFacts(a), sceneFacts(b)),
    // Shells that only one side has are a difference in the model.
    ...a.parts.slice(0, b.parts.length)
      .flatMap(({ name }, i) => between(partFacts(a, i), partFacts(b, i), name)),
  ];
}

function prefixed(prefix: string, fields: object): Facts {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [`${prefix} ${name}`, value]),
  );
}

function sceneFacts(
  { model, shaders, camera, light, localLights, size, target, display }: Scene,
): Facts {
  return {
    model,
    shaders,
    camera,
    size,
    target,
    display,
    ...prefixed("light", light),
    ...prefixed("local light", localLights),
  };
}

const factsOf = memoByIdentity(materialFacts);

function partFacts(scene: Scene, part: number): Facts {
  return { pose: poseOf(scene, part), ...factsOf(scene.parts[part].material) };
}

function materialFacts(
  { shade, source, coverage, displace, targets, bone, slots, parameters, state, edits }: Material,
): Facts {
  return Object.assign(
    {
      shade,
      source: source && [source.text, source.imports],
      coverage,
      displace,
      targets,
      bone,
      ...prefixed("parameter", parameters),
      ...prefixed("state", state),
    },
    Object.groupBy(edits, ({ kind, target }) => `${kind} ${target}`),
    ...Object.entries(slots).map((
      [slot, { texture, sampler, isModelPacked: _, ...mapping }],
    ) =>
      prefixed(`slot ${slot}`, {
        texture: { ...texture, view: "linear", axes: undefined, note: undefined },
        view: texture.view,
        axes: texture.axes,
        ...mapping,
        ...sampler,
      })
    ),
  );
}
