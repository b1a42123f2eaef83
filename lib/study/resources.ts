// What a frame binds, and the proof of it.

import { z } from "zod";
import { decodeStored } from "../assets/files/texture_file.ts";
import { type Sampler, SAMPLER_DEFAULTS } from "../assets/sampler.ts";
import { FORMATS } from "../assets/texels/formats.ts";
import {
  contentHash,
  FORMAT_SCHEMA,
  makeTexture,
  shapeOf,
  type Texture,
} from "../assets/texture.ts";
import { sliceTexture } from "../assets/texture_tools.ts";
import type { Gpu } from "../render/gpu.ts";
import { downloadTexture, uploadFormOf } from "../render/texture_upload.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { type Scene, selectParts } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import { unknownName } from "../support/names.ts";
import { link } from "../wgsl/link.ts";
import type { Readings } from "./readings.ts";
import { compareTextures, type TextureComparison } from "./texture_comparison.ts";

const PART_SCHEMA = z.strictObject({
  /** Names of parts or of their materials. By default, all. */
  part: z.union([z.string(), z.array(z.string())]).optional(),
});
const VERIFY_SCHEMA = PART_SCHEMA.extend({
  /** As for `readTexture`. */
  format: FORMAT_SCHEMA.optional(),
});

export type ResourceOptions = z.input<typeof PART_SCHEMA>;
export type VerifyOptions = z.input<typeof VERIFY_SCHEMA>;

/** One texture in one part's bind group. The sampler's columns are null where it is only loaded from. */
export type ResourceRow =
  & {
    readonly part: string;
    readonly slot: string;
    /** The SHA-256 of its bytes in a DDS file's order. */
    readonly hash: string;
    readonly view: string;
    readonly axes: string | null;
    readonly gpuFormat: string;
    /** Why the GPU does not hold a file's own bytes, if it does not. */
    readonly note: string | null;
  }
  & ReturnType<typeof shapeOf>
  & { readonly [Field in keyof Sampler]: Sampler[Field] | null };

/** A slot's texture as the GPU holds it, against a file. */
export interface Verification extends TextureComparison {
  /** Whether every byte agrees, or every texel if the texture had to be expanded. */
  readonly verified: boolean;
  readonly note: string | null;
}

interface Bound {
  readonly part: number;
  readonly slot: string;
  /** Undefined for the shadow map, which the frame draws itself. */
  readonly texture?: Texture;
  readonly sampler?: Sampler;
}

const SHADOW = "shadow";

/** The slot of a texture's name in the WGSL. */
export function slotOf(name: string): string {
  return name.replace(/Map$/, "");
}

/** From the linked shaders, so a slot that no code reads, or that a hidden part has, is left out. */
function boundTextures(scene: Scene): Bound[] {
  return planFrame(scene).runs.flatMap(({ shader, bindings, parts }) => {
    const names = link(shader.pass("shade::shadeRun")).resources.map(({ name }) => name);
    const slots = [...Object.keys(scene.parts[parts[0]].material.slots), SHADOW];
    return parts.flatMap((part) =>
      slots.filter((slot) => names.includes(`${slot}Map`)).map((slot) => ({
        part,
        slot,
        texture: bindings[`${slot}Map`] as Texture | undefined,
        sampler: names.includes(`${slot}Sampler`)
          ? bindings[`${slot}Sampler`] as Sampler
          : undefined,
      }))
    );
  });
}

function noteOn(gpu: Gpu, texture: Texture): string | null {
  return [texture.note, uploadFormOf(texture, gpu.device.features).expansion].filter(Boolean).join(
    ", then ",
  ) || null;
}

/** A sentence for each way in which the GPU holds other bytes than a frame's files. */
export function expansionsIn(gpu: Gpu, scene: Scene): string[] {
  const sentences = boundTextures(scene).flatMap(({ slot, texture }) => {
    const note = texture && noteOn(gpu, texture);
    return note ? `The ${slot} map is ${note}.` : [];
  });
  return [...new Set(sentences)];
}

function boundOn(scene: Scene, names: ResourceOptions["part"]): Bound[] {
  const parts = selectParts(scene, names);
  return boundTextures(scene).filter(({ part }) => parts.includes(part));
}

export function listResources(
  readings: Readings,
  scene: Scene,
  options: ResourceOptions = {},
): Promise<ResourceRow[]> {
  const { gpu } = readings.renderer;
  const bound = boundOn(scene, checked(PART_SCHEMA, options, "list resources").part);
  return Promise.all(bound.map(async ({ part, slot, texture, sampler }) => {
    texture ??= await readings.shadowMap(scene);
    const fields = Object.keys(SAMPLER_DEFAULTS) as (keyof Sampler)[];
    return {
      part: scene.parts[part].name,
      slot,
      hash: contentHash(texture),
      ...shapeOf(texture),
      view: texture.view,
      axes: texture.axes ?? null,
      ...Object.fromEntries(fields.map((field) => [field, sampler?.[field] ?? null])) as Sampler,
      gpuFormat: uploadFormOf(texture, gpu.device.features).gpuFormat,
      note: noteOn(gpu, texture),
    };
  }));
}

/** The one texture that some parts bind to a slot. Undefined for the shadow map. */
function boundTo(scene: Scene, slot: string, names: ResourceOptions["part"]): Texture | undefined {
  const all = boundOn(scene, names);
  const found = all.filter((bound) => bound.slot === slot);
  if (found.length === 0) throw unknownName("bound slot", slot, all.map((bound) => bound.slot));
  if (new Set(found.map(({ texture }) => hashOf(texture))).size > 1) {
    const parts = found.map(({ part }) => scene.parts[part].name).join(", ");
    throw new RangeError(
      `Parts bind different textures to ${slot}. Give { part }, one of: ${parts}.`,
    );
  }
  return found[0].texture;
}

/** A slot's texture, copied back from the GPU. */
export function exportTexture(
  readings: Readings,
  scene: Scene,
  slot: string,
  options: ResourceOptions = {},
): Promise<Texture> {
  const texture = boundTo(scene, slot, checked(PART_SCHEMA, options, `export ${slot}`).part);
  return texture
    ? downloadTexture(readings.renderer.gpu, texture)
    : readings.renderer.readShadowMap(scene);
}

export async function verifyTexture(
  readings: Readings,
  scene: Scene,
  slot: string,
  path: string | URL,
  options: VerifyOptions = {},
): Promise<Verification> {
  const { part, format } = checked(VERIFY_SCHEMA, options, `verify ${slot}`);
  const bound = boundTo(scene, slot, part) ?? await readings.shadowMap(scene);
  const [stored, exported] = await Promise.all([
    decodeStored(await Deno.readFile(path), String(path), format),
    exportTexture(readings, scene, slot, { part }),
  ]);
  // A view and axes are no part of the bytes, and an image file holds no mips.
  const view = FORMATS[stored.texture.format].numeric === "unorm" ? bound.view : "linear";
  const axes = stored.texture.axes && bound.axes;
  const comparison = compareTextures(
    makeTexture({ ...stored.texture, view, axes }),
    stored.isContainer ? exported : sliceTexture(exported, { mips: 1 }),
  );
  const isReformatted = exported.format !== bound.format || slot === SHADOW;
  const verified = comparison.identicalBytes ||
    isReformatted && comparison.identicalTexels &&
      (slot === SHADOW || stored.texture.format === bound.format);
  return { verified, ...comparison, note: noteOn(readings.renderer.gpu, bound) };
}
