import { digest, frozen, hashOf } from "../support/hash.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { modulesOf, type ShaderFiles } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import { cameraView, type View } from "./camera.ts";
import { stencilSpansOf } from "./draw_order.ts";
import { type Geometry, geometryOf } from "./geometry.ts";
import { lightUniforms } from "./light.ts";
import { SHADOW_SOURCES, type ShadowSource, TARGET_NAMES } from "./drawn_textures.ts";
import { partInputsOf } from "./part_inputs.ts";
import { fitShadow } from "./shadow_fit.ts";
import { localLightsUniform } from "./local_lights.ts";
import type { Material } from "./material.ts";
import {
  type Dependence,
  materialBindings,
  type MaterialShader,
  materialShader,
} from "./material_shader.ts";
import { boundsOf, poseModel } from "./pose.ts";

import { drawUniform, isBlended, type RenderState } from "./render_state.ts";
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

/** One shadow map. */
export interface ShadowPlan {
  readonly view: View;
  readonly casters: readonly Run[];
  /** A hash of what it depends on. */
  readonly key: string;
}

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
  /** Hashes of what each stage depends on. Equal keys mean equal results. */
  readonly keys: {
    readonly vertices: string;
    readonly displaced: string;

    readonly visibility: string;
    /** Given the visibility, as is the next. */
    readonly targets: string;
    /** For each part. */
    readonly shading: readonly string[];
  };
}

const NOT_RASTERISED = {
  castsShadow: undefined,
  isWorld: undefined,
  cutoff: undefined,
  stampChannels: undefined,
};

/** The G-buffer holds one surface for each pixel. */
function refuseMisfitTargets({ shade, targets, state }: Material): void {
  if (
    state.alpha === "stamp" ? targets !== undefined : targets === undefined || !isBlended(state)
  ) return;
  throw new RangeError(
    `Cannot draw ${shade} with alpha "${state.alpha}": ` +
      (targets === undefined
        ? "it has no targets function to stamp."
        : 'it fills the G-buffer, which has one layer. Use "mask".'),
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
  const materials = parts.map(({ material }) => prepared(scene.shaders)(material));
  const own = partInputsOf(scene, materials.map(({ shader }) => shader.reads));
  const partKeys = parts.map(({ material }, part) =>
    hashOf(material) + JSON.stringify(own[part].values)
  );
  const isShown = model.meshes.map(({ copy }, part) =>
    materials[part].state.visible && materials[copy?.of ?? part].state.visible
  );

  const likeness = parts.map((_, part) =>
    `${isShown[part]} ${partKeys[part]} ${posed.mirrored[part]}`
  );
  const groups: number[][] = [];
  likeness.forEach((like, part) => {
    if (isShown[part]) {
      like === likeness[part - 1] ? groups.at(-1)!.push(part) : groups.push([part]);
    }
  });
  const runs = groups.map((members): Run => {
    const material = materials[members[0]];
    const ranges = members.map((part) => geometry.ranges[part]);
    return {
      ...material,
      bindings: { ...material.bindings, ...own[members[0]].values },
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

  const sources = SHADOW_SOURCES.filter((source) =>
    runs.some(({ shader }) => shader.reads.includes(`${source}Map`))
  );
  const fits = sources.map((source) => fitSource(scene, source, materials, posed.hulls));
  const lights: Record<string, object> = {
    ...lightUniforms(scene.light),
    ...Object.fromEntries(sources.map((source, i) => [`${source}Fit`, fits[i].uniform])),
    localLights: localLightsUniform(scene.localLights),
  };
  const keyOf = (...inputs: unknown[]): string => digest(JSON.stringify(inputs));
  const inputsOf = (part: number, dependence?: Dependence): unknown[] | undefined =>
    dependence &&
    [dependence.key, dependence.reads.map((name) => lights[name] ?? own[part].values[name])];
  const ofShown = (keyFor: (material: PreparedMaterial, part: number) => unknown): unknown[] =>
    materials.map((material, part) => isShown[part] && keyFor(material, part));

  const vertices = hashOf([scene.shaders, model, poses.map(hashOf).join()]);
  const displaced = runs.some(({ displacement }) => displacement)
    ? keyOf(vertices, view, ofShown(({ displacement }, part) => inputsOf(part, displacement)))
    : vertices;
  const shadows = sources.map((source, i): ShadowPlan => {
    const casts = ({ state }: PreparedMaterial): boolean =>
      state.castsShadow && (source === "shadow" || !state.isWorld);
    const casters = runs.filter(casts);
    const key = keyOf(
      castsDisplaced(casters) ? displaced : vertices,
      fits[i].view,
      ofShown((one, part) =>
        casts(one) && [one.coverage && one.state.cutoff, inputsOf(part, one.coverage)]
      ),
    );
    return { view: fits[i].view, casters, key };
  });
  const surfaces = ofShown(({ state, stateKey, coverage }, part) => {
    const isAlphaTested = state.alpha === "mask" || (coverage && state.depthPrepass);
    return [stateKey, isAlphaTested && [state.cutoff, inputsOf(part, coverage)]];
  });
  const lighting = keyOf(scene.light, hashOf(lights.localLights));
  const litKeys = materials.map(({ shader }, part) =>
    partKeys[part] + lighting +
    shadows.filter((_, i) => shader.reads.includes(`${sources[i]}Map`)).map(({ key }) => key)
  );
  const hasTargets = runs.some(readsTargets);
  const targets = hasTargets
    ? keyOf(ofShown(({ shader }, part) => shader.roles.includes("targets") && litKeys[part]))
    : "";
  return {
    scene,
    geometry,
    runs,
    view,
    shadows: Object.fromEntries(sources.map((source, i) => [source, shadows[i]])),
    hasTargets,
    notes: own.flatMap(({ notes }, part) => isShown[part] ? notes : []),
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
      visibility: keyOf(displaced, view, surfaces),
      targets,
      shading: litKeys.map((key, part) =>
        hasTargets && readsTargets(materials[part]) ? key + targets : key
      ),
    },
  };
});

function readsTargets({ shader }: PreparedMaterial): boolean {
  return TARGET_NAMES.some((name) => shader.reads.includes(`${name}Map`));
}

/** Hidden parts count too, so that hiding one does not move the others' shadow texels. */
function fitSource(
  { light }: Scene,
  source: ShadowSource,
  materials: readonly PreparedMaterial[],
  hulls: readonly Float64Array[],
): ReturnType<typeof fitShadow> {
  const isMain = source === "shadow";
  const framed = hulls.filter((_, part) =>
    !materials[part].state.isWorld || (isMain && materials[part].shader.reads.includes("shadowMap"))
  );
  return fitShadow(light, framed.length > 0 ? framed : hulls, isMain ? hulls : []);
}

/** Whether a shadow map needs the displaced vertices, and so may depend on the camera. */
export function castsDisplaced(casters: readonly Run[]): boolean {
  return casters.some(({ displacement }) => displacement);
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
