import { fileURLToPath } from "node:url";
import { type Sampler, SAMPLER_DEFAULTS } from "../assets/sampler.ts";
import type { Texture } from "../assets/texture.ts";
import { chartFigure, type ChartOptions } from "../figures/chart.ts";
import type { Figure } from "../figures/figure.ts";
import { galleryFigure, type GalleryOptions } from "../figures/gallery.ts";
import { type Table, tableOf } from "../figures/tables.ts";
import type { Manifest } from "../figures/set/manifest.ts";
import { bakeDesign } from "../render/design_bake.ts";
import { Gpu, type GpuOptions } from "../render/gpu.ts";
import { Renderer } from "../render/renderer.ts";
import type { Change } from "../scene/change.ts";
import { withCurrentFiles, withCurrentMaterials } from "../scene/edited_files.ts";
import { eyeChange, type EyeChoice } from "../scene/eye_choice.ts";
import type { Material } from "../scene/material.ts";
import { type LoadOptions, loadScene } from "../scene/material_file/load.ts";
import { saveMaterials, type SaveOptions } from "../scene/material_file/save.ts";
import { traceParts } from "../scene/origins.ts";
import { type MaterialOptions, readOwnMaterial } from "../scene/own_material.ts";
import { checkScene, type Scene } from "../scene/scene.ts";
import type { CompareOptions } from "../study/comparison.ts";
import { runExperiment } from "../study/experiment.ts";
import type { ForeignImage } from "../study/foreign_image.ts";
import { lookUp, type LookupQuery } from "../study/lookups.ts";
import { Readings } from "../study/readings.ts";
import type { MergeOptions } from "../study/sweep_file.ts";
import type { SweepOptions } from "../study/sweep_plan.ts";
import { entryNamed } from "../support/names.ts";
import { outlastedByCell } from "../support/stop.ts";
import type { Supervision } from "../support/supervision.ts";
import type { TwinOptions } from "../twin/twin.ts";
import { shaderLibrarySoon } from "../wgsl/modules.ts";
import { type CaptureFiles, readCapture } from "../study/capture/capture_files.ts";
import { type DiagnosisPlan, runDiagnosis } from "../study/diagnosis.ts";
import { type FactorialPlan, runFactorial } from "../study/factorial.ts";
import { type FitPlan, runFit } from "../study/fit.ts";
import { animateSteps, type AnimationOptions } from "./animate.ts";
import { CapturedFrame } from "./captured_frame.ts";
import { Diagnosis, Factorial, Fit } from "./findings.ts";
import { Comparison } from "./comparison.ts";
import { LOOKUP_ROLES, withRoles } from "./display/column_roles.ts";
import { installDisplays } from "./display/install.ts";
import { type Exportable, exportFigures, type ExportOptions } from "./export.ts";
import { Frame } from "./frame.ts";
import type { LiveOptions } from "./live/state.ts";
import type { LiveView } from "./live/view.ts";
import { withProgress } from "./progress.ts";
import {
  checkSides,
  type ExperimentSides,
  type PendingFrame,
  type TitledFrames,
  titledFrames,
  type Truth,
  variantsOf,
} from "./sides.ts";
import { Result } from "./result.ts";
import { Shader } from "./shader.ts";
import { Sweep } from "./sweep.ts";

/** The sample's model and material file under each shading system. */
const LOOKS = {
  stylized: ["wren.gltf", "wren.materials.json"],
  eyes: ["wren_eyes.gltf", "wren_eyes.materials.json"],
  toon: ["wren.gltf", "wren_toon.materials.json"],
  probes: ["wren_street.gltf", "wren_street.materials.json"],
} as const;

/** How `lab.sample` loads the sample, and under which shading system. */
export interface SampleOptions extends LoadOptions {
  readonly look?: keyof typeof LOOKS;
}

