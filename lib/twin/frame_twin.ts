import type { FloatImage } from "../assets/image.ts";
import type { Texture } from "../assets/texture.ts";
import { type FramePlan, partOfTriangle, type Run, sharedPass } from "../scene/frame_plan.ts";
import { type BlendedFragments, type Layers, NO_FACE, stackLayers } from "../scene/layers.ts";
import { RecentResults } from "../support/memo.ts";
import type { Capture, Captured, Samples } from "../wgsl/capture.ts";
import { Columns, viewName } from "../wgsl/layout.ts";
import type { Bindings } from "../wgsl/link.ts";
import type { Program } from "../wgsl/program.ts";
import type { Precision } from "./code.ts";
import { rasterise } from "./rasteriser.ts";
import type { Watcher } from "./lookup.ts";
import { type Twin, twinOf, type TwinOptions } from "./twin.ts";
import { narrowTarget } from "../scene/target.ts";

/** The variants of an experiment nearly always share one pose. */
const recentPoses = new RecentResults<Columns>(2);

/** A frame on the CPU. It poses, rasterises and shades by itself; only the shadow map is lent. */
export class FrameTwin {
  /** It sees every lookup of every material. */
  readonly watcher: Watcher = { caveats: 0 };
  readonly #bindings: Bindings;
  readonly #twins = new Map<string, Twin>();

