// Any texture or image file, told apart by its first bytes.

import { extname } from "node:path";
import { z } from "zod";
import { checked, messageOf } from "../../support/checked.ts";
import { checkAxes } from "../cube.ts";
import type { ColorSpace } from "../srgb.ts";
import { decodeImage } from "../texel_values.ts";
import { FORMATS, type TextureFormat } from "../texels/formats.ts";
import {
  checkTexture,
  COLOR_SPACE_SCHEMA,
  describeTexture,
  FORMAT_SCHEMA,
  makeTexture,
  type Texture,
} from "../texture.ts";
import { completeMips, convertTexture, generateMips, sliceTexture } from "../texture_tools.ts";
import { decodeDds, encodeDds } from "./dds.ts";
import { decodeExr, encodeExr } from "./exr.ts";
import { decodePicture } from "./picture_pool.ts";
import type { PictureJob } from "./pictures.ts";
import { encodePng } from "./png.ts";
import { decodeRadiance } from "./radiance.ts";
import { decodeTga } from "./tga.ts";

export const READ_SCHEMA = z.strictObject({
  /** The view. PNG, JPEG, TGA and WebP need it; DDS and KTX2 state their own. */
  colorSpace: COLOR_SPACE_SCHEMA.optional(),
  /** False keeps only the first level. By default DDS and KTX2 keep their own mips, and images get a chain. */
  mips: z.boolean().optional(),
  /** For a cube, the world's axes that make up a lookup direction, such as `-x +z +y`. */
  axes: z.string().optional(),
  /** For a DDS file whose header does not settle it, the format of its bytes. */
  format: FORMAT_SCHEMA.optional(),
});

/** How `readTexture` and `decodeTexture` take a file's bytes. */
export type ReadTextureOptions = z.input<typeof READ_SCHEMA>;

interface Reader {
  readonly name: string;
  readonly signature: RegExp;

  readonly isContainer?: boolean;
  decode(
    bytes: Uint8Array,
    format?: TextureFormat,
    mipSpace?: ColorSpace,
  ): Texture | Promise<Texture>;
}

function pictureReader(type: PictureJob["type"]): Reader["decode"] {
  return async (bytes, _format, mipSpace) =>
    makeTexture({
      ...await decodePicture({ bytes, type, mipSpace }),
      kind: "2d",
      layers: 1,
      view: "linear",
    });
}

/** Signatures are matched on the first bytes, in hexadecimal. */
const READERS: readonly Reader[] = [
  { name: "DDS", signature: /^44445320/, isContainer: true, decode: decodeDds },
  {
    name: "KTX2",
    signature: /^ab4b5458203230/,
    isContainer: true,
    decode: async (bytes) => (await import("./ktx2.ts")).decodeKtx2(bytes),
  },
  { name: "PNG", signature: /^89504e47/, decode: pictureReader("image/png") },
  { name: "JPEG", signature: /^ffd8ff/, decode: pictureReader("image/jpeg") },
  { name: "WebP", signature: /^52494646.{8}57454250/, decode: pictureReader("image/webp") },
  { name: "EXR", signature: /^762f3101/, decode: decodeExr },
  { name: "Radiance HDR", signature: /^233f/, decode: decodeRadiance },
  // TGA has no signature, only few legal values for its colour map, its type and its depth.
  { name: "TGA", signature: /^..0[01]0[1239ab].{26}(08|0f|10|18|20)/, decode: decodeTga },
];

/** Reads a DDS, KTX2, PNG, JPEG, TGA, WebP, EXR or Radiance HDR file, with its texels as stored. */
export async function readTexture(
  path: string | URL,
  options?: ReadTextureOptions,
): Promise<Texture> {
  return await decodeTexture(await Deno.readFile(path), options, String(path));
}

/** `readTexture` for a file's bytes. `label` names it in errors. */
export async function decodeTexture(
  bytes: Uint8Array,
  options: ReadTextureOptions = {},
  label = "the texture",
): Promise<Texture> {
  const { format, ...rest } = checked(READ_SCHEMA, options, `read ${label}`);
  const mipSpace = rest.mips === false ? undefined : rest.colorSpace;
  return withOptions(await decodeStored(bytes, label, format, mipSpace), rest, label);
}

/** Just what a file holds. A container states its own view and mips. */
interface Stored {
  readonly texture: Texture;
  readonly isContainer: boolean;
}

export function withOptions(
  { texture: stored, isContainer }: Stored,
  { colorSpace, mips, axes }: ReadTextureOptions,
  label: string,
): Texture {
  if (!isContainer && !colorSpace && FORMATS[stored.format].numeric === "unorm") {
    throw new TypeError(
      `Cannot read ${label}: it does not say if it holds colour or data. Give { colorSpace: "srgb" } or { colorSpace: "linear" }.`,
    );
  }
  const texture = checkTexture(
    { ...stored, view: colorSpace ?? stored.view, axes: axes && checkAxes(axes) },
    `read ${label}`,
  );
  if (mips === false) return sliceTexture(texture, { mips: 1 });
  if (!isContainer) return completeMips(texture);
  return mips && texture.levels.length === 1 ? generateMips(texture) : texture;
}

/** With a `mipSpace`, which must be the view that it then gets, a picture comes with some of its mips. */
export async function decodeStored(
  bytes: Uint8Array,
  label: string,
  format?: TextureFormat,
  mipSpace?: ColorSpace,
): Promise<Stored> {
  try {
    const start = bytes.subarray(0, 18).toHex();
    const reader = READERS.find(({ signature }) => signature.test(start));
    if (!reader) throw new Error(`it is none of ${READERS.map(({ name }) => name).join(", ")}`);
    if (format && reader.name !== "DDS") throw new Error("only a DDS file can be given a format");
    return {
      texture: await reader.decode(bytes, format, mipSpace),
      isContainer: reader.isContainer ?? false,
    };
  } catch (cause) {
    throw new Error(`Cannot read ${label}: ${messageOf(cause).replace(/\.$/, "")}.`, { cause });
  }
}

/** Writes a texture as `.dds`, or the first mip of a 2D one as `.png` or `.exr`. */
export async function writeTexture(path: string, given: Texture): Promise<void> {
  await Deno.writeFile(path, await encodeTexture(given, extname(path).slice(1).toLowerCase()));
}

/** The bytes of a `dds`, `png` or `exr` file. */
export async function encodeTexture(given: Texture, type: string): Promise<Uint8Array> {
  const texture = checkTexture(given, "write a texture");
  if (type === "dds") return encodeDds(texture);
  if (type !== "png" && type !== "exr") {
    throw new RangeError(`Cannot write a texture as ".${type}": use .dds, .png or .exr.`);
  }
  const refusal = `Cannot write ${describeTexture(texture)} as .${type}`;
  if (texture.layers > 1) {
    throw new RangeError(`${refusal}: use .dds, or take one layer with sliceTexture.`);
  }
  if (type === "exr") return await encodeExr(decodeImage(texture, 0, 0));

  const { numeric, expandsTo, fields } = FORMATS[texture.format];
  if (numeric !== "unorm" || fields.some(({ bits }) => bits > 16)) {
    throw new RangeError(`${refusal}, which would lose values: use .exr or .dds.`);
  }
  const isBytes = expandsTo === "rgba8unorm";
  const { levels } = convertTexture(
    sliceTexture(texture, { mips: 1 }),
    isBytes ? "rgba8unorm" : "rgba16unorm",
  );
  return encodePng(levels[0], isBytes ? 8 : 16);
}
