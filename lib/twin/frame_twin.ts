import type { FloatImage } from "../assets/image.ts";
import { TARGET_NAMES } from "../scene/drawn_textures.ts";
import { type FramePlan, partOfTriangle, type Run, sharedPass } from "../scene/frame_plan.ts";
import type { Layers } from "../scene/layers.ts";
import { blendingOf, isBlended } from "../scene/render_state.ts";
import type { Readout, Samples } from "../wgsl/readout.ts";
import { type Bindings, resourcesOf } from "../wgsl/link.ts";
import { targetsShader, type TargetWords, withTargetWords } from "./frame_targets.ts";
import { rasteriseFrame, type RasterWatch } from "./frame_raster.ts";
import { TappedMaterial, type TermReader } from "./tapped_material.ts";
import { displacedBuffer, indicesUpTo, posedBuffer } from "./vertices.ts";
import { idleWatcher, type Watcher } from "./lookup.ts";
import { type Twin, twinOf, type TwinOptions } from "./twin.ts";
import { narrowTarget } from "../scene/target.ts";

/** A frame on the CPU. It poses, rasterises and shades by itself; only the maps that the frame draws are lent. */
export class FrameTwin {
  /** It sees every lookup of every material. */
  readonly watcher: Watcher = idleWatcher();
  /** The lent targets, in their order. Empty if there are none. */
  readonly gBuffer: readonly unknown[];
  readonly #bindings: Bindings;
  /** By run, or for those that need no material, by whether they see displaced vertices. */
  readonly #twins = new Map<Run | boolean, Map<string, Twin>>();
  readonly #runOfPart: Run[] = [];
  #displaced: unknown;

