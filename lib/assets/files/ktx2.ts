import * as ktx from "ktx-parse";
import { inflateSync, zstdDecompressSync } from "node:zlib";
import { decodeLevel, encodeLevel } from "../texel_values.ts";
import { usesBc1FourthCode } from "../texels/bc1_to_bc5.ts";
import { formatOfCode, FORMATS } from "../texels/formats.ts";
import {
  kindOf,
  type Level,
  levelSizes,
  makeTexture,
  type Shape,
  type Texture,
} from "../texture.ts";
import { generateMips } from "../texture_tools.ts";
import { transcodeBasis } from "./basis.ts";

type Inflater = (bytes: Uint8Array, options: { maxOutputLength: number }) => Uint8Array;

const INFLATERS: Readonly<Record<number, Inflater>> = {
  [ktx.KHR_SUPERCOMPRESSION_ZSTD]: zstdDecompressSync,
  [ktx.KHR_SUPERCOMPRESSION_ZLIB]: inflateSync,
};

/** Reads a KTX2 file's texels as they are stored, or as Basis Universal decodes them. */
export async function decodeKtx2(bytes: Uint8Array): Promise<Texture> {
  const file = readContainer(bytes);
  if (file.pixelDepth > 1) {
    throw new RangeError("it is a volume texture, and only 2D textures, arrays and cubes are read");
  }
  const layers = file.faceCount * (file.layerCount || 1);
  const kind = kindOf(layers, file.faceCount === 6);
  const shape = {
    kind,
    layers,
    width: file.pixelWidth,
    height: file.pixelHeight || 1,
    mips: file.levels.length,
  };

  const stated = formatOfCode("vulkan", file.vkFormat);
  const mayBeBasis = [ktx.VK_FORMAT_UNDEFINED, ktx.VK_FORMAT_ASTC_4x4_SFLOAT_BLOCK_EXT].includes(
    file.vkFormat,
  );
  if (!stated && !mayBeBasis) {
    throw new RangeError(
      `its Vulkan format, ${file.vkFormat}, is not read: ETC, ASTC and integer formats are not`,
    );
  }
  const isSrgb = file.dataFormatDescriptor[0].transferFunction === ktx.KHR_DF_TRANSFER_SRGB;
  const contents = stated
    ? { ...stated, levels: storedLevels(file, { ...shape, format: stated.format }) }
    : await transcodeBasis(bytes, shape);
  const { numeric, vulkanSrgb } = FORMATS[contents.format];
  // A Vulkan format with an sRGB twin says which it is. For any other, the descriptor does.
  const view = stated && vulkanSrgb
    ? stated.view
    : isSrgb && numeric === "unorm"
    ? "srgb"
    : "linear";
  let texture = makeTexture({ ...contents, kind, layers, view });

  // Blocks that never use the code on which the two forms of BC1 differ can upload as they are.
  if (
    texture.format === "bc1-rgb-unorm" &&
    !texture.levels.some(({ data }) => usesBc1FourthCode(data))
  ) {
    texture = makeTexture({ ...texture, format: "bc1-rgba-unorm" });
  }
  const { KTXswizzle: swizzle = "rgba" } = file.keyValue;
  if (swizzle !== "rgba") texture = swizzled(texture, String(swizzle));
  // A count of zero asks the reader for mips.
  return file.levelCount === 0 ? generateMips(texture) : texture;
}

function readContainer(bytes: Uint8Array): ktx.KTX2Container {
  try {
    // The library reads on past a view's end, so it gets a copy.
    return ktx.read(new Uint8Array(bytes));
  } catch (cause) {
    throw new RangeError("it is cut short, or its header is damaged", { cause });
  }
}

function storedLevels(
  { levels, supercompressionScheme: scheme }: ktx.KTX2Container,
  shape: Shape,
): Level[] {
  if (scheme !== ktx.KHR_SUPERCOMPRESSION_NONE && !INFLATERS[scheme]) {
    throw new RangeError(`its supercompression, number ${scheme}, is not Zstandard or zlib`);
  }
  return levelSizes(shape).map(({ width, height, bytes }, mip) => {
    const { levelData } = levels[mip];
    const data = INFLATERS[scheme]?.(levelData, { maxOutputLength: bytes * shape.layers }) ??
      levelData;
    return { width, height, data: new Uint8Array(data) };
  });
}

/** WebGPU cannot reorder channels as it samples, so the texels are reordered. */
function swizzled(texture: Texture, swizzle: string): Texture {
  if (!/^[rgba01]{4}$/.test(swizzle)) {
    throw new RangeError(`its swizzle, "${swizzle}", is not valid`);
  }
  const { expandsTo } = FORMATS[texture.format];
  const format = expandsTo.startsWith("rgba") ? expandsTo : "rgba32float";
  const sources = [...swizzle].map((name) => "rgba".indexOf(name));
  const reorder = (_: number, i: number, values: Float32Array): number =>
    sources[i % 4] < 0 ? Number(swizzle[i % 4]) : values[i - i % 4 + sources[i % 4]];
  const levels = texture.levels.map((_, mip) =>
    encodeLevel(
      decodeLevel(texture, mip).map((image) => ({ ...image, data: image.data.map(reorder) })),
      format,
      texture.view,
    )
  );
  const note = [texture.note, `swizzled from ${texture.format} by "${swizzle}"`].filter(Boolean)
    .join(", then ");
  return makeTexture({ ...texture, format, levels, note });
}
