import type { Scene } from "@twinshade/lab";
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { requestAdapter } from "../lib/render/adapter.ts";
import { threeScene } from "./three_scene.ts";

/** three.js's WebGPU renderer, drawing a scene to a half-float target with no window. */
export interface ThreePeer {
  /** Sets one node's rotation, and submits a frame. */
  draw(node: number, rotation: readonly number[]): void;
  finish(): Promise<void>;
  /** The last frame's RGBA. */
  read(): Promise<Float16Array>;
}

export async function openThree(scene: Scene): Promise<ThreePeer> {
  const [width, height] = scene.size;
  const device = await (await requestAdapter()).requestDevice();
  // three.js redraws shadows and skeletons only once for each animation frame.
  let tick = (): void => {};
  Object.assign(globalThis, {
    requestAnimationFrame: (callback: () => void) => tick = callback,
    cancelAnimationFrame: () => {},
  });
  const canvas = {
    width,
    height,
    style: {},
    getContext: () => ({ configure: () => {} }),
    addEventListener: () => {},
  };

  const renderer = new THREE.WebGPURenderer({
    canvas: canvas as unknown as HTMLCanvasElement,
    device,
  });
  await renderer.init();
  renderer.shadowMap.enabled = true;
  renderer.setClearColor(0, 0);
  const target = new THREE.RenderTarget(width, height, { type: THREE.HalfFloatType });
  renderer.setRenderTarget(target);
  const { root, camera, nodes } = threeScene(scene);
  return {
    draw(node, rotation) {
      nodes[node].quaternion.fromArray([...rotation]);
      tick();
      renderer.render(root, camera);
    },
    finish: () => device.queue.onSubmittedWorkDone(),
    read: async () =>
      new Float16Array(
        (await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height)).buffer,
      ),
  };
}
