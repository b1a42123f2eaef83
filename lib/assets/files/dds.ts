// DDS, after Microsoft's "Programming Guide for DDS". No package reads its cubes and arrays.

import { Buffer } from "node:buffer";
import { bytesOf } from "../../support/hash.ts";
import {
  bandBytes,
  formatOfCode,
  FORMATS,
  imageBytes,
  type TextureFormat,
} from "../texels/formats.ts";
import {
  bytesByLayer,
  isCube,
  kindOf,
  type Level,
  levelSizes,
  makeTexture,
  shapeOf,
  type Texture,
} from "../texture.ts";
import { convertTexture } from "../texture_tools.ts";
import { HAS_FOUR_CC, legacyFormat } from "./dds_formats.ts";

/** Positions in the file, in 32-bit words. Those from `dxgi` on are the DX10 extension's. */
const AT = {
  magic: 0,
  size: 1,
  flags: 2,
  height: 3,
  width: 4,
  pitch: 5,
  depth: 6,
  mips: 7,
  writer: 17,
  formatSize: 19,
  formatFlags: 20,
  fourCc: 21,
  caps: 27,
  caps2: 28,
  dxgi: 32,
  dimension: 33,
  misc: 34,
  arraySize: 35,
};
const [LEGACY_BYTES, DX10_BYTES] = [128, 148];
const [MAGIC, DX10, NVTT] = [0x20534444, 0x30315844, 0x5454564e];
const [CUBE, ALL_FACES, VOLUME] = [0x200, 0xfc00, 0x200000];
const [DX10_CUBE, DX10_2D, DX10_3D] = [0x4, 3, 4];

/** Reads a DDS file's texels as they are stored. `asFormat` overrides the header's format. */
export function decodeDds(bytes: Uint8Array, asFormat?: TextureFormat): Texture {
  const header = new Uint32Array(DX10_BYTES / 4);
  bytesOf(header).set(bytes.subarray(0, DX10_BYTES));
  const isDx10 = header[AT.fourCc] === DX10;
  if (bytes.length <= (isDx10 ? DX10_BYTES : LEGACY_BYTES)) {
    throw new RangeError("it ends in its header");
  }
  const payload = bytes.subarray(isDx10 ? DX10_BYTES : LEGACY_BYTES);
  const caps = header[AT.caps2];
  if ((isDx10 ? header[AT.dimension] === DX10_3D : caps & VOLUME) && header[AT.depth] > 1) {
    throw new RangeError("it is a volume texture, and only 2D textures, arrays and cubes are read");
  }
  if (!isDx10 && caps & CUBE && (caps & ALL_FACES) !== ALL_FACES && caps & ALL_FACES) {
    throw new RangeError("it is a cube with faces missing");
  }

  const stated = isDx10 ? formatOfCode("dxgi", header[AT.dxgi]) : undefined;
  if (isDx10 && !stated && !asFormat) {
    throw new RangeError(
      `its DXGI format, ${
        header[AT.dxgi]
      }, is integer, video, ASTC or of an unknown type. To read its bytes as another, give { format }`,
    );
  }
  const { format, note } = asFormat || stated
    ? { format: asFormat ?? stated!.format, note: undefined }
    : legacyFormatOf(header);
  const areFaces = Boolean(caps & CUBE || isDx10 && header[AT.misc] & DX10_CUBE);
  const [width, height, mips] = [header[AT.width], header[AT.height] || 1, header[AT.mips] || 1];
  const sizes = levelSizes({ format, kind: "2d", width, height, layers: 1, mips });
  const chainBytes = sizes.reduce((sum, { bytes }) => sum + bytes, 0);

  const elements = isDx10 && header[AT.arraySize] || 1;
  // Some writers count a cube's faces where they should count cubes.
  const countsFaces = elements % 6 === 0 && payload.length === elements * chainBytes;
  const layers = areFaces && !countsFaces ? 6 * elements : elements;
  if (asFormat ? payload.length !== layers * chainBytes : payload.length < layers * chainBytes) {
    throw new RangeError(
      `it holds ${payload.length} bytes of texels, but ${layers} × ${width}×${height} ${format} with ${mips} mips needs ${
        layers * chainBytes
      }`,
    );
  }
  const levels = splitLevels(payload, format, sizes, layers);
  return makeTexture({
    format,
    kind: kindOf(layers, areFaces),
    layers,
    levels,
    view: stated?.view ?? "linear",
    note,
  });
}

