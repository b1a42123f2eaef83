import {
  change,
  completeMesh,
  type Frame,
  type Lab,
  modelOf,
  type Scene,
  sceneOf,
} from "@twinshade/lab";

const samples = new WeakMap<Lab, Promise<Scene>>();
let made = 0;

/** The sample in a pose that nothing has read, in a 16:9 frame of so many pixels. */
export async function freshFrame(lab: Lab, pixels = 1920 * 1080): Promise<Frame> {
  const height = Math.round(Math.sqrt(pixels * 9 / 16));
  return lab.render(
    await samples.getOrInsertComputed(lab, () => lab.sample()),
    change.size(Math.round(height * 16 / 9), height),
    change.animation("wave", 1e-3 * ++made),
  );
}

/** A bumpy sheet that faces the camera, with UVs of its own for each triangle. */
export function freshSheet(lab: Lab, triangles: number): Promise<Frame> {
  const cells = Math.round(Math.sqrt(triangles / 2)), side = cells + 1, phase = ++made;
  const uv0 = new Float32Array(2 * side ** 2).map((_, i) =>
    (i % 2 ? Math.floor((i >> 1) / side) : (i >> 1) % side) / cells
  );
  const positions = new Float32Array(3 * side ** 2).map((_, i) => {
    const at = 2 * Math.floor(i / 3), u = uv0[at], v = uv0[at + 1];
    return [u, v, 0.05 * Math.sin(9 * u + phase) * Math.sin(7 * v)][i % 3];
  });
  const steps = [0, 1, side, 1, side + 1, side];
  const indices = new Uint32Array(6 * cells ** 2).map((_, i) => {
    const cell = Math.floor(i / 6);
    return cell + Math.floor(cell / cells) + steps[i % 6];
  });
  const normals = positions.map((_, i) => Number(i % 3 === 2));
  const tangents = new Float32Array(4 * side ** 2).map((_, i) => Number(i % 4 % 3 === 0));
  const mesh = completeMesh({ name: "sheet", positions, normals, tangents, uv0, indices });
  const model = modelOf({ meshes: [mesh] });
  return lab.render(sceneOf(model, { size: [960, 540] }));
}
