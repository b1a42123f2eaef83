import {
  bc1Decoder,
  channelsDecoder,
  channelsEncoder,
  decodeBc2,
  decodeBc3,
} from "./bc1_to_bc5.ts";
import { bc6hDecoder } from "./bc6h.ts";
import { encodeBc6h } from "./bc6h_encoder.ts";
import { decodeBc7 } from "./bc7.ts";
import { blockCodec, type Codec } from "./codec.ts";
import { type Field, fieldCodec, fieldsOf, type Numeric, SHARED_EXPONENT_CODEC } from "./fields.ts";

/** A plain format that every adapter has. */
type Plain = "rgba8unorm" | "rgba16float" | "r32float" | "rg32float" | "rgba32float";

/** All that is known of one way to store texels. */
export interface Format {
  readonly codec: Codec;
  readonly numeric: Numeric;
  /** Empty if it is compressed. */
  readonly fields: readonly Field[];
  /** What holds its decoded values without loss. */
  readonly expandsTo: Plain;
  /** False if WebGPU has no format of this name. */
  readonly inWebGpu: boolean;
  /** Its codes in `DXGI_FORMAT` and `VkFormat`. We write the first. */
  readonly dxgi: readonly number[];
  readonly vulkan: readonly number[];
  /** Those of its sRGB twin. Every such DXGI code is a WebGPU format too. */
  readonly dxgiSrgb?: number;
  readonly vulkanSrgb?: number;
}

type Codes = Partial<Pick<Format, "dxgi" | "vulkan" | "dxgiSrgb" | "vulkanSrgb" | "inWebGpu">>;

function coded(codec: Codec, numeric: Numeric, expandsTo: Plain, codes: Codes): Format {
  return { codec, numeric, expandsTo, fields: [], inWebGpu: true, dxgi: [], vulkan: [], ...codes };
}

function plain(layout: string, numeric: Numeric, codes: Codes): Format {
  const fields = fieldsOf(layout);
  const used = fields.filter(({ name }) => name !== "x");
  const names = used.map(({ name }) => name).join("");
  const expandsTo = numeric === "unorm" && used.every(({ bits }) => 8 % bits === 0)
    ? "rgba8unorm"
    : numeric === "float" && used.every(({ bits }) => bits <= 16)
    ? "rgba16float"
    : `${names === "r" || names === "rg" ? names : "rgba"}32float` as const;
  return { ...coded(fieldCodec(fields, numeric), numeric, expandsTo, codes), fields };
}

/** A format that files hold and WebGPU does not. */
function foreign(layout: string, numeric: Numeric, codes: Codes = {}): Format {
  return plain(layout, numeric, { ...codes, inWebGpu: false });
}

function channelBlocks(count: 1 | 2, numeric: "unorm" | "snorm", codes: Codes): Format {
  const encoder = numeric === "unorm" ? channelsEncoder(count) : undefined;
  const codec = blockCodec(8 * count, channelsDecoder(count, numeric), encoder);
  return coded(codec, numeric, count === 1 ? "r32float" : "rg32float", codes);
}

/** DXGI numbers a colour format's typeless, linear and sRGB forms in a row, and Vulkan the last two. */
function colorBlocks(codec: Codec, dxgi: number, vulkan: number): Format {
  const linear = { dxgi: [dxgi, dxgi - 1], vulkan: [vulkan] };
  return coded(codec, "unorm", "rgba8unorm", {
    ...linear,
    dxgiSrgb: dxgi + 1,
    vulkanSrgb: vulkan + 1,
  });
}

