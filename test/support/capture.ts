import { join } from "node:path";
import { applyChanges, change, completeMesh, textureOf, writeTexture } from "@twinshade/lab";
import type { CapturedFrame, CaptureFiles, Mesh, Scene } from "@twinshade/lab";
import { cloth, lab, stage, texture } from "./lab.ts";
import { Random } from "./random.ts";
import { ball } from "./shapes.ts";
import { floatCube } from "./textures.ts";

/** A bumpy sheet of 2·side² triangles, whose UVs are irregular, so that no flip maps them onto themselves. */
export function sheet(name: string, side: number, { x = 0, y = 0, z = 0, half = 0.5 } = {}): Mesh {
  const random = new Random(side);
  const [positions, normals, uv0, indices]: number[][] = [[], [], [], []];
  for (let row = 0; row <= side; row++) {
    for (let column = 0; column <= side; column++) {
      const [u, v] = [column, row].map((step) =>
        (step + 0.3 + random.between(0, 0.3)) / (side + 1)
      );
      positions.push(
        x + half * (2 * u - 1),
        y + half * (1 - 2 * v),
        z + 0.2 * half * Math.sin(5 * u + 2 * v),
      );
      const slope = Math.cos(5 * u + 2 * v);
      normals.push(
        ...[-0.5 * slope, 0.2 * slope, 1].map((n) => n / Math.hypot(0.5 * slope, 0.2 * slope, 1)),
      );
      uv0.push(u, v);
      const at = row * (side + 1) + column;
      if (row < side && column < side) {
        indices.push(at, at + side + 1, at + 1, at + 1, at + side + 1, at + side + 2);
      }
    }
  }
  return completeMesh({
    name,
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    uv0: new Float32Array(uv0),
    indices: new Uint32Array(indices),
  });
}

function noise(
  seed: number,
  side: number,
  low: number[],
  high: number[],
  colorSpace: "srgb" | "linear" = "linear",
) {
  const random = new Random(seed);
  return texture(
    side,
    side,
    Array.from({ length: 4 * side * side }, (_, i) => random.between(low[i % 4], high[i % 4])),
    colorSpace,
  );
}

function busyCloth(seed: number) {
  const random = new Random(seed);
  return cloth({
    slots: {
      base: noise(seed, 64, [60, 60, 60, 255], [250, 250, 250, 255], "srgb"),
      normal: noise(seed + 1, 64, [70, 70, 255, 255], [185, 185, 255, 255]),
      packed: noise(seed + 2, 64, [60, 150, 150, 90], [200, 250, 250, 170]),
      environment: floatCube(4, () => [...random.list(3, () => random.between(0, 3)), 1]),
    },
  });
}

/** A textured sheet, high on the left, and before its corner a ball whose two halves share their UVs. */
export function still(): Scene {
  return applyChanges(
    stage([
      [sheet("sheet", 10, { x: -0.2, y: 0.25, half: 0.6 }), busyCloth(1)],
      [ball("ball", { x: 0.35, y: -0.15, z: 0.4, radius: 0.3, rings: 8 }), busyCloth(5)],
    ]),
    change.size(128, 96),
    change.camera({ position: [0, 0, 3], target: [0, 0, 0], fieldOfView: 40 }),
    change.light({ direction: [-0.5, 0.5, 0.7] }),
  );
}

export const ELSEWHERE = change.group(
  "elsewhere",
  change.camera({ position: [0.9, 0.4, 2.6], fieldOfView: 44 }),
  change.size(140, 110),
);

/** Rewrites the numbers of each row after VTX and IDX: x, y, z, w, u and v. */
export async function editMeshes(
  { meshes }: CaptureFiles,
  edit: (numbers: number[]) => number[],
): Promise<void> {
  for (const path of meshes as string[]) {
    const [header, ...rows] = (await Deno.readTextFile(path)).trim().split("\r\n");
    const edited = rows.map((row) => {
      const [place, index, ...numbers] = row.split(", ");
      return [place, index, ...edit(numbers.map(Number)).map((x) => x.toFixed(5))].join(", ");
    });
    await Deno.writeTextFile(path, [header, ...edited].join("\n"));
  }
}

/** A capture of one mesh file and a black target. */
export async function captureOf(
  folder: string,
  csv: string,
  options: Partial<CaptureFiles> = {},
  side = 8,
): Promise<CapturedFrame> {
  const [color, path] = [join(folder, "color.exr"), join(folder, "draw.csv")];
  await writeTexture(
    color,
    textureOf({ width: side, height: side, data: new Float32Array(4 * side * side) }, {
      mips: false,
    }),
  );
  await Deno.writeTextFile(path, csv);
  return lab.capture({ color, meshes: path, ...options });
}
