import { cubeDirection } from "../../assets/cube.ts";
import { decodeStored } from "../../assets/files/texture_file.ts";
import { SAMPLER_DEFAULTS } from "../../assets/sampler.ts";
import { isCube, makeTexture, type Texture } from "../../assets/texture.ts";
import type { Lab } from "../../notebook/lab.ts";
import type { LookupRow } from "../../study/lookups.ts";
import { mismatches } from "./check.ts";

/** A texture or image file, and some of its texels as stored. */
export interface TextureEntry {
  readonly width: number;
  readonly height: number;
  readonly faces?: number;
  readonly mips?: number;
  readonly format?: string;
  readonly tolerance: number;
  readonly texels: readonly { face?: number; mip?: number; x: number; y: number; rgba: number[] }[];
}

const NEAREST = {
  ...SAMPLER_DEFAULTS,
  magFilter: "nearest",
  minFilter: "nearest",
  mipFilter: "nearest",
} as const;

/** Reads each texel at its centre through both samplers, so a cube's go by their directions. */
export async function checkTextureFile(
  lab: Lab,
  path: string,
  entry: TextureEntry,
): Promise<string[]> {
  const { texture, isContainer } = await decodeStored(await Deno.readFile(path), path);
  const { width, height, faces = 1, mips = 1, format, texels, tolerance } = entry;
  const shape = [
    texture.levels[0].width,
    texture.levels[0].height,
    texture.layers,
    texture.levels.length,
  ];
  const wrong = mismatches("the size, faces and mips", shape, [width, height, faces, mips], 0);
  if (isContainer && format && format.endsWith("_SRGB") !== (texture.view === "srgb")) {
    wrong.push(`the view is ${texture.view}, and the format ${format}`);
  }
  if (wrong.length > 0) return wrong;

  const asStored: Texture = makeTexture({ ...texture, view: "linear" });
  const lookups = texels.map(({ face = 0, mip = 0, x, y }) => {
    const [u, v] = [(x + 0.5) / texture.levels[mip].width, (y + 0.5) / texture.levels[mip].height];
    return isCube(texture)
      ? { at: cubeDirection(face % 6, u, v), lod: mip, layer: Math.floor(face / 6) }
      : { at: [u, v], lod: mip, layer: face };
  });
  const rows = (await lab.lookUp(asStored, NEAREST, lookups)).objects() as LookupRow[];
  return texels.flatMap(({ face = 0, mip = 0, x, y, rgba }, i) =>
    (["twin", "gpu"] as const).flatMap((side) =>
      mismatches(
        `texel (${x}, ${y}) of face ${face}, mip ${mip}, on the ${side === "gpu" ? "GPU" : side}`,
        (["R", "G", "B", "A"] as const).map((channel) => rows[i][`${side}${channel}`]),
        rgba,
        tolerance,
      )
    )
  );
}