/** One GPU, and all that notebooks do with it. */
export class Lab {
  readonly #gpu: Gpu;
  readonly #readings: Readings;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#readings = new Readings(new Renderer(gpu));
  }

  /** The adapter's name, which says so if it is software. */
  get adapter(): string {
    return this.#gpu.adapter;
  }

  /** How many pipelines and bind groups it has made so far. */
  get built(): { readonly pipelines: number; readonly bindGroups: number } {
    return { pipelines: this.#gpu.pipelines.compiled, bindGroups: this.#gpu.binder.groupsMade };
  }

  /** A glTF, GLB or VRM file as a scene. What its material file does not say is guessed. */
  load(path: string, options?: LoadOptions): Promise<Scene> {
    return loadScene(path, options);
  }

  /** What was guessed about each part of a loaded scene, and why. */
  guesses(scene: Scene): Table {
    const { guesses } = checkScene(scene, "list the guesses").origins;
    return tableOf(guesses, { caption: "Guesses made on loading.", sources: {} });
  }

  /** Each final parameter, binding and state of some parts, and where it came from. */
  trace(scene: Scene, parts: string | readonly string[]): Table {
    return tableOf(traceParts(checkScene(scene, "trace this"), parts), {
      caption: "Each setting's final value and its source. Colours are linear.",
      sources: {},
    });
  }

  /** Writes a scene's materials as a material file, with their maps beside it. Gives the paths written. */
  saveMaterials(scene: Scene, path: string, options?: SaveOptions): Promise<string[]> {
    return outlastedByCell(saveMaterials(scene, path, options));
  }

  /** A material from WGSL, or from the path of a `.wgsl` file, for `change.material`. */
  material(sourceOrPath: string, options?: MaterialOptions): Promise<Material> {
    return Promise.try(readOwnMaterial, sourceOrPath, options);
  }

  /** The sample character, loaded as any model is. */
  async sample({ look = "stylized", ...options }: SampleOptions = {}): Promise<Scene> {
    const [model, materialFile] = entryNamed("look", look, LOOKS)
      .map((file) => fileURLToPath(new URL(`../../data/sample/${file}`, import.meta.url)));
    return await this.load(model, {
      ...options,
      materialFile: options.materialFile ?? materialFile,
    });
  }

  /** The change that gives a scene some eyes. It bakes their gradients and layered designs. */
  async chooseEyes(given: Scene, choice: EyeChoice): Promise<Change> {
    const scene = withCurrentFiles(checkScene(given, "choose eyes"), await shaderLibrarySoon());
    return eyeChange(scene, choice, (layers, range) => bakeDesign(this.#gpu, scene, layers, range));
  }

  /** Draws a scene after any changes, with its WGSL files as they are now. Frames that are asked for together wait for the GPU once. */
  async render(scene: Scene, ...changes: Change[]): Promise<Frame> {
    const current = withCurrentFiles(checkScene(scene, "render this"), await shaderLibrarySoon());
    return await Frame.draw(
      this.#readings,
      { scene: current, wasDrawn: false },
      changes.map(withCurrentMaterials),
    );
  }

  /** Shows a frame under sliders, with orbiting, terms, an A/B wipe and each pixel's history. */
  async live(frame: Frame, options?: LiveOptions): Promise<LiveView> {
    const { LiveView } = await import("./live/view.ts");
    return await LiveView.open(this.#readings, frame, options);
  }

  /** Another program's frame: a colour target, and any depth target and mesh CSV files. */
  async capture(files: CaptureFiles): Promise<CapturedFrame> {
    return new CapturedFrame(await readCapture(files));
  }

  /** Compares a baseline and its variants with a reference, point by point. A variant is a frame, or a change to the baseline. */
  async experiment(plan: ExperimentSides): Promise<Result> {
    const variants = await variantsOf(plan);
    return new Result(this.#readings, await runExperiment(this.#readings, { ...plan, variants }));
  }

  /** Runs every combination of some changes, and gives each its share of the error. */
  async factorial(plan: FactorialPlan<Frame, Truth> & Supervision): Promise<Factorial> {
    const sources = checkSides(plan, "run the factorial");
    return new Factorial(await this.#supervise("Factorial", runFactorial, plan), sources);
  }

  /** Recovers parameters from a reference, by least squares on the twin. */
  async fit(plan: FitPlan<Frame, Truth> & Supervision): Promise<Fit> {
    const sources = checkSides(plan, "fit");
    return new Fit(await this.#supervise("Fit", runFit, plan), sources);
  }

  /** Tries the usual suspects on every slot, and ranks them by the error that they remove. */
  async diagnose(plan: DiagnosisPlan<Frame, Truth> & Supervision): Promise<Diagnosis> {
    const sources = checkSides(plan, "diagnose");
    return new Diagnosis(await this.#supervise("Diagnosis", runDiagnosis, plan), sources);
  }

  /** Image metrics between two frames or foreign images, for all of them, a part or a region. */
  compare(
    reference: Frame | ForeignImage,
    test: Frame | ForeignImage,
    options?: CompareOptions,
  ): Promise<Comparison> {
    return Comparison.between(this.#readings.renderer, { reference, test }, options);
  }

  /** Measures a frame at every step of a grid of changes. Stop ends it, with the rows that have finished. */
  sweep(frame: Frame, options: SweepOptions): Promise<Sweep> {
    return Sweep.run(this.#readings, frame, options);
  }

  /** The files of a sweep's shards as one sweep. */
  mergeSweeps(paths: readonly string[], options?: MergeOptions): Promise<Sweep> {
    return Sweep.merge(paths, options);
  }

  /** Frames side by side under their titles: an object, or a list of pairs. */
  async gallery(frames: TitledFrames, options?: GalleryOptions): Promise<Figure> {
    return galleryFigure(this.#readings, await titledFrames(frames, "make a gallery"), options);
  }

  /** Frames as an animation: a plain list, or under their titles as for `gallery`. */
  async animate(
    frames: readonly PendingFrame[] | TitledFrames,
    options?: AnimationOptions,
  ): Promise<Figure> {
    const isPlain = Array.isArray(frames) && !frames.some(Array.isArray);
    const titled = isPlain ? frames.map((frame, i) => [`Frame ${i + 1}`, frame]) : frames;
    const drawn = await titledFrames(titled as TitledFrames, "animate this");
    const steps = drawn.map(([title, frame]) => ({ title, frame, changes: [] }));
    return animateSteps(steps, !isPlain, options);
  }

  /** Any of Plot's plots as a figure, with a title, a key and a caption. */
  chart(options: ChartOptions): Promise<Figure> {
    return chartFigure(options);
  }

  /** Writes frames, figures and tables as the set `name`, with a manifest, in place of any earlier one. */
  figures(
    name: string,
    items: Readonly<Record<string, Exportable | Promise<Exportable>>>,
    options?: ExportOptions,
  ): Promise<Manifest> {
    return outlastedByCell(exportFigures(name, items, this.adapter, options));
  }

  /** Makes the same lookups with the GPU's sampler and the twin's, outside any frame. */
  async lookUp(
    texture: Texture,
    sampler: Partial<Sampler>,
    lookups: readonly LookupQuery[],
    { sampling }: Pick<TwinOptions, "sampling"> = {},
  ): Promise<Table> {
    const rows = await lookUp(
      this.#gpu,
      texture,
      { ...SAMPLER_DEFAULTS, ...sampler },
      lookups,
      sampling,
    );
    const table = tableOf(rows, {
      caption: "Texture lookups: the GPU's sampler and the twin's, on the same inputs.",
      sources: {},
    });
    return withRoles(table, LOOKUP_ROLES);
  }

  /** The library's WGSL functions, and any in `text`, to call with plain values. */
  shader(text = ""): Shader {
    return new Shader(this.#gpu, text);
  }

  #supervise<Plan extends Supervision, Data>(
    label: string,
    run: (
      readings: Readings,
      plan: Omit<Plan, keyof Supervision>,
      by: Supervision,
    ) => Promise<Data>,
    { signal, onProgress, ...plan }: Plan,
  ): Promise<Data> {
    return withProgress(label, (by) => run(this.#readings, plan, by), { signal, onProgress });
  }

  [Symbol.for("Deno.customInspect")](): string {
    return `Lab on ${this.adapter}`;
  }
}

/** Opens the hardware adapter, or lavapipe if there is none, installing that if need be. */
export async function openLab(options?: GpuOptions): Promise<Lab> {
  installDisplays();
  return new Lab(await Gpu.open(options));
}
