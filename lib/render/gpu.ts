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
  /** How many bytes of GPU memory to keep between renders. By default, enough for the largest scene drawn. */
  readonly memoryBudget?: number;
  /** False leaves BC textures and float32 filtering unused, as on an adapter that lacks them. */
  readonly optionalFeatures?: boolean;
}

/** The least default budgets. In software, GPU memory is the process's own. */
const LEAST_BUDGET = { software: 192 * 2 ** 20, hardware: 512 * 2 ** 20 };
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
    this.#begin(memoryBudget ?? (this.isSoftware ? LEAST_BUDGET.software : LEAST_BUDGET.hardware));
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

  /** Raises a default budget to at least this. */
  allow(bytes: number): void {
    this.cache.budget = this.memoryBudget ?? Math.max(this.cache.budget, bytes);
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
