import { digest, frozen, hashOf } from "../support/hash.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { modulesOf, type ShaderFiles } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import { cameraView, type View } from "./camera.ts";
import { stencilSpansOf } from "./draw_order.ts";
import { type Geometry, geometryOf } from "./geometry.ts";
import { fitLight } from "./light.ts";
import { localLightsUniform } from "./local_lights.ts";
import type { Material } from "./material.ts";
import {
  type Dependence,
  materialBindings,
  type MaterialShader,
  materialShader,
} from "./material_shader.ts";
import { boundsOf, objectFrame, poseModel } from "./pose.ts";
import { nodeNamed } from "./posing.ts";
import { drawUniform, type RenderState } from "./render_state.ts";
import { poseOf, type Scene } from "./scene.ts";

/** Pixels from `x`, `y`, counted from the top left. */
export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A material, ready to be drawn. */
export interface PreparedMaterial {
  readonly shader: MaterialShader;
  readonly bindings: Readonly<Record<string, unknown>>;
  readonly state: RenderState;
  /** What its coverage depends on. Undefined if nothing tests it. */
  readonly coverage?: Dependence;
  /** Undefined if it moves no vertex. */
  readonly displacement?: Dependence;
  /** A hash of the state that decides which of its fragments are seen, but for the cutoff. */
  readonly stateKey: string;
}

/** Consecutive visible parts that share a material, and so are drawn together. */
export interface Run extends PreparedMaterial {
  readonly parts: readonly number[];
  readonly firstTriangle: number;
  readonly triangleCount: number;
  readonly firstVertex: number;
  readonly vertexCount: number;
  readonly isMirrored: boolean;
  /** It covers no pixel outside this. */
  readonly bounds: Rectangle;
}

/** A scene worked out into what the GPU and the twin both draw from. */
export interface FramePlan {
  readonly scene: Scene;
  readonly geometry: Geometry;
  readonly runs: readonly Run[];
  readonly view: View;
  readonly lightView: View;
  /** The buffers and uniforms that need no pass to make them, by their names in the WGSL. */
  readonly bindings: Readonly<Record<string, unknown>>;
  /** Hashes of what each stage depends on. Equal keys mean equal results. */
  readonly keys: {
    readonly vertices: string;
    readonly displaced: string;
    readonly shadow: string;
    readonly visibility: string;
    /** For each part, given the visibility. */
    readonly shading: readonly string[];
  };
}

const prepared = memoByIdentity((files: ShaderFiles) =>
  memoByIdentity((material: Material): PreparedMaterial => {
    const shader = materialShader(files, material);
    const { state } = material;
    return {
      shader,
      bindings: { ...materialBindings(material), draw: frozen(drawUniform(state)) },
      state,
      stateKey: hashOf({ ...state, castsShadow: undefined, cutoff: undefined }),
      coverage: state.alpha === "opaque"
        ? undefined
        : shader.dependenceOf("raster::passesAlphaTest", material),
      displacement: material.displace === undefined
        ? undefined
        : shader.dependenceOf("displace::displaceVertex", material),
    };
  })
);

const sharedPasses = new RecentResults<Program>(64);

/** A pass that calls no material. `entries` are named from `package` down. */
export function sharedPass({ shaders }: Scene, ...entries: string[]): Program {
  return sharedPasses.get(
    hashOf(shaders) + entries.join(),
    () => new Program(modulesOf(shaders), entries.map((entry) => `package::${entry}`)),
  );
}

