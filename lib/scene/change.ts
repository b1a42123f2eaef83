import { z } from "zod";
import { type Mapping, MAPPING_SCHEMA } from "../assets/binding.ts";
import { checkAxes } from "../assets/cube.ts";
import { type Sampler, SAMPLER_SCHEMA } from "../assets/sampler.ts";
import type { ColorSpace } from "../assets/srgb.ts";
import { checkTexture, COLOR_SPACE_SCHEMA, type Texture } from "../assets/texture.ts";
import { checked } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import type { Loose } from "../support/types.ts";
import { parseFunction } from "../wgsl/rewrite.ts";
import { type Camera, CAMERA_SCHEMA } from "./camera.ts";
import { type Display, DISPLAY_SCHEMA } from "./display.ts";
import {
  describeEdit,
  type Edit,
  type MaterialEdit,
  type PartOptions,
  type PoseEdit,
} from "./edit.ts";
import { type Light, LIGHT_SCHEMA } from "./light.ts";
import { LOCAL_LIGHT_SCHEMA, type LocalLight } from "./local_lights.ts";
import {
  byIdentifier,
  type Material,
  MATERIAL_SCHEMA,
  type Parameter,
  PARAMETER_SCHEMA,
} from "./material.ts";
import { withCurrentSource } from "./own_material.ts";
import { type Convention, CONVENTION_SCHEMA, type Palette, PALETTE_SCHEMA } from "./palette.ts";
import { type Posing, POSING_SCHEMA } from "./posing.ts";
import { type RenderState, STATE_SCHEMA } from "./render_state.ts";
import { PART_NAMES_SCHEMA } from "./parts.ts";
import { SIZE_SCHEMA } from "./scene.ts";
import { type Target, TARGET_SCHEMA } from "./target.ts";

/** A named group of edits. */
export interface Change {
  readonly name: string;
  readonly edits: readonly Edit[];
}

/** The parts that `change.term` edits, and the parameters that it brings in. */
export interface TermOptions extends PartOptions {
  /** New parameters that the expression uses by name. Later changes to them never recompile. */
  readonly parameters?: Readonly<Record<string, Parameter>>;
}

/** The axes and units of a capture's palette, and what `change.palette` takes from it. */
export interface PaletteOptions extends PartOptions, Partial<Convention> {
  /** Takes each bone's rotation alone, and leaves it where it is in its parent. */
  readonly rotationsOnly?: boolean;
}

/** The parts that `change.texture` binds a texture on, and how it is packed. */
export interface TextureChangeOptions extends PartOptions {
  /** Where the slot unpacks a glTF map: whether the texture's channels are as glTF's, or as the family's. */
  readonly packing?: "model" | "family";
}

const PARTS = z.strictObject({ parts: PART_NAMES_SCHEMA });
const TEXTURE_OPTIONS = PARTS.extend({ packing: z.enum(["model", "family"]).optional() });
const TERM_OPTIONS = PARTS.extend({ parameters: byIdentifier(PARAMETER_SCHEMA).default({}) });

const PALETTE_OPTIONS = PARTS.extend(CONVENTION_SCHEMA.shape).extend({
  rotationsOnly: z.boolean().default(false),
});

function single(edit: Edit): Change {
  return frozen({ name: describeEdit(edit), edits: [edit] });
}

function onParts(edit: MaterialEdit | PoseEdit, options: PartOptions = {}): Change {
  return single({ ...edit, ...checked(PARTS, options, `change the ${edit.kind}`) });
}

const partialOf = memoByIdentity((schema: z.ZodReadonly<z.ZodObject>) => schema.unwrap().partial());

/** The fields that were given, checked. One that is undefined counts as not given. */
function fieldsOf<S extends z.ZodObject>(
  schema: z.ZodReadonly<S>,
  given: object,
  what: string,
): Partial<z.infer<S>> {
  const parsed = checked(partialOf(schema), given, `change the ${what}`);
  const entries = Object.entries(parsed).filter(([, value]) => value !== undefined);
  if (entries.length === 0) throw new TypeError(`Cannot change the ${what}: no field is given.`);
  return Object.fromEntries(entries) as Partial<z.infer<S>>;
}

const AWAITED_MATERIAL = z.unknown()
  .refine((given) => !(given instanceof Promise), "it is a promise. Is an await missing?")
  .pipe(MATERIAL_SCHEMA);

