import { hashOf } from "../support/hash.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { modulesOf, type ShaderFiles } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import { cameraView, type View } from "./camera.ts";
import { type Geometry, geometryOf } from "./geometry.ts";
import { fitLight } from "./light.ts";
import type { Material, RenderState } from "./material.ts";
import { materialBindings, type MaterialShader, materialShader } from "./material_shader.ts";
import { boundsOf, poseModel } from "./pose.ts";
import type { Scene } from "./scene.ts";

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
  readonly coverage?: { readonly key: string; readonly readsLight: boolean };
}

/** Consecutive visible parts that share a material, and so are drawn together. */
export interface Run extends PreparedMaterial {
  readonly parts: readonly number[];
  readonly firstTriangle: number;
  readonly triangleCount: number;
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
    const coverage = state.alpha === "opaque" ? undefined : shader.coverageInputs(material);
    return { shader, bindings: materialBindings(material), state, coverage };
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
  const geometry = geometryOf(scene.model);
  const posed = poseModel(scene.model, scene.pose);
  const view = cameraView(scene.camera, scene.size, scene.supersample ?? 1);
  // Hidden parts count too, so that hiding one does not move the others' shadow texels.
  const light = fitLight(scene.light, posed.hulls);
  const materials = scene.parts.map(({ material }) => prepared(scene.shaders)(material));
  const materialKeys = scene.parts.map(({ material }) => hashOf(material));

  const groups: number[][] = [];
  materials.forEach(({ state }, part) => {
    const continues = materialKeys[part - 1] === materialKeys[part] &&
      posed.mirrored[part - 1] === posed.mirrored[part];
    if (state.visible) continues ? groups.at(-1)!.push(part) : groups.push([part]);
  });
  const runs = groups.map((parts): Run => ({
    ...materials[parts[0]],
    parts,
    firstTriangle: geometry.ranges[parts[0]].firstTriangle,
    triangleCount: parts.reduce((sum, part) => sum + geometry.ranges[part].triangleCount, 0),
    isMirrored: posed.mirrored[parts[0]],
    bounds: screenBounds(parts.map((part) => posed.hulls[part]), view),
  }));

  const keyOf = (...inputs: unknown[]): string => hashOf(JSON.stringify(inputs));
  const vertices = hashOf([scene.shaders, scene.model, scene.pose]);
  const coverages = materials.map(({ coverage }) =>
    coverage && [coverage.key, coverage.readsLight && light.uniform]
  );
  const casters = materials.map(({ state }, part) =>
    state.visible && state.castsShadow && [coverages[part]]
  );
  const shadow = keyOf(vertices, light.view, casters);
  const surfaces = materials.map(({ state }, part) =>
    state.visible && [state.alpha, state.doubleSided, state.alpha === "mask" && coverages[part]]
  );
  const lighting = keyOf(shadow, scene.light);
  return {
    scene,
    geometry,
    runs,
    view,
    lightView: light.view,
    bindings: { ...geometry.bindings, ...posed.bindings, view, light: light.uniform },
    keys: {
      vertices,
      shadow,
      visibility: keyOf(vertices, view, surfaces),
      shading: materialKeys.map((key) => key + lighting),
    },
  };
});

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
