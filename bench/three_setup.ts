// three.js with no window. It imports nothing of ours, since a process that is timed loads it.

// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import type { StartJob, Sun } from "./start_job.ts";

type Size = StartJob["size"];

/** A renderer with shadows, and its half-float target. With no device, it opens one. */
export async function openRenderer(
  [width, height]: Size,
  device?: GPUDevice,
): Promise<{ renderer: THREE.WebGPURenderer; target: THREE.RenderTarget }> {
  const canvas = {
    width,
    height,
    style: {},
    getContext: () => ({ configure: () => {} }),
    addEventListener: () => {},
  };
  const renderer = new THREE.WebGPURenderer({
    canvas: canvas as unknown as HTMLCanvasElement,
    powerPreference: "high-performance",
    device,
  });
  await renderer.init();
  renderer.shadowMap.enabled = true;
  renderer.setClearColor(0, 0);
  const target = new THREE.RenderTarget(width, height, { type: THREE.HalfFloatType });
  renderer.setRenderTarget(target);
  return { renderer, target };
}

export function cameraOf(
  { position, target, fieldOfView }: StartJob["camera"],
  [width, height]: Size,
): THREE.Camera {
  const distance = Math.hypot(...position.map((x, axis) => x - target[axis]));
  const camera = new THREE.PerspectiveCamera(
    fieldOfView,
    width / height,
    distance / 100,
    distance * 10,
  );
  camera.position.fromArray(position);
  camera.lookAt(...target);
  return camera;
}

export function sunOf({ position, target, halfWidth: half, texels }: Sun): THREE.Object3D {
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.fromArray(position);
  sun.target.position.fromArray(target);
  sun.target.updateMatrixWorld();
  sun.castShadow = true;
  sun.shadow.mapSize.set(texels, texels);
  sun.shadow.normalBias = 4 * half / texels;
  Object.assign(sun.shadow.camera, {
    left: -half,
    right: half,
    top: half,
    bottom: -half,
    near: half,
    far: 8 * half,
  });
  return sun;
}