  constructor(
    readonly plan: FramePlan,
    lent: Bindings,
    readonly options: TwinOptions = {},
  ) {
    for (const run of plan.runs) for (const part of run.parts) this.#runOfPart[part] = run;
    this.gBuffer = TARGET_NAMES.flatMap((name) => lent[`${name}Map`] ?? []);
    this.#displaced = lent.vertices;
    this.#bindings = {
      ...plan.bindings,
      ...lent,
      undisplaced: lent.undisplaced ?? posedBuffer(plan, options),
      stored: narrowTarget(plan.scene.target),
    };
  }

  /**
   * The twin of a function that needs no material, such as `surface::barycentricsAt`. If it is for
   * one triangle, which no material displaces, no vertex is displaced for it.
   */
  shared(entry: string, triangle?: number): Twin {
    const isMoved = triangle === undefined || this.runOf(2 * triangle)?.displacement !== undefined;
    return this.#twin(isMoved, entry);
  }

  /** Which faces each pixel shows, worked out without the GPU. A watch's pixels come as one row. */
  rasterise(watch?: RasterWatch): Layers {
    const { vertexCount } = this.plan.geometry;
    const clip = this.shared("surface::clipPosition").batch(indicesUpTo(vertexCount));
    return rasteriseFrame(this.plan, clip, (run, entry) => this.material(run, entry), watch);
  }

  /** Shades every pixel into what `Renderer.readLinear` gives, with the caveats of its lookups. */
  shade(layers: Layers): FloatImage & { readonly caveats: Uint8Array } {
    const { width, height, starts } = layers;
    const [data, caveats] = [new Float32Array(width * height * 4), new Uint8Array(width * height)];
    const shadePixel = this.pixelShader(layers);
    for (let pixel = 0; pixel < width * height; pixel++) {
      if (starts[pixel] === starts[pixel + 1]) continue;
      this.watcher.caveats = 0;
      const color = this.store(shadePixel(pixel));
      for (let k = 0; k < 4; k++) data[4 * pixel + k] = color[k];
      caveats[pixel] = this.watcher.caveats;
    }
    return { width, height, data, caveats };
  }

  /** Rounds a pixel in place, to what the frame's target holds. */
  store(color: Float64Array): Float64Array {
    if (!this.#bindings.stored) return color;
    return this.shared("passes::store::storePixel").batch(color, color);
  }

  /** A function that composites one pixel's fragments, before they are stored. It reuses its array. */
  pixelShader({ width, starts, faces }: Layers): (pixel: number) => Float64Array {
    // Bound when first met, since a few pixels need few of the materials.
    const shaders: { twin: Twin; isLayer: boolean; blending: number }[] = [];
    const shaderOf = (face: number): typeof shaders[number] => {
      const run = this.runOf(face);
      return {
        twin: this.material(run, "shade::shadeFragment"),
        isLayer: isBlended(run.state),
        blending: blendingOf(run.state),
      };
    };
    const blend = this.shared("passes::composite::blend");
    const [fragment, pair] = [new Float64Array(4), new Float64Array(9)];
    const [color, shaded] = [pair.subarray(0, 4), pair.subarray(4, 8)];
    return (pixel) => {
      color[0] =
        color[1] =
        color[2] =
        color[3] =
          0;
      for (let layer = starts[pixel]; layer < starts[pixel + 1]; layer++) {
        const part = partOfTriangle(this.plan.geometry, faces[layer] >>> 1);
        const { twin, isLayer, blending } = shaders[part] ??= shaderOf(faces[layer]);
        fragment[0] = faces[layer];
        fragment[1] = pixel % width + 0.5;
        fragment[2] = Math.floor(pixel / width) + 0.5;
        fragment[3] = Number(isLayer);
        pair[8] = blending;
        twin.batch(fragment, isLayer ? shaded : color);
        if (isLayer) blend.batch(pair, color);
      }
      return color;
    };
  }

  /** One fragment's colour and coverage, as its material gives them. */
  shadeFragment(face: number, x: number, y: number): number[] {
    const run = this.runOf(face);
    return this.material(run, "shade::shadeFragment")
      .scalars(face, x + 0.5, y + 0.5, Number(run.state.alpha !== "opaque"));
  }

  /** Runs again what a fragment's material does before shading it, so that a watcher sees that. */
  prepareFragment(face: number, x: number, y: number): void {
    const run = this.runOf(face);
    if (run.displacement) {
      this.material(run, "displace::displaceNearest").scalars(face, x + 0.5, y + 0.5);
    }
    if (run.shader.roles.includes("targets")) {
      this.material(run, "targets::texelOf").scalars(face, x + 0.5, y + 0.5);
    }
  }

  /** A function that works out one pixel of the G-buffer without the GPU. */
  targetsShader(layers: Layers): (pixel: number) => TargetWords | undefined {
    return targetsShader(this.plan, layers, (run, entry) => this.material(run, entry));
  }

  /** Another twin, whose G-buffer holds these pixels in place of those that were lent. */
  withTargets(pixels: ReadonlyMap<number, TargetWords>): FrameTwin {
    const lent = { ...this.#bindings, ...withTargetWords(this.#bindings, pixels) };
    return new FrameTwin(this.plan, lent, this.options);
  }

  /** How much of its pixel a fragment acts on. */
  opacity(face: number, x: number, y: number): number {
    const { state } = this.runOf(face);
    if (!isBlended(state)) return 1;
    const [r, g, b, coverage] = this.shadeFragment(face, x, y);
    if (state.alpha === "stamp") return Number(coverage >= state.cutoff);
    return state.alpha === "premultiplied" ? Math.max(r, g, b, coverage) : coverage;
  }

  /** How much of what lies beneath it a fragment hides. One that multiplies or stamps hides nothing. */
  hiding(face: number, x: number, y: number): number {
    const { state } = this.runOf(face);
    if (state.alpha === "multiply" || state.alpha === "stamp") return 0;
    return isBlended(state) ? this.shadeFragment(face, x, y)[3] : 1;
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

  /** Reads terms of one run's material. */
  termReader(run: Run, readouts: readonly Readout[], samples: Samples): TermReader {
    return new TappedMaterial(run.shader, this.inputsOf(run), this.options, this.watcher)
      .readerOf(readouts, samples);
  }

  /** All that is bound for a run, by name. */
  inputsOf(run: Run): Bindings {
    const isMoved = run.displacement !== undefined || run.shader.reads.includes("vertices");
    return { ...this.#inputs(isMoved), ...run.bindings };
  }

  /** Displacing takes long, and few points lie on an outline, so it waits until it is needed. */
  #inputs(isMoved: boolean): Bindings {
    const vertices = isMoved
      ? this.#displaced ??= displacedBuffer(this.plan, this.options)
      : this.#bindings.undisplaced;
    return { ...this.#bindings, vertices };
  }

  runOf(face: number): Run {
    return this.#runOfPart[partOfTriangle(this.plan.geometry, face >>> 1)];
  }

  /** The twin of a pass's function for one run, such as `raster::passesAlphaTest`. */
  material(run: Run, entry: string): Twin {
    return this.#twin(run, entry);
  }

  #twin(owner: Run | boolean, entry: string): Twin {
    const twins = this.#twins.getOrInsertComputed(owner, () => new Map());
    return twins.getOrInsertComputed(entry, () => {
      const isShared = typeof owner === "boolean";
      const program = isShared ? sharedPass(this.plan.scene, entry) : owner.shader.pass(entry);
      const bindings = isShared
        ? this.#inputs(owner && resourcesOf(program).some(({ name }) => name === "vertices"))
        : this.inputsOf(owner);
      return twinOf(program, this.options.precision)(bindings, this.options.sampling, this.watcher);
    });
  }
}
