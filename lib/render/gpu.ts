import { BREAK_EVENT, CELL_END_EVENT, throwIfStopped } from "../support/stop.ts";
import type { Sampling } from "../twin/sampling.ts";
import { describeAdapter, IN_SOFTWARE, requestAdapter } from "./adapter.ts";
import { Batch, type Tools } from "./batch.ts";
import { Binder } from "./binder.ts";
import { Pipelines } from "./pipelines.ts";
import { ResourceCache } from "./resource_cache.ts";
import { SmallReadbacks, StagingBuffers } from "./staging.ts";

/** How `openLab` uses the adapter. */
export interface GpuOptions {
  /** How many bytes of GPU memory to keep between renders. By default, 256 MiB to 1 GiB, by the frames' size. */
  readonly memoryBudget?: number;
  /** False leaves BC textures and float32 filtering unused, as on an adapter that lacks them. */
  readonly optionalFeatures?: boolean;
}

/** By default the budget holds a few of the largest frames drawn. In software, it is the process's own memory. */
const BUDGET = { software: 256 * 2 ** 20, hardware: 512 * 2 ** 20, most: 2 ** 30, perPixel: 128 };
const ERROR_KINDS = ["validation", "out-of-memory", "internal"] as const;

/** They let textures upload as they are. Nothing needs them. */
const FEATURES = ["texture-compression-bc", "float32-filterable"] as const;

/** A device with WebGPU's default limits, and all that is cached on it. */
export class Gpu implements Tools {
  readonly pipelines: Pipelines;
  readonly staging: StagingBuffers;
  cache!: ResourceCache;
  binder!: Binder;
  smallReadbacks!: SmallReadbacks;
  #lastSubmission!: Promise<void>;

  private constructor(
    readonly device: GPUDevice,
    readonly adapter: string,
    private readonly memoryBudget?: number,
  ) {
    this.pipelines = new Pipelines(device);
    this.staging = new StagingBuffers(device);
    this.#begin(memoryBudget ?? (this.isSoftware ? BUDGET.software : BUDGET.hardware));
    Gpu.#followCells(new WeakRef(this));
  }

  /** The reference is weak, so that a cell which opens a lab can be run again and again. */
  static #followCells(reference: WeakRef<Gpu>): void {
    addEventListener(CELL_END_EVENT, (event) => {
      const gpu = reference.deref();
      if (gpu) (event as CustomEvent).detail.push(gpu.#lastSubmission);
    });
    // A batch that was broken off has left entries that were never drawn.
    addEventListener(BREAK_EVENT, () => {
      const gpu = reference.deref();
      if (!gpu) return;
      gpu.cache.destroy();
      gpu.#begin(gpu.cache.budget);
    });
  }

  #begin(memoryBudget: number): void {
    this.cache = new ResourceCache(this.device, memoryBudget);
    this.binder = new Binder(this.device, this.cache);
    this.smallReadbacks = new SmallReadbacks(this.staging);
    this.#lastSubmission = Promise.resolve();
  }

  static async open(
    { memoryBudget, optionalFeatures = true }: GpuOptions = {},
  ): Promise<Gpu> {
    const adapter = await requestAdapter();
    const requiredFeatures = FEATURES.filter((name) =>
      optionalFeatures && adapter.features.has(name)
    );
    return new Gpu(
      await adapter.requestDevice({ requiredFeatures }),
      describeAdapter(adapter.info),
      memoryBudget,
    );
  }

  get isSoftware(): boolean {
    return this.adapter.endsWith(IN_SOFTWARE);
  }

  /** Raises a default budget for frames of so many pixels. */
  expectFrames(pixels: number): void {
    const wanted = Math.min(BUDGET.perPixel * pixels, BUDGET.most);
    this.cache.budget = this.memoryBudget ?? Math.max(this.cache.budget, wanted);
  }

  /** How its sampler weighs texels. Direct3D asks hardware for 8 bits, and hardware gives no more. */
  get sampling(): Sampling {
    return this.adapter.startsWith("llvmpipe") ? "lavapipe" : "8-bit";
  }

  /**
   * Records and submits a batch, and resolves to what `record` returned once its readbacks are in.
   * Batches are submitted in turn, but wait for the GPU together.
   */
  async run<T>(record: (batch: Batch) => T): Promise<T> {
    const batch = new Batch(this);
    const submission = this.#lastSubmission.then(() => this.#submit(batch, record));
    const settled: Promise<void> = this.#lastSubmission = submission.catch(() => batch.abandon())
      .then(() => {
        if (this.#lastSubmission === settled) this.smallReadbacks.fetch();
      });
    const result = await submission;
    await batch.collect();
    return result;
  }

  async #submit<T>(batch: Batch, record: (batch: Batch) => T): Promise<T> {
    throwIfStopped();
    for (const kind of ERROR_KINDS) this.device.pushErrorScope(kind);
    let result: T | undefined;
    let failure: unknown;
    try {
      result = record(batch);
    } catch (error) {
      failure = error;
    }
    this.binder.flush();
    if (!failure) batch.submit();

    const reports = Promise.all(ERROR_KINDS.map(() => this.device.popErrorScope()));
    const faults = await Promise.all([...batch.pipelinesUsed].map(({ fault }) => fault));
    const report = (await reports).find(Boolean);
    failure ??= faults.find(Boolean) ??
      (report && new Error(`The GPU refused the work: ${report.message}`));
    this.cache.endBatch(!failure);
    if (failure) throw failure;
    return result as T;
  }
}
