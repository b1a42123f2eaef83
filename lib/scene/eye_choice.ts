// An eye choice as data, and the change that puts it on a scene.

import { z } from "zod";
import { bindTexture, type TextureBinding } from "../assets/binding.ts";
import { bakeGradient, GRADIENT_SCHEMA } from "../assets/gradient.ts";
import type { Mesh } from "../assets/model.ts";
import { type Texture, TEXTURE_SCHEMA } from "../assets/texture.ts";
import { checked } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import { entryNamed, unknownName } from "../support/names.ts";
import { type Change, change } from "./change.ts";
import { CLAMPED } from "./families/defaults.ts";
import { FAMILIES } from "./families/mod.ts";
import { checkParameter, checkSlotTexture, type Material, PARAMETER_SCHEMA } from "./material.ts";
import { selectParts } from "./parts.ts";
import type { Scene } from "./scene.ts";

const SHARE = z.number().min(0).max(1);

const LAYER = z.strictObject({
  /** Linear. */
  color: z.tuple([SHARE, SHARE, SHARE]).readonly(),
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
], 'a template is "eye", "eye_gradient", "multilayered", "eye_shadow" or "hair"');
type Chunk = z.output<typeof CHUNK>;

function isMask(mask: unknown): boolean {
  const isExact = typeof mask === "bigint" || typeof mask === "string" ||
    Number.isSafeInteger(mask);
  return isExact && /^(\d+|0x[\da-f]+|0b[01]+)$/i.test(`${mask}`) && BigInt(`${mask}`) < 2n ** 64n;
}

const COMPONENT = z.strictObject({
  chunks: z.array(CHUNK).min(1).max(64),
  /** Bit i shows chunk i. A mask of 64 bits does not fit a number, so give it as text or a bigint. */
  chunkMask: z.custom<number | bigint | string>(
    isMask,
    "a mask has up to 64 bits: give a safe integer, a bigint, or its digits as text",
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

/** The slots that a template fills itself, or does not read. */
const CLOSED_SLOTS = {
  eye: ["mask", "gradient"],
  eye_gradient: ["gradient"],
  multilayered: ["design"],
  eye_shadow: [] as string[],
};

const CHANGE_NAME = "eye choice";

/** Gives each shown chunk its template's material, and hides the parts that no component shows. */
export async function eyeChange(
  scene: Scene,
  choice: EyeChoice,
  bake: DesignBaker,
): Promise<Change> {
  if (!Array.isArray(scene?.parts)) {
    throw new TypeError("Cannot choose eyes for this: give a scene, such as await lab.sample().");
  }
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
        throw new RangeError(`Cannot choose these eyes: more than one chunk shows ${name}.`);
      }
      const { chunk, morph } = shown ?? uses[0];
      const only = { parts: name };
      if (chunk.template === "hair") {
        return { part, made: change.state({ visible: !!shown }, only) };
      }
      refuseSecondChoice(scene, name);
      const material = shown
        ? await chunkMaterial(scene, part, chunk, morph, bake)
        : scene.parts[part].material;
      const state = { ...material.state, visible: !!shown };
      return { part, made: change.material({ ...material, state }, only) };
    },
  );
  return change.group(CHANGE_NAME, ...onePartEach(scene, changes));
}

/** A chunk inherits from its part, so an earlier choice's maps and parameters would leak into it. */
function refuseSecondChoice({ history }: Scene, name: string): void {
  const start = `material on ${name} = `;
  if (!history.some(({ change, edit }) => change === CHANGE_NAME && edit.startsWith(start))) return;
  throw new RangeError(
    `Cannot choose eyes for ${name}: it has a choice already. ` +
      "Choose from the scene before that, and apply the change to this one.",
  );
}

/** A part's name may be a shared material's too. Such a change goes first, and the others are put back. */
function onePartEach(scene: Scene, changes: readonly { part: number; made: Change }[]): Change[] {
  const { model, parts } = scene;
  const bystanders = (part: number): number[] =>
    selectParts(scene, parts[part].name).filter((i) => i !== part && !model.meshes[i].copy);
  return changes.toSorted((a, b) => bystanders(b.part).length - bystanders(a.part).length)
    .flatMap(({ part, made }) => [
      made,
      ...bystanders(part).map((i) => change.material(parts[i].material, { parts: parts[i].name })),
    ]);
}

/** A part that already has the template's family keeps whatever the chunk does not set, and any part its base map. */
async function chunkMaterial(
  scene: Scene,
  part: number,
  chunk: Exclude<Chunk, { template: "hair" }>,
  morph: z.output<typeof COMPONENT>["morph"],
  bake: DesignBaker,
): Promise<Material> {
  const [family, current] = [FAMILY_OF[chunk.template], scene.parts[part].material];
  const start = current.shade === family.shade ? current : family;
  const closed = CLOSED_SLOTS[chunk.template].find((slot) => slot in chunk.textures);
  if (closed) {
    throw new RangeError(
      `Cannot give ${chunk.part} textures.${closed}: the template ${chunk.template} takes none.`,
    );
  }
  const slots = { ...start.slots };
  if (slots.base && current.slots.base) slots.base = current.slots.base;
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
  const hasNoMask = chunk.template === "eye_gradient" &&
    hashOf(slots.mask.texture) === hashOf(family.slots.mask.texture);
  if (hasNoMask) {
    throw new RangeError(
      `Cannot give ${chunk.part} a gradient: it has no mask. Give textures.mask.`,
    );
  }

  const parameters = { ...start.parameters };
  // How brightly it is lit belongs to the scene, and outlasts a change of template.
  for (const name of ["lightScale", "environmentScale"]) {
    if (name in parameters) parameters[name] = current.parameters[name] ?? parameters[name];
  }
  for (const [name, value] of Object.entries(chunk.parameters)) {
    entryNamed(`${chunk.template} parameter`, name, parameters);
    parameters[name] = checkParameter(start, name, value);
  }
  return { ...start, slots, parameters };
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
