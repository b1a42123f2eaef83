import { roundUp } from "../wgsl/layout.ts";
import type { Program } from "../wgsl/program.ts";
import type { Binder, Bindings } from "./binder.ts";
import type { Pipeline, Pipelines, RasterState } from "./pipelines.ts";
import type { ResourceCache } from "./resource_cache.ts";

/** Bytes on their way back from the GPU. `bytes` may be read once the batch has finished. */
export interface Readback {
  bytes: ArrayBuffer;
}

/** What a batch records with. */
export interface Tools {
  readonly device: GPUDevice;
  readonly cache: ResourceCache;
  readonly pipelines: Pipelines;
  readonly binder: Binder;
}

/** GPU work that is submitted together, and waited for once. */
export class Batch {
  readonly cache: ResourceCache;
  readonly binder: Binder;
  /** The pipelines that it uses, any of which may turn out not to compile. */
  readonly pipelinesUsed = new Set<Pipeline<unknown>>();
  readonly #encoder: GPUCommandEncoder;
  readonly #staged = new Map<GPUBuffer, (bytes: ArrayBuffer) => void>();
  #computePass?: GPUComputePassEncoder;

  constructor(private readonly tools: Tools) {
    this.cache = tools.cache;
    this.binder = tools.binder;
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
    const compiled = this.tools.pipelines.compute(program);
    const pass = this.#computePass ??= this.#encoder.beginComputePass();
    pass.setPipeline(compiled.pipeline);
    pass.setBindGroup(0, this.#bindGroup(compiled, bindings));
    pass.dispatchWorkgroups(groupsX, groupsY);
  }

  /** Readies a render pass to draw with a program. */
  prepareDraw(
    pass: GPURenderPassEncoder,
    program: Program,
    state: RasterState,
    bindings: readonly Bindings[],
  ): void {
    const compiled = this.tools.pipelines.raster(program, state);
    pass.setPipeline(compiled.pipeline);
    pass.setBindGroup(0, this.#bindGroup(compiled, bindings));
  }

  readBuffer(buffer: GPUBuffer, size: number = buffer.size): Readback {
    const readback = { bytes: new ArrayBuffer() };
    this.encoder.copyBufferToBuffer(
      buffer,
      0,
      this.#stage(size, (bytes) => readback.bytes = bytes.slice()),
      0,
      size,
    );
    return readback;
  }

  /** Reads a texture of 4-byte texels, with no padding between rows. */
  readTexture(texture: GPUTexture): Readback {
    const { width, height } = texture;
    const [rowBytes, bytesPerRow] = [width * 4, roundUp(width * 4, 256)];
    const readback = { bytes: new ArrayBuffer(rowBytes * height) };
    const buffer = this.#stage(bytesPerRow * height, (padded) => {
      const rows = new Uint8Array(readback.bytes);
      for (let y = 0; y < height; y++) {
        rows.set(new Uint8Array(padded, y * bytesPerRow, rowBytes), y * rowBytes);
      }
    });
    this.encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    return readback;
  }

  submit(): void {
    this.tools.device.queue.submit([this.encoder.finish()]);
  }

  /** Fills in the readbacks. */
  async collect(): Promise<void> {
    await Promise.all([...this.#staged].map(async ([buffer, deliver]) => {
      await buffer.mapAsync(GPUMapMode.READ);
      deliver(buffer.getMappedRange());
      buffer.unmap();
    }));
  }

  release(): void {
    for (const buffer of this.#staged.keys()) buffer.destroy();
  }

  #stage(size: number, deliver: (bytes: ArrayBuffer) => void): GPUBuffer {
    const buffer = this.tools.device.createBuffer({
      size,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    this.#staged.set(buffer, deliver);
    return buffer;
  }

  #bindGroup(compiled: Pipeline<unknown>, bindings: readonly Bindings[]): GPUBindGroup {
    this.pipelinesUsed.add(compiled);
    const entries = compiled.linked.resources.map((resource, binding) => {
      const value = bindings.findLast((group) => Object.hasOwn(group, resource.name))
        ?.[resource.name];
      return { binding, resource: this.binder.resource(resource, value) };
    });
    return this.tools.device.createBindGroup({ layout: compiled.layout, entries });
  }
}
