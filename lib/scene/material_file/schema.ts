import { z } from "zod";
import { MAPPING_SCHEMA } from "../../assets/binding.ts";
import { READ_SCHEMA } from "../../assets/files/texture_file.ts";
import { type MapName, MODEL_MAPS } from "../../assets/model.ts";
import { SAMPLER_SCHEMA } from "../../assets/sampler.ts";
import { CAMERA_SCHEMA } from "../camera.ts";
import { DISPLAY_SCHEMA } from "../display.ts";
import { FAMILIES } from "../families/mod.ts";
import { LIGHT_SCHEMA } from "../light.ts";
import { LOCAL_LIGHT_SCHEMA } from "../local_lights.ts";
import { PARAMETER_SCHEMA } from "../material.ts";
import { OUTLINE_SCHEMA, REDRAW_SCHEMA } from "../copies.ts";
import { POSING_SCHEMA } from "../posing.ts";
import { STATE_SCHEMA } from "../render_state.ts";
import { SIZE_SCHEMA } from "../scene.ts";

const byName = <T extends z.ZodType>(entry: T) => z.record(z.string(), entry).default({});

const TEXTURE_FILE = READ_SCHEMA.extend({ file: z.string().min(1) });

const SLOT = TEXTURE_FILE.extend(MAPPING_SCHEMA.unwrap().shape)
  .extend({
    model: z.enum(Object.keys(MODEL_MAPS) as MapName[]),
    sampler: SAMPLER_SCHEMA.unwrap().partial(),
  }).partial().meta({ id: "slot" });

const MATERIAL = z.strictObject({
  parent: z.string(),
  family: z.enum(Object.keys(FAMILIES) as (keyof typeof FAMILIES)[]),
  shader: z.string().min(1),
  bone: z.string(),
  parameters: z.record(z.string(), PARAMETER_SCHEMA),
  slots: z.record(z.string(), SLOT),
  state: STATE_SCHEMA.unwrap().partial(),
}).partial().meta({ id: "material" });

const PART = MATERIAL.extend({
  outline: z.union([z.literal(false), MATERIAL]).optional(),
}).meta({ id: "part" });

const RIG = z.strictObject({
  light: LIGHT_SCHEMA.unwrap().partial(),
  localLights: z.record(z.string(), LOCAL_LIGHT_SCHEMA.unwrap().partial()),
  environment: TEXTURE_FILE,
  display: DISPLAY_SCHEMA.unwrap().partial(),
}).partial();

export const MATERIAL_FILE_SCHEMA = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1, {
    error: ({ input }) =>
      `it has ${
        input === undefined ? "no version" : `the version ${JSON.stringify(input)}`
      }, and this Twinshade reads "version": 1`,
  }),
  guess: z.boolean().default(true).describe("False leaves what this file does not say as cloth."),
  materials: byName(PART).describe("Parents, and alternatives for change.material."),
  parts: byName(PART).describe(
    "By the name of a part, of its material in the model, or of a node above it.",
  ),
  outlines: z.array(OUTLINE_SCHEMA.extend({ material: MATERIAL.default({}) })).default([]),
  redraws: z.array(REDRAW_SCHEMA.extend({ material: MATERIAL.optional() })).default([]),
  cameras: byName(CAMERA_SCHEMA),
  rigs: byName(RIG),
  start: z.strictObject({
    camera: z.string(),
    rig: z.string(),
    size: SIZE_SCHEMA,
    animation: z.strictObject({ name: z.string(), time: z.number().min(0) }),
    pose: POSING_SCHEMA.unwrap().partial(),
  }).partial().default({}).describe("How the scene opens."),
}).meta({ title: "Twinshade material file" });

/** A material file as it is written. */
export type MaterialFile = z.input<typeof MATERIAL_FILE_SCHEMA>;
export type ParsedFile = z.output<typeof MATERIAL_FILE_SCHEMA>;
export type MaterialEntry = z.infer<typeof PART>;
export type SlotEntry = z.infer<typeof SLOT>;
export type RigEntry = z.infer<typeof RIG>;
export type TextureFile = z.infer<typeof TEXTURE_FILE>;