export const planFrame: (scene: Scene) => FramePlan = memoByIdentity((scene) => {
  const { model, parts, size: [width, height] } = scene;
  const geometry = geometryOf(model);
  const poses = parts.map((_, part) => poseOf(scene, part));
  const posed = poseModel(model, (part) => poses[part]);
  const view = cameraView(scene.camera, scene.size, scene.supersample ?? 1);
  // Hidden parts count too, so that hiding one does not move the others' shadow texels.
  const light = fitLight(scene.light, posed.hulls);
  const materials = parts.map(({ material }) => prepared(scene.shaders)(material));
  const materialKeys = parts.map(({ material }) => hashOf(material));
  const objects = parts.map(({ material: { bone } }, part) => {
    if (!materials[part].shader.readsObject) return undefined;
    const node = bone === undefined ? geometry.ranges[part].mainNode : nodeNamed(model, bone);
    return objectFrame(model, poses[part], node);
  });
  const isShown = model.meshes.map(({ shellOf }, part) =>
    materials[part].state.visible && materials[shellOf ?? part].state.visible
  );

  const likeness = parts.map((_, part) =>
    `${isShown[part]} ${materialKeys[part]} ${posed.mirrored[part]} ${
      objects[part] && JSON.stringify(objects[part])
    }`
  );
  const groups: number[][] = [];
  likeness.forEach((like, part) => {
    if (isShown[part]) {
      like === likeness[part - 1] ? groups.at(-1)!.push(part) : groups.push([part]);
    }
  });
  const runs = groups.map((members): Run => {
    const [material, object] = [materials[members[0]], objects[members[0]]];
    const ranges = members.map((part) => geometry.ranges[part]);
    return {
      ...material,
      bindings: object ? { ...material.bindings, object } : material.bindings,
      parts: members,
      firstTriangle: ranges[0].firstTriangle,
      triangleCount: ranges.reduce((sum, range) => sum + range.triangleCount, 0),
      firstVertex: ranges[0].firstVertex,
      vertexCount: ranges.reduce((sum, range) => sum + range.vertexCount, 0),
      isMirrored: posed.mirrored[members[0]],
      // Only the shader knows where it puts a vertex.
      bounds: material.displacement
        ? { x: 0, y: 0, width, height }
        : screenBounds(members.map((part) => posed.hulls[part]), view),
    };
  });

  const lights = { light: light.uniform, localLights: localLightsUniform(scene.localLights) };
  const keyOf = (...inputs: unknown[]): string => digest(JSON.stringify(inputs));
  const inputsOf = (dependence?: Dependence): unknown[] | undefined =>
    dependence && [
      dependence.key,
      dependence.reads.includes("light") && lights.light,
      dependence.reads.includes("localLights") && hashOf(lights.localLights),
    ];
  const ofShown = (keyFor: (material: PreparedMaterial) => unknown): unknown[] =>
    materials.map((material, part) => isShown[part] && keyFor(material));

  const vertices = hashOf([scene.shaders, model, poses.map(hashOf).join()]);
  const displaced = runs.some(({ displacement }) => displacement)
    ? keyOf(vertices, view, ofShown(({ displacement }) => inputsOf(displacement)))
    : vertices;
  const shadow = keyOf(
    castsDisplaced(runs) ? displaced : vertices,
    light.view,
    ofShown(({ state, coverage }) =>
      state.castsShadow && [coverage && state.cutoff, inputsOf(coverage)]
    ),
  );
  const surfaces = ofShown(({ state, stateKey, coverage }) => {
    const isAlphaTested = state.alpha === "mask" || (coverage && state.depthPrepass);
    return [stateKey, isAlphaTested && [state.cutoff, inputsOf(coverage)]];
  });
  const lighting = keyOf(shadow, scene.light, hashOf(lights.localLights));
  return {
    scene,
    geometry,
    runs,
    view,
    lightView: light.view,
    bindings: {
      ...geometry.bindings,
      ...posed.bindings,
      ...lights,
      view,
      stencilSpans: stencilSpansOf(runs),
    },
    keys: {
      vertices,
      displaced,
      shadow,
      visibility: keyOf(displaced, view, surfaces),
      shading: materialKeys.map((key) => key + lighting),
    },
  };
});

/** Whether the shadow map needs the displaced vertices, and so may depend on the camera. */
export function castsDisplaced(runs: readonly Run[]): boolean {
  return runs.some(({ displacement, state }) => displacement && state.castsShadow);
}

function screenBounds(
  hulls: readonly Float64Array[],
  { worldToClip, size: [width, height] }: View,
): Rectangle {
  const { min, max } = boundsOf(hulls, worldToClip) ?? { min: [-1, -1], max: [1, 1] };
  // A pixel's margin covers the rasteriser's snapping and the GPU's rounding.
  const span = (low: number, high: number, size: number): number[] =>
    [Math.floor((low + 1) / 2 * size) - 1, Math.ceil((high + 1) / 2 * size) + 1].map((edge) =>
      Math.min(Math.max(edge, 0), size)
    );
  const [[left, right], [top, bottom]] = [
    span(min[0], max[0], width),
    span(-max[1], -min[1], height),
  ];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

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
