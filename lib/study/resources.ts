// What a frame binds, and the proof of it.

import { z } from "zod";
import { decodeStored, READ_SCHEMA, withOptions } from "../assets/files/texture_file.ts";
import { type Sampler, SAMPLER_DEFAULTS } from "../assets/sampler.ts";
import { FORMATS } from "../assets/texels/formats.ts";
import { contentHash, type Shape, shapeOf, type Texture } from "../assets/texture.ts";
import { sliceTexture } from "../assets/texture_tools.ts";
import type { Gpu } from "../render/gpu.ts";
import { DEPTH_FORMAT } from "../render/pipelines.ts";
import { asUploaded, downloadTexture, uploadFormOf } from "../render/texture_upload.ts";
import { DRAWN_SLOTS, isShadowSource } from "../scene/drawn_textures.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { PART_NAMES_SCHEMA, selectParts } from "../scene/parts.ts";
import type { Scene } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import { unknownName } from "../support/names.ts";
import type { Readings } from "./readings.ts";
import { compareTextures, haveSameBytes, type TextureComparison } from "./texture_comparison.ts";

const PART_SCHEMA = z.strictObject({
  /** Names of parts or of their materials. By default, all. */
  part: PART_NAMES_SCHEMA,
});
/** The options with which the file was read. */
const VERIFY_SCHEMA = PART_SCHEMA.extend(READ_SCHEMA.shape);

/** The parts whose bound resources are read. */
export type ResourceOptions = z.input<typeof PART_SCHEMA>;
/** The part whose texture `frame.verifyTexture` reads back, and how it reads the file. */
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
  & Shape
  & { readonly [Field in keyof Sampler]: Sampler[Field] | null };

/** A slot's texture as the GPU holds it, against a file. */
export interface Verification extends TextureComparison {
  /** Whether format, view and every byte agree, after the expansion that `note` gives, if any. */
  readonly verified: boolean;
  readonly note: string | null;
}

interface Bound {
  readonly part: number;
  readonly slot: string;
  /** Undefined for a map that the frame draws itself. */
  readonly texture?: Texture;
  readonly sampler?: Sampler;
}

/** The slot of a texture's name in the WGSL. */
export function slotOf(name: string): string {
  return name.replace(/Map$/, "");
}

/** From the linked shaders, so a slot that no code reads, or that a hidden part has, is left out. */
export function boundTextures(scene: Scene): Bound[] {
  return planFrame(scene).runs.flatMap(({ shader, bindings, parts }) => {
    const names = shader.reads;
    const slots = [...Object.keys(scene.parts[parts[0]].material.slots), ...DRAWN_SLOTS];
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
    const isDrawn = !texture;
    texture ??= await readings.drawn(scene, slot);
    const fields = Object.keys(SAMPLER_DEFAULTS) as (keyof Sampler)[];
    return {
      part: scene.parts[part].name,
      slot,
      hash: contentHash(texture),
      ...shapeOf(texture),
      view: texture.view,
      axes: texture.axes ?? null,
      ...Object.fromEntries(fields.map((field) => [field, sampler?.[field] ?? null])) as Sampler,
      gpuFormat: !isDrawn
        ? uploadFormOf(texture, gpu.device.features).gpuFormat
        : isShadowSource(slot)
        ? DEPTH_FORMAT
        : texture.format,
      note: isDrawn ? null : noteOn(gpu, texture),
    };
  }));
}

/** The one texture that some parts bind to a slot. Undefined for one that the frame draws. */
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
    : readings.drawn(scene, slot).then((held) => structuredClone(held));
}

export async function verifyTexture(
  readings: Readings,
  scene: Scene,
  slot: string,
  path: string | URL,
  options: VerifyOptions = {},
): Promise<Verification> {
  const { part, format, ...asked } = checked(VERIFY_SCHEMA, options, `verify ${slot}`);
  const { gpu } = readings.renderer;
  const bound = boundTo(scene, slot, part) ?? await readings.drawn(scene, slot);
  const isDrawn = DRAWN_SLOTS.includes(slot);
  const [stored, whole] = await Promise.all([
    decodeStored(await Deno.readFile(path), String(path), format),
    exportTexture(readings, scene, slot, { part }),
  ]);
  // An image file holds no view and no mips, and no file holds axes.
  const isBytes = FORMATS[stored.texture.format].numeric === "unorm";
  const unstated = !stored.isContainer &&
    { colorSpace: isBytes ? bound.view : "linear", mips: false } as const;
  const file = withOptions(stored, {
    ...unstated,
    ...asked,
    axes: asked.axes ?? (stored.texture.axes && bound.axes),
  }, String(path));
  const exported = stored.isContainer || asked.mips ? whole : sliceTexture(whole, { mips: 1 });

  const comparison = compareTextures(file, exported);
  const expected = isDrawn ? file : asUploaded(file, gpu.device.features);
  const sameForm = file.format === bound.format && file.view === bound.view;
  const form = ({ format, view }: Texture): string => `${format} (${view})`;
  return {
    verified: sameForm && haveSameBytes(expected, exported),
    ...comparison,
    relation: comparison.relation +
      (sameForm ? "" : `; bound as ${form(bound)}, and the file is ${form(file)}`),
    note: isDrawn ? null : noteOn(gpu, bound),
  };
}
