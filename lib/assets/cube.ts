// The geometry of a cube map, as Vulkan and Direct3D define it.

/** In the order of a cube's layers. */
export const FACE_NAMES: readonly string[] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

/** For each face: its outward axis, then the axes along which U and V rise. */
const FRAMES = ["+x -z -y", "-x +z -y", "+y +x +z", "-y +x -z", "+z +x -y", "-z -x -y"];

/** A signed order of the axes, such as `-x +z +y`. */
const AXES = /^([+-]?[xyz]) ([+-]?[xyz]) ([+-]?[xyz])$/;

/** The axes of a cube that is looked up with world directions as they are. */
export const WORLD_AXES = "+x +y +z";

/** An axis mapping in its usual spelling. It may be given as `(−X, Z, Y)` too. */
export function checkAxes(given: string): string {
  const tidy = String(given).toLowerCase().replaceAll("−", "-").replace(/[\s(),]+/g, " ").trim();
  const axes = tidy.match(AXES)?.slice(1).map((axis) => axis.padStart(2, "+")) ?? [];
  if (new Set(axes.map((axis) => axis[1])).size === 3) return axes.join(" ");
  throw new RangeError(
    `Cannot use the axes ${JSON.stringify(given)}: name x, y and z once each, such as "-x +z +y".`,
  );
}

/** The rows of the matrix that takes a world direction to the one that a cube is looked up with. */
export function axesRows(axes: string): number[][] {
  return axes.split(" ").map(([sign, axis]) =>
    [..."xyz"].map((c) => c === axis ? Number(`${sign}1`) : 0)
  );
}

/** Nine numbers for each face: the rows that take a direction to (outward, along U, along V). */
export const FACE_ROWS: Float64Array = new Float64Array(FRAMES.flatMap(axesRows).flat());

/** The face that a direction meets. On a tie Z wins over Y, and Y over X. */
export function faceOf(x: number, y: number, z: number): number {
  const ax = Math.abs(x), ay = Math.abs(y), az = Math.abs(z);
  if (az >= ax && az >= ay) return z < 0 ? 5 : 4;
  return ay >= ax ? (y < 0 ? 3 : 2) : x < 0 ? 1 : 0;
}

/** A vector's component along one of a face's axes: 0 is outward, 1 along U, and 2 along V. */
export function alongFace(face: number, axis: number, x: number, y: number, z: number): number {
  const at = 9 * face + 3 * axis;
  return FACE_ROWS[at] * x + FACE_ROWS[at + 1] * y + FACE_ROWS[at + 2] * z;
}

/** Where a direction meets a face, from 0 to 1 along U (axis 1) or V (axis 2). */
export function faceCoordinate(
  face: number,
  axis: number,
  x: number,
  y: number,
  z: number,
): number {
  return 0.5 + 0.5 * alongFace(face, axis, x, y, z) / alongFace(face, 0, x, y, z);
}

/** The point at (u, v) of a face, on the cube from −1 to 1. */
export function cubeDirection(face: number, u: number, v: number): [number, number, number] {
  const at = (k: number): number =>
    FACE_ROWS[9 * face + k] + (2 * u - 1) * FACE_ROWS[9 * face + 3 + k] +
    (2 * v - 1) * FACE_ROWS[9 * face + 6 + k];
  return [at(0), at(1), at(2)];
}

/** The index of a texel among six faces. One step off an edge, it is the neighbouring face's. */
export function cubeTexelIndex(face: number, x: number, y: number, size: number): number {
  if (x < 0 || y < 0 || x >= size || y >= size) {
    const direction = cubeDirection(face, (x + 0.5) / size, (y + 0.5) / size);
    face = faceOf(...direction);
    x = Math.floor(size * faceCoordinate(face, 1, ...direction));
    y = Math.floor(size * faceCoordinate(face, 2, ...direction));
  }
  return (face * size + y) * size + x;
}
