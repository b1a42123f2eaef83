// Writes a frame as the files of a foreign capture, to prove a method on a known answer.

import { join } from "node:path";
import { z } from "zod";
import { writeTexture } from "../../assets/files/texture_file.ts";
import { encodeMeshCsv } from "../../assets/mesh_csv.ts";
import { singleImage } from "../../assets/texture.ts";
import { textureOf } from "../../assets/texture_tools.ts";
import { planFrame } from "../../scene/frame_plan.ts";
import { hostsOf, PART_NAMES_SCHEMA } from "../../scene/parts.ts";
import { isBlended } from "../../scene/render_state.ts";
import type { Scene } from "../../scene/scene.ts";
import { checked } from "../../support/checked.ts";
import { bytesOf } from "../../support/hash.ts";
import { scramble } from "../../support/statistics.ts";
import { indicesUpTo } from "../../twin/vertices.ts";
import type { Surveyor } from "../points.ts";
import type { Readings } from "../readings.ts";
import type { CaptureFiles } from "./capture_files.ts";

const PLANT_SCHEMA = z.strictObject({
  /** By default, a new temporary one. Every file's name starts with `planted-`. */
  folder: z.string().optional(),
  /** Whose meshes to write. By default, every visible part's. */
  part: PART_NAMES_SCHEMA,
  preExposure: z.number().positive().default(0.25),
});

/** Where `frame.plant` writes, which parts' meshes, and with what pre-exposure. */
export type PlantOptions = z.input<typeof PLANT_SCHEMA>;

/** The files are in centimetres, with the near plane at this share of the way to the camera's target. */
const [UNITS, NEAR_SHARE] = [100, 0.01];

/** As a Direct3D game's would be: V flipped, triangles shuffled, corners rotated, five decimals. */
export async function plantCapture(
  readings: Readings,
  scene: Scene,
  options: PlantOptions = {},
): Promise<CaptureFiles> {
  const { folder: given, part, preExposure } = checked(PLANT_SCHEMA, options, "plant a capture");
  const { model, camera, size: [width, height] } = scene;
  const parts = hostsOf(model, part).filter((part) => scene.parts[part].material.state.visible);
  const [surveyor, linear] = await Promise.all([readings.surveyor(scene), readings.linear(scene)]);
  const near = NEAR_SHARE *
    Math.hypot(...camera.position.map((x, axis) => x - camera.target[axis]));
  const folder = given ?? await Deno.makeTempDir({ prefix: "twinshade-" });
  await Deno.mkdir(folder, { recursive: true });
  const [color, depth] = ["color.exr", "depth.dds"].map((name) => join(folder, `planted-${name}`));
  const exposed = linear.data.map((value, i) => i % 4 === 3 ? value : value * preExposure);
  await writeTexture(color, textureOf({ width, height, data: exposed }, { mips: false }));
  await writeTexture(
    depth,
    singleImage("r32float", { width, height, data: bytesOf(depthsOf(surveyor, near)) }),
  );

  const { ranges, vertexCount, bindings: { indices, attributes } } = planFrame(scene).geometry;
  const clip = surveyor.twin.shared("surface::clipPosition").batch(indicesUpTo(vertexCount));
  const { uv0 } = attributes.members;
  const meshes = await Promise.all(parts.map(async (part) => {
    const { firstTriangle, triangleCount } = ranges[part];
    const corners = [...indicesUpTo(triangleCount, firstTriangle)]
      .sort((a, b) => scramble(0, a, 0) - scramble(0, b, 0))
      .flatMap((triangle) =>
        [0, 1, 2].map((corner) => indices[3 * triangle + (corner + triangle) % 3])
      );
    const path = join(folder, `planted-draw-${part}.csv`);
    await Deno.writeTextFile(
      path,
      encodeMeshCsv(corners, {
        SV_POSITION: (at) =>
          [clip[4 * at], clip[4 * at + 1], clip[4 * at + 3] - near, clip[4 * at + 3]].map((x) =>
            UNITS * x
          ),
        TEXCOORD0: (at) => [uv0[2 * at], 1 - uv0[2 * at + 1]],
      }),
    );
    return path;
  }));
  return { color, depth, meshes, preExposure, planted: true };
}

function depthsOf(surveyor: Surveyor, near: number): Float32Array {
  const { twin, layers: { width, height, starts, faces } } = surveyor;
  return new Float32Array(width * height).map((_, pixel) => {
    const face = faces[starts[pixel]];
    if (
      starts[pixel] === starts[pixel + 1] ||
      isBlended(twin.plan.scene.parts[surveyor.partOf(face)].material.state)
    ) return 1;
    return 1 - near / surveyor.distanceOf(face, pixel % width, Math.floor(pixel / width));
  });
}
