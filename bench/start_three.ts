// A process that draws a model once with three.js alone. `bench/start.ts` times it.

import { pathToFileURL } from "node:url";
// @ts-types="@types/three/addons/loaders/GLTFLoader.js"
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { report, type StartJob } from "./start_job.ts";
import { cameraOf, openRenderer, sunOf } from "./three_setup.ts";

const { model, size: [width, height], camera: lens, sun: light }: StartJob = JSON.parse(
  Deno.args[0],
);

// What a browser has and Deno lacks.
Object.assign(globalThis, { requestAnimationFrame: () => 0, cancelAnimationFrame: () => {} });
GPUQueue.prototype.copyExternalImageToTexture = function ({ source }, destination, size) {
  const bitmap = source as ImageBitmap & Record<symbol, () => Uint8Array<ArrayBuffer>>;
  const rgba = asRgba(bitmap[Symbol.for("Deno_bitmapData")](), bitmap.width * bitmap.height);
  this.writeTexture(destination, rgba, { bytesPerRow: 4 * bitmap.width }, size as GPUExtent3D);
};

/** A bitmap keeps its file's channels: grey, grey and alpha, RGB or RGBA. */
function asRgba(bytes: Uint8Array<ArrayBuffer>, count: number): ArrayBufferView<ArrayBuffer> {
  const channels = bytes.length / count;
  if (channels === 4) return bytes;
  const [words, step] = [new Uint32Array(count), channels === 3 ? 1 : 0];
  for (let i = 0, at = 0; i < count; i++, at += channels) {
    const alpha = channels === 2 ? bytes[at + 1] : 255;
    words[i] = bytes[at] | bytes[at + step] << 8 | bytes[at + 2 * step] << 16 | alpha << 24;
  }
  return words;
}

const [gltf, { renderer, target }] = await Promise.all([
  new GLTFLoader().loadAsync(pathToFileURL(model).href),
  openRenderer([width, height]),
]);

const toonMaterials = new Map<THREE.Material, THREE.Material>();
gltf.scene.traverse((object) => {
  if (!(object instanceof THREE.Mesh)) return;
  const {
    color,
    map,
    normalMap = null,
    aoMap,
    opacity,
    transparent,
    alphaTest,
    side,
    vertexColors,
  } = object.material;
  object.material = toonMaterials.getOrInsertComputed(
    object.material,
    () =>
      new THREE.MeshToonNodeMaterial({
        color,
        map,
        normalMap,
        aoMap,
        opacity,
        transparent,
        alphaTest,
        side,
        vertexColors,
      }),
  );
  // Culling would skin every vertex on the CPU to find the bounds.
  Object.assign(object, { castShadow: true, receiveShadow: true, frustumCulled: false });
});
// VRM 0.x faces backwards.
if (gltf.parser.json.extensions?.VRM) gltf.scene.rotation.y = Math.PI;

const scene = new THREE.Scene().add(
  gltf.scene,
  sunOf(light),
  new THREE.AmbientLight(0xffffff, 0.6),
);
renderer.render(scene, cameraOf(lens, [width, height]));
await report(
  new Float16Array(
    (await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height)).buffer,
  ),
);
