import { roundUp } from "../wgsl/layout.ts";
import { type Bindings, link } from "../wgsl/link.ts";
import type { Program } from "../wgsl/program.ts";
import type { Binder } from "./binder.ts";
import type { Pipeline, Pipelines, RasterState } from "./pipelines.ts";
import type { ResourceCache } from "./resource_cache.ts";
import { SMALL_READBACK_BYTES, type SmallReadbacks, type StagingBuffers } from "./staging.ts";

/** Bytes on their way back from the GPU. `bytes` may be read once the batch has finished. */
export interface Readback {
  bytes: ArrayBuffer;
}

/** Where the GPU has written a dispatch's counts of workgroups, and the most that they can be. */
export interface Counts {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly most: number;
}

/** What a batch records with. */
export interface Tools {
  readonly device: GPUDevice;
  readonly cache: ResourceCache;
  readonly pipelines: Pipelines;
  readonly binder: Binder;
  readonly staging: StagingBuffers;
  readonly smallReadbacks: SmallReadbacks;
  readonly isSoftware: boolean;
}

/** GPU work that is submitted together, and waited for once. */
export class Batch {
  readonly cache: ResourceCache;
  readonly binder: Binder;
  readonly isSoftware: boolean;
  /** The pipelines that it uses, any of which may turn out not to compile. */
  readonly pipelinesUsed = new Set<Pipeline<unknown>>();
  /** It is settled before the next batch is recorded. */
  readonly outcome = { hasFailed: false };
  readonly #encoder: GPUCommandEncoder;
  readonly #staging: GPUBuffer[] = [];
  readonly #readbacks = new Map<Readback, () => Promise<ArrayBuffer>>();
  #computePass?: GPUComputePassEncoder;
  /** What the open pass has been given, and need not be given again. */
  #set?: { pass: object; compiled: object; groups: GPUBindGroup[] };

  constructor(private readonly tools: Tools) {
    this.cache = tools.cache;
    this.binder = tools.binder;
    this.isSoftware = tools.isSoftware;
    this.#encoder = tools.device.createCommandEncoder();
  }

  /** The encoder, outside any pass. */
  get encoder(): GPUCommandEncoder {
    this.#computePass?.end();
    this.#computePass = undefined;
    return this.#encoder;
  }

  /** Runs a compute program. Later bindings take precedence. */
  dispatch(program: Program, bindings: readonly Bindings[], groupsX: number, groupsY = 1): void {
    this.#prepareDispatch(program, bindings).dispatchWorkgroups(groupsX, groupsY);
  }

  /** The same, for a program whose surplus invocations do nothing. */
  dispatchCounted(
    program: Program,
    bindings: readonly Bindings[],
    { buffer, offset, most }: Counts,
  ): void {
    const pass = this.#prepareDispatch(program, bindings);
    // Hardware ends an idle workgroup at no cost, and each indirect count has to be validated.
    if (this.isSoftware) pass.dispatchWorkgroupsIndirect(buffer, offset);
    else pass.dispatchWorkgroups(most);
  }

  /** Stands in for a dispatch that is not needed, so that later ones keep their bind groups. */
  skip(program: Program, bindings: readonly Bindings[]): void {
    this.binder.reserve(link(program).groups.flat(), bindings);
  }

  /** Readies a render pass to draw with a program. */
  prepareDraw(
    pass: GPURenderPassEncoder,
    program: Program,
    state: RasterState,
    bindings: readonly Bindings[],
  ): void {
    const compiled = this.tools.pipelines.raster(program, state);
    this.#bind(pass, compiled, bindings);
  }

  /** A buffer to write and to read in the same batch. Later ones reuse it. Those in use together need names. */
  scratch(size: number, name = ""): GPUBuffer {
    return this.cache.get(`scratch ${name} ${size}`, (allocator) => allocator.buffer(size));
  }

  readBuffer(source: GPUBuffer, size: number = source.size): Readback {
    if (size <= SMALL_READBACK_BYTES) {
      const { buffer, offset, bytes } = this.tools.smallReadbacks.reserve(size);
      this.encoder.copyBufferToBuffer(source, 0, buffer, offset, size);
      return this.#awaited(() => bytes);
    }
    const buffer = this.#stage(size);
    this.encoder.copyBufferToBuffer(source, 0, buffer, 0, size);
    return this.#awaited(() => this.tools.staging.read(buffer));
  }

  /** Reads a texture of 4-byte texels, with no padding between rows. */
  readTexture(texture: GPUTexture): Readback {
    const { width, height } = texture;
    return this.readRows({ texture }, [width, height], 4 * width, height);
  }

  /** Reads part of a texture that is `count` rows of texels or blocks, with no padding between them. */
  readRows(
    source: GPUTexelCopyTextureInfo,
    extent: number[],
    rowBytes: number,
    count: number,
  ): Readback {
    const bytesPerRow = roundUp(rowBytes, 256);
    const buffer = this.#stage(bytesPerRow * count);
    this.encoder.copyTextureToBuffer(source, { buffer, bytesPerRow }, extent);
    return this.#awaited(async () => {
      const padded = await this.tools.staging.read(buffer);
      if (bytesPerRow === rowBytes) return padded;
      const rows = new Uint8Array(rowBytes * count);
      for (let y = 0; y < count; y++) {
        rows.set(new Uint8Array(padded, y * bytesPerRow, rowBytes), y * rowBytes);
      }
      return rows.buffer;
    });
  }

  submit(): void {
    this.tools.device.queue.submit([this.encoder.finish()]);
  }

  /** Fills in the readbacks. */
  async collect(): Promise<void> {
    await Promise.all(
      [...this.#readbacks].map(async ([readback, fetch]) => readback.bytes = await fetch()),
    );
  }

  /** Frees what a batch that failed will never collect. */
  abandon(): void {
    this.outcome.hasFailed = true;
    for (const buffer of this.#staging) buffer.destroy();
  }

  #prepareDispatch(program: Program, bindings: readonly Bindings[]): GPUComputePassEncoder {
    const compiled = this.tools.pipelines.compute(program);
    const pass = this.#computePass ??= this.#encoder.beginComputePass();
    this.#bind(pass, compiled, bindings);
    return pass;
  }

  #stage(size: number): GPUBuffer {
    this.#staging.push(this.tools.staging.take(size));
    return this.#staging.at(-1)!;
  }

  #awaited(fetch: () => Promise<ArrayBuffer>): Readback {
    const readback = { bytes: new ArrayBuffer() };
    this.#readbacks.set(readback, fetch);
    return readback;
  }

  #bind<P>(
    pass: GPUBindingCommandsMixin & { setPipeline(pipeline: P): void },
    compiled: Pipeline<P>,
    bindings: readonly Bindings[],
  ): void {
    if (this.#set?.pass !== pass || this.#set.compiled !== compiled) {
      this.#set = { pass, compiled, groups: [] };
      this.pipelinesUsed.add(compiled);
      pass.setPipeline(compiled.pipeline);
    }
    const { groups } = this.#set;
    compiled.linked.groups.forEach((resources, i) => {
      const group = this.binder.group(compiled.layouts[i], resources, bindings);
      if (groups[i] !== group) pass.setBindGroup(i, groups[i] = group);
    });
  }
}
