// Timestamp queries round every draw pass and dispatch, put in from outside so that they serve a peer too.

const MOST_STAMPS = 4096;

/** The passes of some work, which is all on one device. */
interface Timed {
  readonly labels: string[];
  device?: GPUDevice;
  queries?: GPUQuerySet;
}

let timed: Timed | undefined;

function stamps({ queries, labels }: Timed, label: string): GPUComputePassTimestampWrites {
  const first = 2 * (labels.push(label) - 1);
  return { querySet: queries!, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
}

/** Call it before any device is opened. */
export function installPassTimer(): void {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function ({ requiredFeatures = [], ...rest } = {}) {
    const features = [...requiredFeatures, "timestamp-query" as const];
    return await requestDevice.call(this, { ...rest, requiredFeatures: features });
  };

  const { createCommandEncoder } = GPUDevice.prototype;
  GPUDevice.prototype.createCommandEncoder = function (descriptor): GPUCommandEncoder {
    if (timed && !timed.device) {
      timed.device = this;
      timed.queries = this.createQuerySet({ type: "timestamp", count: MOST_STAMPS });
    }
    return createCommandEncoder.call(this, descriptor);
  };

  const { beginRenderPass, beginComputePass } = GPUCommandEncoder.prototype;
  GPUCommandEncoder.prototype.beginRenderPass = function (descriptor) {
    const timestampWrites = timed && stamps(timed, descriptor.label ?? "draw");
    return beginRenderPass.call(this, { ...descriptor, timestampWrites });
  };
  // Only a pass can be timed, so each dispatch gets one of its own.
  GPUCommandEncoder.prototype.beginComputePass = function (descriptor) {
    if (!timed) return beginComputePass.call(this, descriptor);
    let pipeline: GPUComputePipeline;
    const groups: GPUBindGroup[] = [];
    const alone = (dispatch: (pass: GPUComputePassEncoder) => void): void => {
      const timestampWrites = stamps(timed!, pipeline.label.replace(/_g\d+$/, ""));
      const pass = beginComputePass.call(this, { timestampWrites });
      pass.setPipeline(pipeline);
      groups.forEach((group, index) => pass.setBindGroup(index, group));
      dispatch(pass);
      pass.end();
    };
    return {
      setPipeline: (given: GPUComputePipeline) => pipeline = given,
      setBindGroup: (index: number, group: GPUBindGroup) => groups[index] = group,
      dispatchWorkgroups: (x: number, y?: number) => alone((pass) => pass.dispatchWorkgroups(x, y)),
      dispatchWorkgroupsIndirect: (counts: GPUBuffer, offset: number) =>
        alone((pass) => pass.dispatchWorkgroupsIndirect(counts, offset)),
      end: () => {},
    } as unknown as GPUComputePassEncoder;
  };
}

/** The milliseconds that each pass of some work takes, summed by label. */
export async function timePasses(work: () => unknown): Promise<Map<string, number>> {
  timed = { labels: [] };
  await work();
  const { device, queries, labels } = timed as Required<Timed>;
  timed = undefined;

  const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const [resolved, staging] = [QUERY_RESOLVE | COPY_SRC, COPY_DST | MAP_READ]
    .map((usage) => device.createBuffer({ size: 8 * MOST_STAMPS, usage }));
  const encoder = device.createCommandEncoder();
  encoder.resolveQuerySet(queries, 0, 2 * labels.length, resolved, 0);
  encoder.copyBufferToBuffer(resolved, 0, staging, 0, staging.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const nanoseconds = new BigInt64Array(staging.getMappedRange());
  const totals = new Map<string, number>();
  labels.forEach((label, i) => {
    const taken = Number(nanoseconds[2 * i + 1] - nanoseconds[2 * i]) / 1e6;
    totals.set(label, (totals.get(label) ?? 0) + taken);
  });
  staging.unmap();
  queries.destroy();
  return totals;
}
