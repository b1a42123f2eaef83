// Reads the files of another program's frame.

import { z } from "zod";
import {
  cite,
  COLOR_TARGET_SCHEMA,
  type ColorTarget,
  readColorTarget,
  readStoredImage,
} from "../../assets/color_target.ts";
import { decodeMeshCsv } from "../../assets/mesh_csv.ts";
import { FORMATS } from "../../assets/texels/formats.ts";
import { PART_NAMES_SCHEMA } from "../../scene/parts.ts";
import { checked } from "../../support/checked.ts";
import type { Citation } from "../source.ts";
import type { ExportedDraw, VConvention } from "./draw_layout.ts";
import type { DepthTarget, Targets } from "./orientation.ts";

/** Each of these is worked out from the file unless it is given. */
const LAYOUT_SCHEMA = z.strictObject({
  /** Such as `TEXCOORD0` or `TEXCOORD1.zw`. */
  uv: z.string().optional(),
  /** The attribute that holds the clip position. */
  position: z.string().optional(),
  topology: z.enum(["list", "strip"]).optional(),
  /** How far apart two UVs may be, and still be one. */
  tolerance: z.number().positive().optional(),
});

const MESH_SCHEMA = z.union([
  z.string().transform((path) => ({ path })),
  LAYOUT_SCHEMA.extend({ path: z.string(), part: PART_NAMES_SCHEMA }),
]);

const PIXEL = z.int().min(0);

const CAPTURE_SCHEMA = COLOR_TARGET_SCHEMA.extend(LAYOUT_SCHEMA.shape).extend({
  color: z.string(),
  depth: z.string().optional(),
  /** RenderDoc's CSV of the vertex shader's output, one for each draw. */
  meshes: z.union([MESH_SCHEMA.transform((one) => [one]), z.array(MESH_SCHEMA)]).default([]),
  /** The model's V is the capture's, 1 less it, or its negative. */
  v: z.enum(["same", "flipped", "negated"]).optional(),
  /** Whether clip Y points to the target's top row. */
  clipY: z.enum(["up", "down"]).optional(),
  /** Left, top, width and height. By default, the whole target. */
  viewport: z.tuple([PIXEL, PIXEL, PIXEL.min(1), PIXEL.min(1)]).optional(),
  /** Set by `frame.plant`, and recorded in manifests. */
  planted: z.boolean().default(false),
});

/** The files of another program's frame, and how `lab.capture` reads them. */
export type CaptureFiles = z.input<typeof CAPTURE_SCHEMA>;

/** A capture as its files hold it. */
export interface CaptureData {
  readonly color: ColorTarget;
  readonly targets: Targets;
  readonly hasStatedViewport: boolean;
  readonly draws: readonly (Omit<ExportedDraw, "parts"> & { readonly part?: string | string[] })[];
  readonly v?: VConvention;
  readonly citation: Citation;
}

export async function readCapture(files: CaptureFiles): Promise<CaptureData> {
  const {
    color: colorPath,
    depth: depthPath,
    domain,
    preExposure,
    meshes,
    v,
    clipY,
    viewport,
    planted,
    ...layout
  } = checked(CAPTURE_SCHEMA, files, "read the capture");
  const color = await readColorTarget(colorPath, { domain, preExposure });
  const { width, height } = color.image;
  const depth = depthPath === undefined ? undefined : await readStoredImage(depthPath);
  if (depth && (depth.image.width !== width || depth.image.height !== height)) {
    throw new RangeError(
      `Cannot read the capture: its depth is ${depth.image.width}×${depth.image.height}, and its colour ${width}×${height}.`,
    );
  }
  const [x, y, columns, rows] = viewport ?? [0, 0, width, height];
  if (x + columns > width || y + rows > height) {
    throw new RangeError(
      `Cannot read the capture: its viewport reaches beyond its ${width}×${height} pixels.`,
    );
  }
  const draws = await Promise.all(meshes.map(async ({ path, ...own }) => {
    const bytes = await Deno.readFile(path);
    const file = cite(path, bytes);
    return {
      ...layout,
      ...own,
      file,
      csv: decodeMeshCsv(new TextDecoder().decode(bytes), file.name),
    };
  }));
  return {
    color,
    targets: {
      color: color.image,
      depth: depth && depthTargetOf(depth),
      viewport: { x, y, width: columns, height: rows },
      clipY,
    },
    hasStatedViewport: viewport !== undefined,
    draws,
    v,
    citation: {
      files: [color, depth ?? [], draws].flat().map(({ file }) => file),
      domain: color.domain,
      preExposure,
      planted,
    },
  };
}

function depthTargetOf(
  { image, format, file }: Awaited<ReturnType<typeof readStoredImage>>,
): DepthTarget {
  const { numeric, fields } = FORMATS[format];
  const bits = fields[0]?.bits ?? 0;
  if (bits < 16 || (numeric !== "unorm" && bits < 32)) {
    throw new RangeError(
      `Cannot use ${file.name} as depth: ${format} is too coarse. Save it as DDS, or as EXR in 32 bits.`,
    );
  }
  // A float file may have been made from a 24-bit buffer.
  return { image, step: 2 ** -Math.min(bits, 24) };
}