/** D3DX wrote the red and blue masks of 10-bit formats exchanged, and all but NVIDIA's tools follow it. */
function legacyFormatOf(header: Uint32Array): { format: TextureFormat; note?: string } {
  const format = legacyFormat(header.subarray(AT.formatFlags));
  if (!format.endsWith("10a2unorm") || header[AT.writer] === NVTT) return { format };
  const meant = format === "rgb10a2unorm" ? "bgr10a2unorm" : "rgb10a2unorm";
  return {
    format: meant,
    note: `read as ${meant}, which is what Direct3D's tools mean by its masks`,
  };
}

/** The file has all mips of one layer, then those of the next. */
function splitLevels(
  payload: Uint8Array,
  format: TextureFormat,
  sizes: ReturnType<typeof levelSizes>,
  layers: number,
): Level[] {
  const rowsOf = ({ width, bytes }: typeof sizes[0]): number => bytes / bandBytes(format, width);
  const paddedRow = (width: number): number => Math.ceil(bandBytes(format, width) / 4) * 4;
  // A few old writers pad rows to four bytes, which only the file's length shows.
  const isPadded = payload.length ===
    layers * sizes.reduce((sum, size) => sum + rowsOf(size) * paddedRow(size.width), 0);
  const levels = sizes.map(({ width, height, bytes }) => ({
    width,
    height,
    data: new Uint8Array(layers * bytes),
  }));
  for (let layer = 0, from = 0; layer < layers; layer++) {
    sizes.forEach(({ width, bytes }, mip) => {
      const row = bandBytes(format, width);
      for (let to = layer * bytes; to < (layer + 1) * bytes; to += row) {
        levels[mip].data.set(payload.subarray(from, from + row), to);
        from += isPadded ? paddedRow(width) : row;
      }
    });
  }
  return levels;
}

/** A DDS file with the DX10 header. What DXGI cannot name is first expanded, without loss. */
export function encodeDds(texture: Texture): Uint8Array {
  const { codec, dxgi, dxgiSrgb, expandsTo } = FORMATS[texture.format];
  const code = texture.view === "srgb" ? dxgiSrgb : dxgi[0];
  if (code === undefined) return encodeDds(convertTexture(texture, expandsTo));

  const { format, width, height, layers, mips } = shapeOf(texture);
  const [REQUIRED, HAS_PITCH, HAS_MIPS, HAS_SIZE] = [0x1007, 0x8, 0x20000, 0x80000];
  const [TEXTURE, COMPLEX, MIPMAP] = [0x1000, 0x8, 0x400000];
  const isBlocks = codec.block > 1;
  const fields: Readonly<Record<keyof typeof AT, number>> = {
    magic: MAGIC,
    size: LEGACY_BYTES - 4,
    flags: REQUIRED | HAS_MIPS | (isBlocks ? HAS_SIZE : HAS_PITCH),
    height,
    width,
    pitch: isBlocks ? imageBytes(format, width, height) : bandBytes(format, width),
    depth: 1,
    mips,
    writer: 0,
    formatSize: 32,
    formatFlags: HAS_FOUR_CC,
    fourCc: DX10,
    caps: TEXTURE | (mips > 1 ? COMPLEX | MIPMAP : 0) | (isCube(texture) ? COMPLEX : 0),
    caps2: isCube(texture) ? CUBE | ALL_FACES : 0,
    dxgi: code,
    dimension: DX10_2D,
    misc: isCube(texture) ? DX10_CUBE : 0,
    arraySize: isCube(texture) ? layers / 6 : layers,
  };
  const header = new Uint32Array(DX10_BYTES / 4);
  for (const [name, value] of Object.entries(fields)) header[AT[name as keyof typeof AT]] = value;
  return bytesOf(Buffer.concat([bytesOf(header), ...bytesByLayer(texture)]));
}

/** Without the DX10 extension, a DDS header has no way to say sRGB. */
export function isLegacyDds(bytes: Uint8Array): boolean {
  const wordAt = (at: number): string => String.fromCharCode(...bytes.subarray(at, at + 4));
  return wordAt(0) === "DDS " && wordAt(84) !== "DX10";
}
