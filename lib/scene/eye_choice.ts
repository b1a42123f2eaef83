// An eye choice as data, and the change that puts it on a scene.

import { z } from "zod";
import { bindTexture, type TextureBinding } from "../assets/binding.ts";
import { bakeGradient, GRADIENT_SCHEMA } from "../assets/gradient.ts";
import type { Mesh } from "../assets/model.ts";
import { type Texture, TEXTURE_SCHEMA } from "../assets/texture.ts";
import { checked } from "../support/checked.ts";
import { entryNamed, unknownName } from "../support/names.ts";
import { type Change, change } from "./change.ts";
import { CLAMPED } from "./families/defaults.ts";
import { FAMILIES } from "./families/mod.ts";
import { checkParameter, checkSlotTexture, type Material, PARAMETER_SCHEMA } from "./material.ts";
import { VEC3_SCHEMA } from "./pose.ts";
import type { Scene } from "./scene.ts";

const SHARE = z.number().min(0).max(1);

const LAYER = z.strictObject({
  /** Linear. */
  color: VEC3_SCHEMA,
  roughness: SHARE.default(0.2),
  opacity: SHARE.default(1),
  /** Its red, at the mesh's raw UV. Without one the layer covers everything. */
  mask: TEXTURE_SCHEMA.optional(),
  /** Its alpha sets the level about which the mask is steepened. */
  microblend: TEXTURE_SCHEMA.optional(),
  microblendTile: z.number().default(1),
  /** As it is stored. The mask is steepened by its reciprocal. */
  microblendContrast: z.number().min(0).default(1),
});

/** One layer of a design, from the bottom. */
export type DesignLayer = z.output<typeof LAYER>;

const PART = { part: z.string() };
const INPUTS = {
  ...PART,
  /** By slot. */
  textures: z.record(z.string(), TEXTURE_SCHEMA).default({}),
  parameters: z.record(z.string(), PARAMETER_SCHEMA).default({}),
};

const CHUNK = z.discriminatedUnion("template", [
  z.strictObject({ template: z.literal("eye"), ...INPUTS }),
  z.strictObject({ template: z.literal("eye_gradient"), ...INPUTS, gradient: GRADIENT_SCHEMA }),
  z.strictObject({ template: z.literal("multilayered"), ...INPUTS, layers: z.array(LAYER).min(1) }),
  z.strictObject({ template: z.literal("eye_shadow"), ...INPUTS }),
  z.strictObject({ template: z.literal("hair"), ...PART }),
]);
type Chunk = z.output<typeof CHUNK>;

const COMPONENT = z.strictObject({
  chunks: z.array(CHUNK).min(1).max(64),
  /** Bit i shows chunk i. A mask of 64 bits does not fit a number, so give it as text or a bigint. */
  chunkMask: z.union(
    [z.int().min(0), z.bigint().min(0n), z.string().regex(/^(\d+|0x[\da-f]+|0b[01]+)$/i)],
    "a mask is a safe integer, a bigint, or its digits as text",
  ).optional(),
  /** The morph's own texture, which takes the place of that slot's in every chunk that has one. */
  morph: z.strictObject({ slot: z.string(), texture: TEXTURE_SCHEMA }).optional(),
});

const CHOICE = z.strictObject({ components: z.array(COMPONENT).min(1) });

/** What a character's eyes resolve to: one component, or one for each eye. */
export type EyeChoice = z.input<typeof CHOICE>;

/** The part of UV space that a design is baked over. */
export interface UvRange {
  readonly lowest: readonly number[];
  readonly span: readonly number[];
}

export type DesignBaker = (layers: readonly DesignLayer[], range: UvRange) => Promise<Texture>;

const FAMILY_OF = {
  eye: FAMILIES.refractingEye,
  eye_gradient: FAMILIES.refractingEye,
  multilayered: FAMILIES.layeredEye,
  eye_shadow: FAMILIES.wetnessShell,
};

