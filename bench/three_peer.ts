import type { Scene } from "@twinshade/lab";
// @ts-types="@types/three/tsl"
import { materialColor } from "three/tsl";
// @ts-types="@types/three/webgpu"
import type * as THREE from "three/webgpu";
import { requestAdapter } from "../lib/render/adapter.ts";
import type { Rectangle } from "../lib/scene/frame_plan.ts";
import { materialOf } from "./three_material.ts";
import { threeScene } from "./three_scene.ts";
import { openRenderer } from "./three_setup.ts";

/** three.js's WebGPU renderer, drawing a scene to a half-float target with no window. */
export interface ThreePeer {
  turn(node: number, rotation: readonly number[]): void;
  /** Sets the colour of some parts' materials, which is a uniform. */
  tint(parts: readonly number[], color: readonly number[]): void;
  /** Writes a factor into the code of some parts' materials. */
  recompile(parts: readonly number[], factor: number): void;
  /** Submits a frame. */
  draw(): void;
  finish(): Promise<void>;
  /** The last frame's RGBA, or a rectangle of it. */
  read(area?: Rectangle): Promise<Float16Array>;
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
  const { renderer, target } = await openRenderer(scene.size, device);
  const { root, camera, nodes } = threeScene(scene);
  const materialsOf = (parts: readonly number[]): Set<THREE.MeshToonNodeMaterial> =>
    new Set(
      parts.map((part) => materialOf(scene.parts[part].material) as THREE.MeshToonNodeMaterial),
    );
  return {
    turn: (node, rotation) => nodes[node].quaternion.fromArray([...rotation]),
    tint: (parts, color) =>
      materialsOf(parts).forEach((material) => material.color.fromArray([...color])),
    recompile: (parts, factor) =>
      materialsOf(parts).forEach((material) =>
        Object.assign(material, { colorNode: materialColor.mul(factor), needsUpdate: true })
      ),
    draw() {
      tick();
      renderer.render(root, camera);
    },
    finish: () => device.queue.onSubmittedWorkDone(),
    read: async (area = { x: 0, y: 0, width, height }) =>
      new Float16Array(
        (await renderer.readRenderTargetPixelsAsync(
          target,
          area.x,
          area.y,
          area.width,
          area.height,
        )).buffer,
      ),
  };
}
