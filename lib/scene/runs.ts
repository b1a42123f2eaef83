// A scene's parts, ready to be drawn, and the runs in which they are drawn.

import { frozen, hashOf } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import type { ShaderFiles } from "../wgsl/modules.ts";
import type { View } from "./camera.ts";
import type { Geometry } from "./geometry.ts";
import type { Material } from "./material.ts";
import {
  type Dependence,
  materialBindings,
  type MaterialShader,
  materialShader,
} from "./material_shader.ts";
import { type PartInputs, partInputsOf } from "./part_inputs.ts";
import { boundsOf, type poseModel } from "./pose.ts";
import { drawUniform, isBlended, type RenderState } from "./render_state.ts";
import type { Scene } from "./scene.ts";

/** Pixels from `x`, `y`, counted from the top left. */
export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A material, ready to be drawn. */
interface PreparedMaterial {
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

/** One part in its pose. */
export interface PlannedPart {
  readonly material: PreparedMaterial;
  readonly own: PartInputs;
  /** A hash of those two. */
  readonly key: string;
  readonly isShown: boolean;
  /** Scenery, or a shell or redraw of it. */
  readonly isWorld: boolean;
  readonly isMirrored: boolean;
  readonly hull: Float64Array;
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

const NOT_RASTERISED = {
  castsShadow: undefined,
  isWorld: undefined,
  cutoff: undefined,
  stampChannels: undefined,
};

/** The G-buffer holds one surface for each pixel. */
function refuseMisfitTargets({ shade, targets, state }: Material): void {
  const hasTargets = targets !== undefined;
  const fits = state.alpha === "stamp" ? hasTargets : !(hasTargets && isBlended(state));
  if (fits) return;
  throw new RangeError(
    `Cannot draw ${shade} with alpha "${state.alpha}": ` +
      (hasTargets
        ? 'it fills the G-buffer, which has one layer. Use "mask".'
        : "it has no targets function to stamp."),
  );
}

const prepared = memoByIdentity((files: ShaderFiles) =>
  memoByIdentity((material: Material): PreparedMaterial => {
    const shader = materialShader(files, material);
    const { state } = material;
    refuseMisfitTargets(material);
    return {
      shader,
      bindings: { ...materialBindings(material), draw: frozen(drawUniform(state)) },
      state,
      stateKey: hashOf({ ...state, ...NOT_RASTERISED }),
      coverage: state.alpha === "opaque"
        ? undefined
        : shader.dependenceOf("raster::passesAlphaTest", material),
      displacement: material.displace === undefined
        ? undefined
        : shader.dependenceOf("displace::displaceVertex", material),
    };
  })
);

const textOf = memoByIdentity((value: object) => JSON.stringify(value));

export function planParts(scene: Scene, posed: ReturnType<typeof poseModel>): PlannedPart[] {
  const materials = scene.parts.map(({ material }) => prepared(scene.shaders)(material));
  const inputs = partInputsOf(scene, materials.map(({ shader }) => shader.reads));
  return materials.map((material, part) => {
    const host = materials[scene.model.meshes[part].copy?.of ?? part];
    return {
      material,
      own: inputs[part],
      key: hashOf(scene.parts[part].material) + Object.values(inputs[part].values).map(textOf),
      isShown: material.state.visible && host.state.visible,
      isWorld: material.state.isWorld || host.state.isWorld,
      isMirrored: posed.mirrored[part],
      hull: posed.hulls[part],
    };
  });
}

/** Whether any of a part's functions reads a resource, by its name in the WGSL. */
export function reads({ material }: PlannedPart, name: string): boolean {
  return material.shader.reads.includes(name);
}

/** Some parts, cut wherever one is unlike the one before it. */
export function stretchesOf(
  parts: readonly number[],
  likeness: (part: number) => string,
): number[][] {
  const stretches: number[][] = [];
  parts.forEach((part, i) => {
    if (i > 0 && likeness(part) === likeness(parts[i - 1])) stretches.at(-1)!.push(part);
    else stretches.push([part]);
  });
  return stretches;
}

export function runsOf(parts: readonly PlannedPart[], geometry: Geometry, view: View): Run[] {
  const likeness = parts.map((one) => `${one.isShown} ${one.isWorld} ${one.isMirrored} ${one.key}`);
  const groups = stretchesOf([...parts.keys()], (part) => likeness[part]).filter(([first]) =>
    parts[first].isShown
  );
  const [width, height] = view.size;
  return groups.map((members) => {
    const { material, own, isMirrored } = parts[members[0]];
    const ranges = members.map((part) => geometry.ranges[part]);
    return {
      ...material,
      bindings: Object.keys(own.values).length > 0
        ? { ...material.bindings, ...own.values }
        : material.bindings,
      parts: members,
      firstTriangle: ranges[0].firstTriangle,
      triangleCount: ranges.reduce((sum, range) => sum + range.triangleCount, 0),
      firstVertex: ranges[0].firstVertex,
      vertexCount: ranges.reduce((sum, range) => sum + range.vertexCount, 0),
      isMirrored,
      // Only the shader knows where it puts a vertex.
      bounds: material.displacement
        ? { x: 0, y: 0, width, height }
        : screenBounds(members.map((part) => parts[part].hull), view),
    };
  });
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
