import type { Sampling } from "../twin/sampling.ts";
import { describeAdapter, requestAdapter } from "./adapter.ts";
import { Batch, type Tools } from "./batch.ts";
import { Binder } from "./binder.ts";
import { Pipelines } from "./pipelines.ts";
import { ResourceCache } from "./resource_cache.ts";
import { SmallReadbacks } from "./staging.ts";

export interface GpuOptions {
  /** How many bytes of GPU memory to keep between renders. */
  readonly memoryBudget?: number;
  /** False leaves BC textures and float32 filtering unused, as on an adapter that lacks them. */
  readonly optionalFeatures?: boolean;
}

const DEFAULT_MEMORY_BUDGET = 512 * 2 ** 20;
const ERROR_KINDS = ["validation", "out-of-memory", "internal"] as const;

/** They let textures upload as they are. Nothing needs them. */
const FEATURES = ["texture-compression-bc", "float32-filterable"] as const;

/** A device with WebGPU's default limits, and all that is cached on it. */
export class Gpu implements Tools {
  readonly cache: ResourceCache;
  readonly pipelines: Pipelines;
  readonly binder: Binder;
  readonly smallReadbacks: SmallReadbacks;
  #lastSubmission: Promise<void> = Promise.resolve();

  private constructor(readonly device: GPUDevice, readonly adapter: string, memoryBudget: number) {
    this.cache = new ResourceCache(device, memoryBudget);
    this.pipelines = new Pipelines(device);
    this.binder = new Binder(device, this.cache);
    this.smallReadbacks = new SmallReadbacks(device);
  }

  static async open(
    { memoryBudget = DEFAULT_MEMORY_BUDGET, optionalFeatures = true }: GpuOptions = {},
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
