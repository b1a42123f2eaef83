// What the adapter and Deno take for a job with nothing in it.

import { requestAdapter } from "../lib/render/adapter.ts";
import { loaderEnvironment } from "../lib/render/lavapipe.ts";
import { timePasses } from "./pass_timer.ts";
import { timeInTurns } from "./row.ts";

/** Names, and milliseconds. */
export async function timeFloors(): Promise<[string, number][]> {
  const device = await (await requestAdapter()).requestDevice();
  const viewOf = (format: GPUTextureFormat, size: number[]): GPUTextureView =>
    device.createTexture({ format, size, usage: GPUTextureUsage.RENDER_ATTACHMENT }).createView();
  const [shadow, depth] = [[2048, 2048], [1920, 1080]].map((size) => viewOf("depth32float", size));
  const faces = viewOf("r32uint", [1920, 1080]);
  const clear = (): void => {
    const encoder = device.createCommandEncoder();
    for (const view of [shadow, depth]) {
      encoder.beginRenderPass({
        label: "clear",
        colorAttachments: view === depth
          ? [{ view: faces, loadOp: "clear", storeOp: "store" }]
          : [],
        depthStencilAttachment: {
          view,
          depthClearValue: 0,
          depthLoadOp: "clear",
          depthStoreOp: "store",
        },
      }).end();
    }
    device.queue.submit([encoder.finish()]);
  };
  const compile = (): unknown => {
    const code = `@group(0) @binding(0) var<storage, read_write> x: f32;
      @compute @workgroup_size(1) fn main() { x = ${Math.random().toFixed(7)}; }`;
    return device.createComputePipeline({
      layout: "auto",
      compute: { module: device.createShaderModule({ code }) },
    });
  };
  const start = (): unknown =>
    new Deno.Command(Deno.execPath(), {
      args: ["eval", "await (await navigator.gpu.requestAdapter()).requestDevice()"],
      env: loaderEnvironment(),
    }).output();

  clear();
  const [waiting, compiling, starting] = await timeInTurns(
    () => device.queue.onSubmittedWorkDone(),
    compile,
    start,
  );
  return [
    ["floor: clearing the shadow map, depth and faces", (await timePasses(clear)).get("clear")!],
    ["floor: a wait for nothing", waiting],
    ["floor: a pipeline of one statement", compiling],
    ["floor: a process that opens a device and ends", starting],
  ];
}