/** Makers of changes. None touches a scene until it is applied. */
export const change = {
  /** Gives a term another WGSL expression, in which the term's own name is its old value. */
  term(term: string, expression: string, options: TermOptions = {}): Change {
    const [target, text] = checked(z.array(z.string()), [term, expression], "change a term");
    return single({
      kind: "term",
      target,
      expression: text,
      ...checked(TERM_OPTIONS, options, "change a term"),
    });
  },
  /** Replaces, for all its callers, the function that `text` declares. */
  function(text: string, options?: PartOptions): Change {
    return onParts({ kind: "function", target: parseFunction(text).name, text }, options);
  },
  /** Sets a material's uniform. It never recompiles. */
  parameter(name: string, value: Parameter, options?: PartOptions): Change {
    return onParts({
      kind: "parameter",
      target: name,
      value: checked(PARAMETER_SCHEMA, value, `set ${name}`),
    }, options);
  },
  /** Binds another texture, with its own view and axes. The slot's sampler stays. */
  texture(slot: string, texture: Texture, options: TextureChangeOptions = {}): Change {
    return single({
      kind: "texture",
      target: slot,
      texture: checkTexture(texture, `bind ${slot}`),
      ...checked(TEXTURE_OPTIONS, options, "change the texture"),
    });
  },
  /** Sets some of a slot's filters, wrapping, bias and level limits. */
  sampler(slot: string, fields: Loose<Partial<Sampler>>, options?: PartOptions): Change {
    return onParts({
      kind: "sampler",
      target: slot,
      fields: fieldsOf(SAMPLER_SCHEMA, fields, "sampler"),
    }, options);
  },
  /** Reads the same bytes and mips through another colour-space view. */
  view(slot: string, view: ColorSpace, options?: PartOptions): Change {
    return onParts({
      kind: "view",
      target: slot,
      view: checked(COLOR_SPACE_SCHEMA, view, "change a view"),
    }, options);
  },
  /** Looks a cube up with another signed order of the world's axes, such as `-x +z +y`. */
  axes(slot: string, axes: string, options?: PartOptions): Change {
    return onParts({ kind: "axes", target: slot, axes: checkAxes(axes) }, options);
  },
  /** Sets how a slot's texture meets the material: its UV set, transform, channels or green flip. */
  mapping(slot: string, fields: Loose<Partial<Mapping>>, options?: PartOptions): Change {
    return onParts({
      kind: "mapping",
      target: slot,
      fields: fieldsOf(MAPPING_SCHEMA, fields, "mapping"),
    }, options);
  },
  /** Takes the object frame of a face, hair or skin from another node. */
  bone(name: string, options?: PartOptions): Change {
    return onParts({ kind: "bone", name: checked(z.string(), name, "use this bone") }, options);
  },
  /** Gives some parts, or all but shells, another material: a value, whose file is read again, or a name in the material file. */
  material(material: Material | string, options?: PartOptions): Change {
    return onParts({
      kind: "material",
      material: typeof material === "string"
        ? material
        : withCurrentSource(checked(AWAITED_MATERIAL, material, "use this material")),
    }, options);
  },
  /** Sets some of the render state, such as `visible`, `alpha` or `cull`. */
  state(fields: Loose<Partial<RenderState>>, options?: PartOptions): Change {
    return onParts(
      { kind: "state", fields: fieldsOf(STATE_SCHEMA, fields, "render state") },
      options,
    );
  },
  /** Sets some of the main light's fields. Its direction points towards it. */
  light(fields: Loose<Partial<Light>>): Change {
    return single({ kind: "light", fields: fieldsOf(LIGHT_SCHEMA, fields, "light") });
  },
  /** Adds a point or spot light, which needs a position, or changes the one of that name. Null removes it. */
  localLight(name: string, fields: Loose<Partial<LocalLight>> | null): Change {
    return single({
      kind: "localLight",
      target: checked(z.string(), name, "name a light"),
      fields: fields === null ? null : fieldsOf(LOCAL_LIGHT_SCHEMA, fields, "light"),
    });
  },
  /** Puts in the lights, environment and display that the scene's material file has under a name. */
  rig(name: string): Change {
    return single({ kind: "rig", name: checked(z.string(), name, "use this rig") });
  },
  /** Sets some of the camera's fields, or takes the camera of that name in the scene's material file. */
  camera(fields: Loose<Partial<Camera>> | string): Change {
    return single({
      kind: "camera",
      fields: typeof fields === "string" ? fields : fieldsOf(CAMERA_SCHEMA, fields, "camera"),
    });
  },
  /** Sets the exposure, transform or backdrop of pictures. Scene-linear light stays as it is. */
  display(fields: Loose<Partial<Display>>): Change {
    return single({ kind: "display", fields: fieldsOf(DISPLAY_SCHEMA, fields, "display") });
  },
  /** Sets nodes' local transforms and morph weights. Those not named stay as they are. */
  pose(fields: Loose<Partial<Posing>>, options?: PartOptions): Change {
    return onParts({ kind: "pose", fields: fieldsOf(POSING_SCHEMA, fields, "pose") }, options);
  },
  /** Sets what one of the model's animations moves to where it is at a time, in seconds. */
  animation(name: string, time: number, options?: PartOptions): Change {
    return onParts({
      kind: "animation",
      target: name,
      time: checked(z.number().min(0), time, `play ${name} at this time`),
    }, options);
  },
  /** Sets bones from a capture's skinning matrices, converted from its axes and units. */
  palette(palette: Palette, options: PaletteOptions = {}): Change {
    const { parts, ...rest } = checked(PALETTE_OPTIONS, options, "apply a palette");
    return single({
      kind: "palette",
      palette: checked(PALETTE_SCHEMA, palette, "apply a palette"),
      options: rest,
      parts,
    });
  },
  /** Stores the finished colour in a render target's format. */
  target(format: Target): Change {
    return single({ kind: "target", format: checked(TARGET_SCHEMA, format, "use this target") });
  },
  /** Sets the frame's size in pixels. The vertical field of view stays. */
  size(width: number, height: number): Change {
    return single({ kind: "size", size: checked(SIZE_SCHEMA, [width, height], "use this size") });
  },
  /** Several changes as one, under a name for tables and manifests. */
  group(name: string, ...changes: Change[]): Change {
    if (typeof name !== "string" || changes.length === 0) {
      throw new TypeError("Cannot group changes: give a name, then at least one change.");
    }
    return frozen({ name, edits: changes.flatMap(({ edits }) => edits) });
  },
};
