// What each stage of a frame depends on, as a hash. A stage is redone only when its key is new.

import { digest, hashOf } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import type { View } from "./camera.ts";
import { isTargetMap } from "./drawn_textures.ts";
import type { Dependence, MaterialShader } from "./material_shader.ts";
import type { PlannedPart } from "./runs.ts";
import { poseOf, type Scene } from "./scene.ts";
import { castsDisplaced, type FittedShadow } from "./shadow_plan.ts";

/** Equal keys mean equal results. */
export interface FrameKeys {
  readonly vertices: string;
  readonly displaced: string;
  readonly visibility: string;
  /** Given the visibility, as is the next. Empty if no visible part reads the G-buffer. */
  readonly targets: string;
  /** For each part. */
  readonly shading: readonly string[];
}

/** The keys of a frame, and of each of its shadows. `lights` are uniforms, by their names in the WGSL. */
export function keysOf(
  scene: Scene,
  parts: readonly PlannedPart[],
  view: View,
  lights: Readonly<Record<string, object>>,
  shadows: readonly FittedShadow[],
): { keys: FrameKeys; shadowKeys: string[] } {
  const shared = new Map(Object.entries(lights).map(([name, value]) => [name, hashOf(value)]));
  const inputsOf = ({ own }: PlannedPart, dependence?: Dependence): unknown[] | undefined =>
    dependence &&
    [dependence.key, dependence.reads.map((name) => shared.get(name) ?? own.values[name])];
  const ofShown = (keyFor: (part: PlannedPart, index: number) => unknown): unknown[] =>
    parts.map((part, index) => part.isShown && keyFor(part, index));

  const poses = parts.map((_, part) => hashOf(poseOf(scene, part)));
  const vertices = hashOf([scene.shaders, scene.model, poses.join()]);
  const displaced = parts.some(({ isShown, material }) => isShown && material.displacement)
    ? keyOf(vertices, view, ofShown((part) => inputsOf(part, part.material.displacement)))
    : vertices;
  const surfaces = ofShown((part) => {
    const { state, stateKey, coverage } = part.material;
    const isAlphaTested = state.alpha === "mask" || (coverage && state.depthPrepass);
    return [stateKey, isAlphaTested && [state.cutoff, inputsOf(part, coverage)]];
  });
  const shadowKeys = shadows.map(({ view, casters }) =>
    keyOf(
      castsDisplaced(casters) ? displaced : vertices,
      view,
      casters.flatMap(({ parts: members, coverage, state }) =>
        members.map((i) => [i, coverage && state.cutoff, inputsOf(parts[i], coverage)])
      ),
    )
  );
  shadows.forEach(({ source }, i) => shared.set(`${source}Map`, shadowKeys[i]));

  const sharedBy = memoByIdentity(({ reads }: MaterialShader) =>
    reads.map((name) => shared.get(name) ?? "").join("")
  );
  const lit = parts.map(({ key, material }) => key + sharedBy(material.shader));
  const targets = parts.some(({ isShown, material }) => isShown && readsTargets(material.shader))
    ? keyOf(ofShown(({ material }, i) => material.shader.roles.includes("targets") && lit[i]))
    : "";
  return {
    keys: {
      vertices,
      displaced,
      visibility: keyOf(displaced, view, surfaces),
      targets,
      shading: lit.map((key, i) =>
        targets && readsTargets(parts[i].material.shader) ? key + targets : key
      ),
    },
    shadowKeys,
  };
}

function keyOf(...inputs: unknown[]): string {
  return digest(JSON.stringify(inputs));
}

const readsTargets = memoByIdentity(({ reads }: MaterialShader) => reads.some(isTargetMap));
