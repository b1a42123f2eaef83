// How a texture gets on to the GPU, and back.

import { Buffer } from "node:buffer";
import { decodeLevel } from "../assets/texel_values.ts";
import { bandBytes, FORMATS, type TextureFormat } from "../assets/texels/formats.ts";
import { LARGEST_HALF } from "../assets/texels/half.ts";
import { describeTexture, type Level, makeTexture, type Texture } from "../assets/texture.ts";
import { convertTexture } from "../assets/texture_tools.ts";
import { bytesOf } from "../support/hash.ts";
import { roundUp } from "../wgsl/layout.ts";
import type { Gpu } from "./gpu.ts";
import type { Allocator, ViewedTexture } from "./resource_cache.ts";

/** The form that a texture takes on one device. */
export interface UploadForm {
  readonly format: TextureFormat;
  readonly view: Texture["view"];
  readonly gpuFormat: GPUTextureFormat;
  /** Why that is not the texture's own form, if it is not. */
  readonly expansion?: string;
}

export function uploadFormOf(texture: Texture, features: GPUSupportedFeatures): UploadForm {
  const obstacle = obstacleTo(texture, features);
  const exact = obstacle ? FORMATS[texture.format].expandsTo : texture.format;
  const isRounded = isUnfilterable(exact, features);
  const format = isRounded ? exact.replace("32", "16") as TextureFormat : exact;
  // Floats have no sRGB view, so an expansion to them holds the decoded values.
  const view = FORMATS[format].numeric === "unorm" ? texture.view : "linear";
  const gpuFormat = (view === "srgb" ? `${format}-srgb` : format) as GPUTextureFormat;
  const reasons = [obstacle, isRounded && "the adapter cannot filter float32"].filter(Boolean);
  const expansion = `${
    isRounded ? "rounded" : "expanded"
  } from ${texture.format} to ${gpuFormat}, since ${reasons.join(" and ")}`;
  return { format, view, gpuFormat, expansion: reasons.length > 0 ? expansion : undefined };
}

function isUnfilterable(format: TextureFormat, features: GPUSupportedFeatures): boolean {
  return /^r\w*32float$/.test(format) && !features.has("float32-filterable");
}

function obstacleTo(
  { format, view, levels: [{ width, height }] }: Texture,
  features: GPUSupportedFeatures,
): string | undefined {
  const { inWebGpu, codec: { block }, dxgiSrgb } = FORMATS[format];
  if (!inWebGpu) return "WebGPU has no such format";
  if (block > 1 && !features.has("texture-compression-bc")) return "the adapter has no BC support";
  if (width % block > 0 || height % block > 0) return `${width}×${height} is not in whole blocks`;
  if (view === "srgb" && dxgiSrgb === undefined) return "WebGPU has no sRGB view of it";
}

/** Conversion would clamp such a value without a word. */
function overflowsHalf(texture: Texture): boolean {
  const overflows = (x: number): boolean => Number.isFinite(x) && Math.abs(x) > LARGEST_HALF;
  return texture.levels.some((_, mip) =>
    decodeLevel(texture, mip).some(({ data }) => data.some(overflows))
  );
}

/** The bytes that a device is given for a texture. */
export function asUploaded(texture: Texture, features: GPUSupportedFeatures): Texture {
  const { format } = uploadFormOf(texture, features);
  const { numeric, expandsTo } = FORMATS[texture.format];
  if (numeric === "float" && isUnfilterable(expandsTo, features) && overflowsHalf(texture)) {
    throw new RangeError(
      `Cannot bind ${
        describeTexture(texture)
      }: this adapter filters only half floats, and it has values over ${LARGEST_HALF}.`,
    );
  }
  return convertTexture(texture, format);
}

/** The size of a mip in whole blocks, which is what a copy must cover. */
function copyExtent(format: TextureFormat, { width, height }: Level): number[] {
  const { block } = FORMATS[format].codec;
  return [roundUp(width, block), roundUp(height, block)];
}

export function uploadTexture(
  device: GPUDevice,
  allocator: Allocator,
  texture: Texture,
): ViewedTexture {
  const { levels: [{ width, height }], layers, kind } = texture;
  const { maxTextureDimension2D: side, maxTextureArrayLayers: mostLayers } = device.limits;
  if (Math.max(width, height) > side || layers > mostLayers) {
    throw new RangeError(
      `Cannot bind ${
        describeTexture(texture)
      }: the limits are ${side} texels a side and ${mostLayers} layers.`,
    );
  }
  const form = uploadFormOf(texture, device.features);
  const { levels } = asUploaded(texture, device.features);
  const { TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
  const uploaded = allocator.texture(
    {
      format: form.gpuFormat,
      size: [width, height, layers],
      mipLevelCount: levels.length,
      usage: TEXTURE_BINDING | COPY_SRC | COPY_DST,
    },
    levels.reduce((sum, { data }) => sum + data.length, 0),
    kind,
  );
  levels.forEach((level, mipLevel) => {
    const bytesPerRow = bandBytes(form.format, level.width);
    const layout = { bytesPerRow, rowsPerImage: level.data.length / layers / bytesPerRow };
    const extent = [...copyExtent(form.format, level), layers];
    device.queue.writeTexture(
      { texture: uploaded.texture, mipLevel },
      bytesOf(level.data),
      layout,
      extent,
    );
  });
  return uploaded;
}

/** A readback's buffer stays well under WebGPU's default limit. */
const MOST_BYTES = 2 ** 26;

/** Copies back the very GPU texture that binding this one gives a shader. */
export async function downloadTexture(gpu: Gpu, texture: Texture): Promise<Texture> {
  const { format, view } = uploadFormOf(texture, gpu.device.features);
  const { block } = FORMATS[format].codec;
  const pieces = await gpu.run((batch) => {
    const source = batch.binder.texture(texture).texture;
    return texture.levels.map((level, mipLevel) => {
      const [width, height] = copyExtent(format, level);
      const rowBytes = bandBytes(format, width);
      const rowsAtOnce = Math.floor(MOST_BYTES / rowBytes) * block;
      return Array.from(
        { length: texture.layers },
        (_, layer) =>
          Array.from({ length: Math.ceil(height / rowsAtOnce) }, (_, piece) => {
            const y = piece * rowsAtOnce, rows = Math.min(rowsAtOnce, height - y);
            const from = { texture: source, mipLevel, origin: [0, y, layer] };
            return batch.readRows(from, [width, rows], rowBytes, rows / block);
          }),
      ).flat();
    });
  });
  const levels = texture.levels.map((level, mip) => ({
    ...level,
    data: bytesOf(Buffer.concat(pieces[mip].map(({ bytes }) => new Uint8Array(bytes)))).slice(),
  }));
  return makeTexture({ ...texture, format, view, levels, note: undefined });
}