// deno-fmt-ignore
const TABLE = {
  "r8unorm": plain("r8", "unorm", { dxgi: [61, 60], vulkan: [9], vulkanSrgb: 15 }),
  "r8snorm": plain("r8", "snorm", { dxgi: [63], vulkan: [10] }),
  "rg8unorm": plain("r8 g8", "unorm", { dxgi: [49, 48], vulkan: [16], vulkanSrgb: 22 }),
  "rg8snorm": plain("r8 g8", "snorm", { dxgi: [51], vulkan: [17] }),
  "rgba8unorm": plain("r8 g8 b8 a8", "unorm", { dxgi: [28, 27], vulkan: [37, 51], dxgiSrgb: 29, vulkanSrgb: 43 }),
  "rgba8snorm": plain("r8 g8 b8 a8", "snorm", { dxgi: [31], vulkan: [38, 52] }),
  "bgra8unorm": plain("b8 g8 r8 a8", "unorm", { dxgi: [87, 90], vulkan: [44], dxgiSrgb: 91, vulkanSrgb: 50 }),
  "rgb10a2unorm": plain("r10 g10 b10 a2", "unorm", { dxgi: [24, 23], vulkan: [64] }),
  "rg11b10ufloat": plain("r11 g11 b10", "float", { dxgi: [26], vulkan: [122] }),
  "rgb9e5ufloat": coded(SHARED_EXPONENT_CODEC, "float", "rgba16float", { dxgi: [67], vulkan: [123] }),
  "r16float": plain("r16", "float", { dxgi: [54], vulkan: [76] }),
  "rg16float": plain("r16 g16", "float", { dxgi: [34], vulkan: [83] }),
  "rgba16float": plain("r16 g16 b16 a16", "float", { dxgi: [10], vulkan: [97] }),
  "r32float": plain("r32", "float", { dxgi: [41, 39, 40], vulkan: [100, 126] }),
  "rg32float": plain("r32 g32", "float", { dxgi: [16, 15], vulkan: [103] }),
  "rgba32float": plain("r32 g32 b32 a32", "float", { dxgi: [2, 1], vulkan: [109] }),
  

  "bc1-rgba-unorm": colorBlocks(blockCodec(8, bc1Decoder("transparent")), 71, 133),
  "bc2-rgba-unorm": colorBlocks(blockCodec(16, decodeBc2), 74, 135),
  "bc3-rgba-unorm": colorBlocks(blockCodec(16, decodeBc3), 77, 137),
  "bc4-r-unorm": channelBlocks(1, "unorm", { dxgi: [80, 79], vulkan: [139] }),
  "bc4-r-snorm": channelBlocks(1, "snorm", { dxgi: [81], vulkan: [140] }),
  "bc5-rg-unorm": channelBlocks(2, "unorm", { dxgi: [83, 82], vulkan: [141] }),
  "bc5-rg-snorm": channelBlocks(2, "snorm", { dxgi: [84], vulkan: [142] }),
  "bc6h-rgb-ufloat": coded(blockCodec(16, bc6hDecoder(false), encodeBc6h), "float", "rgba16float", { dxgi: [95, 94], vulkan: [143] }),
  "bc6h-rgb-float": coded(blockCodec(16, bc6hDecoder(true)), "float", "rgba16float", { dxgi: [96], vulkan: [144] }),
  "bc7-rgba-unorm": colorBlocks(blockCodec(16, decodeBc7), 98, 145),

  "bc1-rgb-unorm": coded(blockCodec(8, bc1Decoder("black")), "unorm", "rgba8unorm", { vulkan: [131], vulkanSrgb: 132, inWebGpu: false }),
  "rgb8unorm": foreign("r8 g8 b8", "unorm", { vulkan: [23], vulkanSrgb: 29 }),
  "bgr8unorm": foreign("b8 g8 r8", "unorm", { vulkan: [30], vulkanSrgb: 36 }),
  "rgbx8unorm": foreign("r8 g8 b8 x8", "unorm"),
  "bgrx8unorm": foreign("b8 g8 r8 x8", "unorm", { dxgi: [88, 92], dxgiSrgb: 93 }),
  "a8unorm": foreign("a8", "unorm", { dxgi: [65], vulkan: [1000470001] }),
  "l8unorm": foreign("l8", "unorm"),
  "la8unorm": foreign("l8 a8", "unorm"),
  "l16unorm": foreign("l16", "unorm"),
  "b5g6r5unorm": foreign("b5 g6 r5", "unorm", { dxgi: [85], vulkan: [4] }),
  "bgr5a1unorm": foreign("b5 g5 r5 a1", "unorm", { dxgi: [86], vulkan: [8] }),
  "bgr5x1unorm": foreign("b5 g5 r5 x1", "unorm"),
  "bgra4unorm": foreign("b4 g4 r4 a4", "unorm", { dxgi: [115], vulkan: [1000340000] }),
  "abgr4unorm": foreign("a4 b4 g4 r4", "unorm", { dxgi: [191], vulkan: [2] }),
  "bgr10a2unorm": foreign("b10 g10 r10 a2", "unorm", { vulkan: [58] }),
  "r16unorm": foreign("r16", "unorm", { dxgi: [56, 55], vulkan: [70, 124] }),
  "r16snorm": foreign("r16", "snorm", { dxgi: [58], vulkan: [71] }),
  "rg16unorm": foreign("r16 g16", "unorm", { dxgi: [35], vulkan: [77] }),
  "rg16snorm": foreign("r16 g16", "snorm", { dxgi: [37], vulkan: [78] }),
  "rgb16unorm": foreign("r16 g16 b16", "unorm", { vulkan: [84] }),
  "rgba16unorm": foreign("r16 g16 b16 a16", "unorm", { dxgi: [11], vulkan: [91] }),
  "rgba16snorm": foreign("r16 g16 b16 a16", "snorm", { dxgi: [13], vulkan: [92] }),
  "rgb16float": foreign("r16 g16 b16", "float", { vulkan: [90] }),
  "rgb32float": foreign("r32 g32 b32", "float", { dxgi: [6, 5], vulkan: [106] }),
  "depth24unorm-stencil8": foreign("r24 x8", "unorm", { dxgi: [45, 44, 46] }),
  "depth32float-stencil8": foreign("r32 x32", "float", { dxgi: [20, 19, 21] }),
};

/** WebGPU's name for a format where it has one, less any `-srgb`, which is the texture's view. */
export type TextureFormat = keyof typeof TABLE;

export const FORMATS: Readonly<Record<TextureFormat, Format>> = TABLE;

export const FORMAT_NAMES = Object.keys(TABLE) as TextureFormat[];

/** The format and the view that a container's code stands for. */
export function formatOfCode(
  api: "dxgi" | "vulkan",
  code: number,
): { format: TextureFormat; view: "linear" | "srgb" } | undefined {
  for (const format of FORMAT_NAMES) {
    if (FORMATS[format][api].includes(code)) return { format, view: "linear" };
    if (FORMATS[format][`${api}Srgb`] === code) return { format, view: "srgb" };
  }
}

/** The bytes in one row of blocks. */
export function bandBytes(format: TextureFormat, width: number): number {
  const { block, blockBytes } = FORMATS[format].codec;
  return Math.ceil(width / block) * blockBytes;
}

/** The bytes in one mip of one layer. */
export function imageBytes(format: TextureFormat, width: number, height: number): number {
  return bandBytes(format, width) * Math.ceil(height / FORMATS[format].codec.block);
}