/** Gives each shown chunk its template's material, and hides the parts that no component shows. */
export async function eyeChange(
  scene: Scene,
  choice: EyeChoice,
  bake: DesignBaker,
): Promise<Change> {
  const chunks = checked(CHOICE, choice, "choose these eyes").components.flatMap(
    ({ chunks, chunkMask, morph }) => {
      if (morph) {
        const slots = chunks.flatMap(({ template }) =>
          template === "hair" ? [] : Object.keys(FAMILY_OF[template].slots)
        );
        const known = [...slots, ...Object.keys(FAMILIES.refractingEye.slots)];
        if (!known.includes(morph.slot)) throw unknownName("slot", morph.slot, known);
      }
      return chunks.map((chunk, i) => ({
        chunk,
        morph,
        isShown: (BigInt(chunkMask ?? -1) >> BigInt(i) & 1n) === 1n,
      }));
    },
  );
  const changes = await Array.fromAsync(
    Map.groupBy(chunks, ({ chunk }) => chunk.part),
    async ([name, uses]) => {
      const part = scene.parts.findIndex((one) => one.name === name);
      if (part < 0) throw unknownName("part", name, scene.parts.map((one) => one.name));
      const [shown, ...others] = uses.filter(({ isShown }) => isShown);
      if (others.length > 0) {
        throw new RangeError(
          `Cannot choose these eyes: more than one chunk shows ${name}.`,
        );
      }
      if (!shown || shown.chunk.template === "hair") {
        return change.state({ visible: !!shown }, {
          parts: name,
        });
      }
      return change.material(await chunkMaterial(scene, part, shown.chunk, shown.morph, bake), {
        parts: name,
      });
    },
  );
  return change.group("eye choice", ...changes);
}

/** A part that already has the template's family keeps whatever the chunk does not set. */
async function chunkMaterial(
  scene: Scene,
  part: number,
  chunk: Exclude<Chunk, { template: "hair" }>,
  morph: z.output<typeof COMPONENT>["morph"],
  bake: DesignBaker,
): Promise<Material> {
  const [family, current] = [FAMILY_OF[chunk.template], scene.parts[part].material];
  const start = current.shade === family.shade ? current : family;
  const slots = { ...start.slots };
  const bind = (slot: string, texture: Texture): void => {
    slots[slot] = {
      ...entryNamed(`${chunk.template} slot`, slot, slots),
      texture: checkSlotTexture(start, slot, texture),
    };
  };
  const lit = [current, ...scene.parts.map(({ material }) => material)].find((one) =>
    one.slots.environment
  );
  if (slots.environment && lit) bind("environment", lit.slots.environment.texture);
  if (chunk.template === "eye_gradient") bind("gradient", bakeGradient(chunk.gradient));
  if (chunk.template === "multilayered") {
    slots.design = await designBinding(scene.model.meshes[part], chunk.layers, bake);
  }
  for (const [slot, texture] of Object.entries(chunk.textures)) bind(slot, texture);
  if (morph && slots[morph.slot]) bind(morph.slot, morph.texture);
  if (chunk.template === "eye") slots.mask = family.slots.mask;
  else if (chunk.template === "eye_gradient" && slots.mask.texture === family.slots.mask.texture) {
    throw new RangeError(
      `Cannot give ${chunk.part} a gradient: it has no mask. Give textures.mask.`,
    );
  }

  const parameters = { ...start.parameters };
  for (const [name, value] of Object.entries(chunk.parameters)) {
    entryNamed(`${chunk.template} parameter`, name, parameters);
    parameters[name] = checkParameter(start, name, value);
  }
  return { ...start, slots, parameters, state: { ...start.state, visible: true } };
}

/** An eye's UVs span several tiles, so the bake covers their range, and the slot maps them on to it. */
async function designBinding(
  { uv0 }: Mesh,
  layers: readonly DesignLayer[],
  bake: DesignBaker,
): Promise<TextureBinding> {
  /** It keeps the outermost UVs clear of the texture's clamped edge. */
  const MARGIN = 0.01;
  const axes = [0, 1].map((axis) => uv0.filter((_, i) => i % 2 === axis).sort());
  const lowest = axes.map((values) => values[0] - MARGIN);
  const span = axes.map((values, axis) => values.at(-1)! + MARGIN - lowest[axis]);
  const transform = [1 / span[0], 0, 0, 1 / span[1], -lowest[0] / span[0], -lowest[1] / span[1]];
  return bindTexture(await bake(layers, { lowest, span }), CLAMPED, { transform });
}
