import type { Mesh, Scene } from "@twinshade/lab";
// @ts-types="@types/three/webgpu"
import * as THREE from "three/webgpu";
import { planFrame } from "../lib/scene/frame_plan.ts";
import { transformIn } from "../lib/scene/pose.ts";
import type { Sun } from "./start_job.ts";
import { materialOf } from "./three_material.ts";
import { cameraOf, sunOf } from "./three_setup.ts";

/** A scene's model, camera and lights as three.js objects. */
export function threeScene(
  scene: Scene,
): { root: THREE.Object3D; camera: THREE.Camera; nodes: THREE.Bone[] } {
  const { model, camera: lens, size } = scene;
  const root = new THREE.Scene();
  const nodes: THREE.Bone[] = [];
  for (const saved of model.nodes) {
    const { translation, rotation, scale } = transformIn(scene.pose, saved);
    const node = new THREE.Bone();
    node.position.fromArray(translation);
    node.quaternion.fromArray(rotation);
    node.scale.fromArray(scale);
    (nodes[saved.parent] ?? root).add(node);
    nodes.push(node);
  }
  const skeletons = model.skins.map(({ joints, inverseBinds }) =>
    new THREE.Skeleton(
      joints.map((joint) => nodes[joint]),
      joints.map((_, i) => new THREE.Matrix4().fromArray(inverseBinds, i * 16)),
    )
  );

  model.meshes.forEach((mesh, i) => {
    const { material } = scene.parts[i];
    const object = new (mesh.skin === undefined ? THREE.Mesh : THREE.SkinnedMesh)(
      geometryOf(mesh),
      materialOf(material),
    );
    Object.assign(object, {
      castShadow: material.state.castsShadow,
      receiveShadow: true,
      frustumCulled: false,
    });
    if (object instanceof THREE.SkinnedMesh) {
      object.bind(skeletons[mesh.skin!], new THREE.Matrix4());
    }
    (mesh.skin === undefined ? nodes[mesh.node] : root).add(object);
  });

  const camera = cameraOf(lens, size);
  root.add(sunOf(sunIn(scene)), new THREE.AmbientLight(0xffffff, 0.6));
  for (const { position, color, intensity, range } of Object.values(scene.localLights)) {
    const lamp = new THREE.PointLight(new THREE.Color(...color), intensity, range);
    lamp.position.fromArray(position);
    root.add(lamp);
  }
  return { root, camera, nodes };
}

/** A light whose shadow map covers what ours does. */
export function sunIn(scene: Scene): Sun {
  const { eye, backward, worldToClip: m, size } = planFrame(scene).shadows.shadow!.view;
  return {
    position: eye,
    target: [eye[0] - backward[0], eye[1] - backward[1], eye[2] - backward[2]] as const,
    halfWidth: 1 / Math.hypot(m[0], m[4], m[8]),
    texels: size[0],
  };
}

function geometryOf(mesh: Mesh): THREE.BufferGeometry {
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(mesh.indices, 1));
  const set = (name: string, data: THREE.TypedArray, width: number): unknown =>
    geometry.setAttribute(name, new THREE.BufferAttribute(data, width));
  set("position", mesh.positions, 3);
  set("normal", mesh.normals, 3);
  set("tangent", mesh.tangents, 4);
  set("uv", mesh.uv0, 2);
  if (mesh.skin === undefined) return geometry;

  const count = mesh.positions.length / 3;
  const width = mesh.weights.length / count;
  const firstFour = (data: Float32Array): Float32Array =>
    new Float32Array(count * 4).map((_, i) => i % 4 < width ? data[(i >> 2) * width + i % 4] : 0);
  set("skinIndex", new Uint16Array(firstFour(mesh.joints)), 4);
  set("skinWeight", firstFour(mesh.weights), 4);
  return geometry;
}
