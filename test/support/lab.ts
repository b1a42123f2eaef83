import assert from "node:assert/strict";
import {
  applyChanges,
  bindTexture,
  change,
  completeMesh,
  decodeTexture,
  FAMILIES,
  modelOf,
  openLab,
  sceneOf,
  textureOf,
} from "@twinshade/lab";
import type {
  ColorSpace,
  Frame,
  Image,
  Material,
  Mesh,
  PartialMesh,
  Scene,
  Texture,
} from "@twinshade/lab";

export const lab = await openLab();
const CLOTH = FAMILIES.cloth;

/** Asserts that numbers, or lists of them, agree within an absolute tolerance. */
export function assertNear(got: unknown, want: unknown, tolerance = 1e-6, label = ""): void {
  const flat = (value: unknown) =>
    (ArrayBuffer.isView(value) ? [...value as Float32Array] : [value].flat(3)) as number[];
  const [found, expected] = [flat(got), flat(want)];
  const agrees = found.length === expected.length &&
    expected.every((value, i) =>
      typeof found[i] === "number" && Math.abs(found[i] - value) <= tolerance
    );
  assert(agrees, `${label} got ${found}, want ${expected} within ${tolerance}`);
}

/** A square facing +Z, with UV (0, 0) at its top left. */
export function quad(
  name: string,
  { x = 0, y = 0, z = 0, half = 0.5 } = {},
  more: Partial<PartialMesh> = {},
): Mesh {
  return completeMesh({
    name,
    positions: new Float32Array([
      x - half,
      y + half,
      z,
      x + half,
      y + half,
      z,
      x - half,
      y - half,
      z,
      x + half,
      y - half,
      z,
    ]),
    uv0: new Float32Array([0, 0, 1, 0, 0, 1, 1, 1]),
    indices: new Uint32Array([0, 2, 1, 1, 2, 3]),
    ...more,
  });
}

export function texture(
  width: number,
  height: number,
  bytes: ArrayLike<number>,
  colorSpace: ColorSpace = "linear",
): Texture {
  return textureOf({ width, height, data: Uint8Array.from(bytes) }, { colorSpace });
}

export async function decodePicture(png: Uint8Array): Promise<Image> {
  return (await decodeTexture(png, { colorSpace: "srgb", mips: false })).levels[0];
}

export function cloth(
  { slots = {}, parameters = {}, state = {} }: {
    slots?: Record<string, Texture>;
    parameters?: Material["parameters"];
    state?: object;
  } = {},
): Material {
  const bound = Object.entries(slots).map(([slot, map]) => [slot, bindTexture(map)]);
  return {
    ...CLOTH,
    slots: { ...CLOTH.slots, ...Object.fromEntries(bound) },
    parameters: { ...CLOTH.parameters, ...parameters },
    state: { ...CLOTH.state, ...state },
  };
}

/**
 * Each mesh with its own material, lit from the front. The plane z = 0 fills the 64 pixels from −1
 * to 1, so a unit there is 32 pixels.
 */
export function stage(parts: [Mesh, Material?][], model: object = {}, shaders = {}): Scene {
  const meshes = parts.map(([mesh], material) => ({ ...mesh, material }));
  const materials = Object.fromEntries(
    parts.map(([{ name }, material = cloth()]) => [`${name} material`, material]),
  );
  const built = modelOf({
    meshes,
    materials: Object.keys(materials).map((name) => ({ name })),
    ...model,
  });
  return applyChanges(
    sceneOf(built, { size: [64, 64], materials, shaders }),
    change.camera({ position: [0, 0, 1], target: [0, 0, 0], fieldOfView: 90 }),
    change.light({ direction: [0, 0, 1], intensity: 1, shadowMapSize: 256 }),
  );
}

/** Shows each part's base colour and nothing else. */
export const UNLIT = change.term("cloth.color", "baseColor");

export async function pixel(frame: Frame, x: number, y: number): Promise<number[]> {
  const { width, data } = await frame.linear();
  return [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}

/** A term at a pixel, after checking that the GPU and the twin agree on it. */
export async function termAt(
  frame: Frame,
  x: number,
  y: number,
  term: string,
  tolerance = 1e-4,
): Promise<number[]> {
  const table = await frame.probe([await frame.pointAt(x, y)], term);
  assertNear(
    table.array("gpu"),
    table.array("twin"),
    tolerance,
    `${term} on the GPU against the twin:`,
  );
  return [...table.array("twin")];
}

export async function inTempFolder(use: (folder: string) => Promise<void>): Promise<void> {
  const folder = await Deno.makeTempDir({ prefix: "twinshade é " });
  try {
    await use(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
