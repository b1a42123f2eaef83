import { RecentResults } from "../support/memo.ts";
import { link, type Linked } from "../wgsl/link.ts";
import type { Program } from "../wgsl/program.ts";
import { compileError } from "./compile_error.ts";

/** A compiled program. */
export interface Pipeline<P> {
  readonly pipeline: P;
  readonly layouts: readonly GPUBindGroupLayout[];
  readonly linked: Linked;
  /** Settles to the reason why it cannot be used, if there is one. */
  readonly fault: Promise<Error | undefined>;
}

/** The fixed state of a raster pipeline. */
export interface RasterState {
  readonly target?: GPUTextureFormat;
  /** False for a draw that leaves its target as it is. */
  readonly writesTarget?: boolean;
  readonly depthCompare: GPUCompareFunction;
  readonly depthWrite: boolean;
  readonly cullMode: GPUCullMode;
  readonly frontFace: GPUFrontFace;
}

export const DEPTH_FORMAT = "depth32float";

/** Pipelines by their shader text, so that equal code is compiled once. */
export class Pipelines {
  readonly #recent = new RecentResults<Pipeline<GPUComputePipeline | GPURenderPipeline>>(72);
  /** How many pipelines have been compiled. */
  compiled = 0;

  constructor(private readonly device: GPUDevice) {}

  compute(program: Program): Pipeline<GPUComputePipeline> {
    return this.#get(
      program,
      "compute",
      (module, [entryPoint]) =>
        this.device.createComputePipeline({
          label: entryPoint,
          layout: "auto",
          compute: { module, entryPoint },
        }),
    );
  }

  /** The program's entries are the vertex function and, if there is one, the fragment function. */
  raster(
    program: Program,
    { target, writesTarget = true, depthCompare, depthWrite, cullMode, frontFace }: RasterState,
  ): Pipeline<GPURenderPipeline> {
    return this.#get(
      program,
      [target, writesTarget, depthCompare, depthWrite, cullMode, frontFace].join(),
      (module, [vertex, fragment]) =>
        this.device.createRenderPipeline({
          layout: "auto",
          vertex: { module, entryPoint: vertex },
          fragment: fragment
            ? {
              module,
              entryPoint: fragment,
              targets: target
                ? [{ format: target, writeMask: writesTarget ? GPUColorWrite.ALL : 0 }]
                : [],
            }
            : undefined,
          primitive: { cullMode, frontFace },
          depthStencil: {
            format: DEPTH_FORMAT,
            depthWriteEnabled: depthWrite,
            depthCompare,
          },
        }),
    );
  }

  #get<P extends GPUComputePipeline | GPURenderPipeline>(
    program: Program,
    variant: string,
    create: (module: GPUShaderModule, entryPoints: readonly string[]) => P,
  ): Pipeline<P> {
    const linked = link(program);
    return this.#recent.get(linked.hash + variant, () => {
      this.compiled++;
      this.device.pushErrorScope("validation");
      const pipeline = create(
        this.device.createShaderModule({ code: linked.source.text }),
        linked.entryPoints,
      );
      const layouts = linked.groups.map((_, group) => pipeline.getBindGroupLayout(group));
      const fault = this.device.popErrorScope().then((error) =>
        error ? compileError(error.message, linked.source) : undefined
      );
      return { pipeline, layouts, linked, fault };
    }) as Pipeline<P>;
  }
}
