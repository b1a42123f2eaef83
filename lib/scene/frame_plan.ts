import type { Model } from "../assets/model.ts";
import { type Sampler, SAMPLER_DEFAULTS } from "../assets/sampler.ts";
import { frozen, hashOf } from "../support/hash.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { modulesOf } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import { cameraView, type View } from "./camera.ts";
import { stencilSpansOf } from "./draw_order.ts";
import type { ShadowSource } from "./drawn_textures.ts";
import { type FrameKeys, keysOf } from "./frame_keys.ts";
import { type Geometry, geometryOf } from "./geometry.ts";
import { lightUniforms } from "./light.ts";
import { localLightsUniform } from "./local_lights.ts";
import { type Posed, poseModel } from "./pose.ts";
import { planParts, type Run, runsOf } from "./runs.ts";
import { poseOf, type Scene } from "./scene.ts";
import { fitShadows, type ShadowPlan } from "./shadow_plan.ts";

export type { Rectangle, Run } from "./runs.ts";

/** A scene worked out into what the GPU and the twin both draw from. */
export interface FramePlan {
  readonly scene: Scene;
  readonly geometry: Geometry;
  readonly runs: readonly Run[];
  readonly view: View;
  /** Those that a visible part reads. */
  readonly shadows: Partial<Readonly<Record<ShadowSource, ShadowPlan>>>;
  /** Whether a visible part reads the G-buffer. */
  readonly hasTargets: boolean;
  /** Where a part lacks what its material needs, and what is drawn instead. */
  readonly notes: readonly string[];
  /** The buffers and uniforms that need no pass to make them, by their names in the WGSL. */
  readonly bindings: Readonly<Record<string, unknown>>;
  readonly keys: FrameKeys;
}

const SHADOW_CLAMP: Sampler = frozen({
  ...SAMPLER_DEFAULTS,
  wrapU: "clamp-to-edge",
  wrapV: "clamp-to-edge",
});

const sharedPasses = new RecentResults<Program>(64);

/** A pass that calls no material. `entries` are named from `package` down. */
export function sharedPass({ shaders }: Pick<Scene, "shaders">, ...entries: string[]): Program {
  return sharedPasses.get(
    hashOf(shaders) + entries.join(),
    () => new Program(modulesOf(shaders), entries.map((entry) => `package::${entry}`)),
  );
}

const recentPoses = memoByIdentity((_: Model) => new RecentResults<Posed>(4));

function posedModel(scene: Scene): Posed {
  const apart = scene.parts.map(({ pose }) => pose && hashOf(pose));
  return recentPoses(scene.model).get(
    hashOf(scene.pose) + apart,
    () => poseModel(scene.model, (part) => poseOf(scene, part)),
  );
}

export const planFrame: (scene: Scene) => FramePlan = memoByIdentity((scene) => {
  const geometry = geometryOf(scene.model);
  const posed = posedModel(scene);
  const view = cameraView(scene.camera, scene.size, scene.supersample ?? 1);
  const parts = planParts(scene, posed);
  const runs = runsOf(parts, geometry, view);
  const shadows = fitShadows(scene.light, parts, runs);
  const lights = {
    ...lightUniforms(scene.light),
    ...Object.fromEntries(shadows.map(({ source, uniform }) => [`${source}Fit`, uniform])),
    localLights: localLightsUniform(scene.localLights),
  };
  const { keys, shadowKeys } = keysOf(scene, parts, view, lights, shadows);
  const unread = runs.filter(({ shader }) =>
    keys.targets === "" && shader.roles.includes("targets")
  )
    .map(({ parts: [part] }) =>
      `The part ${scene.parts[part].name} writes to the G-buffer, which no part reads.`
    );
  return {
    scene,
    geometry,
    runs,
    view,
    shadows: Object.fromEntries(
      shadows.map((
        { source, view, casters },
        i,
      ) => [source, { view, casters, key: shadowKeys[i] }]),
    ),
    hasTargets: keys.targets !== "",
    notes: [...parts.flatMap(({ isShown, own }) => isShown ? own.notes : []), ...unread],
    bindings: {
      ...geometry.bindings,
      ...posed.bindings,
      ...lights,
      view,
      shadowClamp: SHADOW_CLAMP,
      stencilSpans: stencilSpansOf(runs),
    },
    keys,
  };
});

/** The index of the part that holds a triangle. */
export function partOfTriangle({ ranges }: Geometry, triangle: number): number {
  let [low, high] = [0, ranges.length - 1];
  while (low < high) {
    const middle = low + high + 1 >> 1;
    if (ranges[middle].firstTriangle <= triangle) low = middle;
    else high = middle - 1;
  }
  return low;
}