  constructor(
    readonly plan: FramePlan,
    shadowMap: Texture,
    private readonly options: TwinOptions = {},
  ) {
    const { precision = "float64" } = options;
    const vertices = recentPoses.get(
      plan.keys.vertices + precision,
      () => poseVertices(plan, precision),
    );
    this.#bindings = {
      ...plan.bindings,
      vertices,
      shadowMap,
      stored: narrowTarget(plan.scene.target),
    };
  }

  /** The twin of a function that needs no material, such as `surface::barycentricsAt`. */
  shared(entry: string): Twin {
    return this.#twin(entry, () => sharedPass(this.plan.scene, entry), {});
  }

  /** Which faces each pixel shows, worked out without the GPU. */
  rasterise(): Layers {
    const { runs, geometry, scene: { size } } = this.plan;
    const [width, height] = size;
    const clip = this.shared("surface::clipPosition").batch(
      new Float64Array(geometry.vertexCount).map((_, i) => i),
    );
    const opaque = new Uint32Array(width * height).fill(NO_FACE);
    const depths = new Float32Array(width * height);
    const blended: BlendedFragments = { pixels: [], faces: [], depths: [] };

    const isBlended = (run: Run): number => Number(run.state.alpha === "blend");
    for (const run of runs.toSorted((a, b) => isBlended(a) - isBlended(b))) {
      const { alpha, doubleSided } = run.state;
      const alphaTest = alpha === "mask"
        ? this.#material(run, "raster::passesAlphaTest")
        : undefined;
      for (
        let triangle = run.firstTriangle;
        triangle < run.firstTriangle + run.triangleCount;
        triangle++
      ) {
        const corners = [0, 1, 2].map((corner) => {
          const at = geometry.bindings.indices[triangle * 3 + corner] * 4;
          return [clip[at], clip[at + 1], clip[at + 2], clip[at + 3]];
        });
        rasterise(corners, size, (x, y, depth, isCounterClockwise) => {
          const isBack = isCounterClockwise === run.isMirrored;
          const pixel = y * width + x, face = triangle * 2 + Number(isBack);
          if ((isBack && !doubleSided) || depth < depths[pixel]) return;
          if (alpha === "blend") {
            blended.pixels.push(pixel);
            blended.faces.push(face);
            blended.depths.push(depth);
          } else if (depth > depths[pixel] && (!alphaTest || alphaTest(face, [x + 0.5, y + 0.5]))) {
            depths[pixel] = depth;
            opaque[pixel] = face;
          }
        });
      }
    }
    return stackLayers(width, height, opaque, blended);
  }

  /** Shades every pixel into what `Renderer.readLinear` gives, with the caveats of its lookups. */
  shade(layers: Layers): FloatImage & { readonly caveats: Uint8Array } {
    const { width, height, starts } = layers;
    const [data, caveats] = [new Float32Array(width * height * 4), new Uint8Array(width * height)];
    const shadePixel = this.pixelShader(layers);
    const store = narrowTarget(this.plan.scene.target) && this.shared("passes::store::storePixel");
    for (let pixel = 0; pixel < width * height; pixel++) {
      if (starts[pixel] === starts[pixel + 1]) continue;
      this.watcher.caveats = 0;
      const color = shadePixel(pixel);
      data.set(store?.batch(color, color) ?? color, pixel * 4);
      caveats[pixel] = this.watcher.caveats;
    }
    return { width, height, data, caveats };
  }

  /** A function that composites one pixel's fragments, before they are stored. It reuses its array. */
  pixelShader({ width, starts, faces }: Layers): (pixel: number) => Float64Array {
    const shaders = new Map(this.plan.runs.flatMap((run) => {
      const shader = {
        twin: this.#material(run, "shade::shadeFragment"),
        isBlended: run.state.alpha === "blend",
      };
      return run.parts.map((part) => [part, shader]);
    }));
    const over = this.shared("passes::composite::over");
    const [fragment, pair] = [new Float64Array(4), new Float64Array(8)];
    const [color, shaded] = [pair.subarray(0, 4), pair.subarray(4)];
    return (pixel) => {
      color.fill(0);
      for (let layer = starts[pixel]; layer < starts[pixel + 1]; layer++) {
        const { twin, isBlended } = shaders.get(
          partOfTriangle(this.plan.geometry, faces[layer] >>> 1),
        )!;
        fragment[0] = faces[layer];
        fragment[1] = pixel % width + 0.5;
        fragment[2] = Math.floor(pixel / width) + 0.5;
        fragment[3] = Number(isBlended);
        twin.batch(fragment, isBlended ? shaded : color);
        if (isBlended) over.batch(pair, color);
      }
      return color;
    };
  }

  /** One fragment's colour and coverage, as its material gives them. */
  shadeFragment(face: number, x: number, y: number): number[] {
    const run = this.#runOf(face);
    const hasCoverage = run.state.alpha !== "opaque";
    return this.#material(run, "shade::shadeFragment")(
      face,
      [x + 0.5, y + 0.5],
      hasCoverage,
    ) as number[];
  }

  /** How much of what lies beneath it a fragment hides. */
  opacity(face: number, x: number, y: number): number {
    return this.#runOf(face).state.alpha === "blend" ? this.shadeFragment(face, x, y)[3] : 1;
  }

  /** Runs `work` with a listener on every lookup. */
  watch<T>(onLookup: Watcher["onLookup"], work: () => T): T {
    this.watcher.onLookup = onLookup;
    try {
      return work();
    } finally {
      this.watcher.onLookup = undefined;
    }
  }

  /** Reads terms of one run's material, as `captureOnGpu` does. */
  capture(
    run: Run,
    captures: readonly Capture[],
    samples: Samples,
  ): Captured[] {
    const twin = this.#material(run, "probe::captureTerm");
    const count = samples.length / 3;
    // In: face, x, y and the request. Out: four reals, four integers and whether it executed.
    const [input, output] = [new Float64Array(8), new Float64Array(9)];
    return captures.map(({ request, scalar }) => {
      const [values, executed] = [new Float64Array(count * 4), new Uint8Array(count)];
      const view = viewName(scalar);
      input.set([...request.iterations, request.slot], 3);
      for (let i = 0; i < count; i++) {
        for (let k = 0; k < 3; k++) input[k] = samples[i * 3 + k];
        twin.batch(input, output);
        for (let k = 0; k < 4; k++) {
          values[i * 4 + k] = view === "f32"
            ? output[k]
            : view === "i32"
            ? output[4 + k] | 0
            : output[4 + k];
        }
        executed[i] = output[8];
      }
      return { values, executed };
    });
  }

  #runOf(face: number): Run {
    const part = partOfTriangle(this.plan.geometry, face >>> 1);
    return this.plan.runs.find(({ parts }) => parts.includes(part))!;
  }

  #material(run: Run, entry: string): Twin {
    const own = { ...run.bindings, cutoff: run.state.cutoff };
    return this.#twin(`${entry} ${run.firstTriangle}`, () => run.shader.pass(entry), own);
  }

  #twin(key: string, program: () => Program, own: Bindings): Twin {
    if (!this.#twins.has(key)) {
      const { precision, sampling } = this.options;
      this.#twins.set(
        key,
        twinOf(program(), precision)({ ...this.#bindings, ...own }, sampling, this.watcher),
      );
    }
    return this.#twins.get(key)!;
  }
}

function poseVertices(plan: FramePlan, precision: Precision): Columns {
  const { vertexCount } = plan.geometry;
  const pose = twinOf(sharedPass(plan.scene, "passes::pose::poseVertex"), precision)(
    plan.bindings,
  );
  const posed = pose.batch(new Float64Array(vertexCount).map((_, i) => i));
  const stride = posed.length / vertexCount;
  const column = (start: number, width: number): Float64Array =>
    new Float64Array(vertexCount * width).map((_, i) =>
      posed[Math.floor(i / width) * stride + start + i % width]
    );
  return new Columns(vertexCount, {
    position: column(0, 3),
    normal: column(3, 3),
    tangent: column(6, 4),
  });
}
