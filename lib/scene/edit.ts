import type { Mapping } from "../assets/binding.ts";
import type { Sampler } from "../assets/sampler.ts";
import type { ColorSpace } from "../assets/srgb.ts";
import { identifyTexture, type Texture } from "../assets/texture.ts";
import { hashOf } from "../support/hash.ts";
import type { Camera, Size } from "./camera.ts";
import type { Display } from "./display.ts";
import type { Light } from "./light.ts";
import type { LocalLight } from "./local_lights.ts";
import type { Material, Parameter } from "./material.ts";
import type { Convention, Palette } from "./palette.ts";
import type { Posing } from "./posing.ts";
import type { RenderState } from "./render_state.ts";
import type { Target } from "./target.ts";

/** A replacement inside the materials of some parts. */
export type MaterialEdit =
  | {
    kind: "term";
    target: string;
    expression: string;
    parameters: Readonly<Record<string, Parameter>>;
  }
  | { kind: "function"; target: string; text: string }
  | { kind: "parameter"; target: string; value: Parameter }
  | { kind: "texture"; target: string; texture: Texture; packing?: "model" | "family" }
  | { kind: "sampler"; target: string; fields: Partial<Sampler> }
  | { kind: "view"; target: string; view: ColorSpace }
  | { kind: "axes"; target: string; axes: string }
  | { kind: "mapping"; target: string; fields: Partial<Mapping> }
  | { kind: "state"; fields: Partial<RenderState> }
  | { kind: "bone"; name: string }
  | { kind: "material"; material: Material | string };

/** A new pose for all parts or some. */
export type PoseEdit =
  | { kind: "pose"; fields: Partial<Posing> }
  | { kind: "animation"; target: string; time: number }
  | { kind: "palette"; palette: Palette; options: Convention & { rotationsOnly: boolean } };

/** A replacement in what all parts share. */
export type SceneEdit =
  | { kind: "light"; fields: Partial<Light> }
  | { kind: "localLight"; target: string; fields: Partial<LocalLight> | null }
  | { kind: "rig"; name: string }
  | { kind: "camera"; fields: Partial<Camera> | string }
  | { kind: "display"; fields: Partial<Display> }
  | { kind: "target"; format: Target }
  | { kind: "size"; size: Size };

/** A fitted value is marked, so that every record of it grades it as compensation. */
export type Edit = Readonly<
  (((MaterialEdit | PoseEdit) & PartOptions) | SceneEdit) & { isFitted?: boolean }
>;

/** The parts that a change applies to. */
export interface PartOptions {
  /** Names of parts, of their materials or of nodes above them. By default, every part that has the target. */
  readonly parts?: string | readonly string[];
}

/** An edit in one line, such as `term clothEndpoints.gate = 1.0`. */
export function describeEdit(edit: Edit): string {
  const where = "parts" in edit && edit.parts ? ` on ${[edit.parts].flat().join(", ")}` : "";
  return `${edit.kind}${"target" in edit ? ` ${edit.target}` : ""}${where} = ${
    replacementText(edit)
  }${edit.isFitted ? " (fitted: compensation)" : ""}`;
}

function replacementText(edit: Edit): string {
  switch (edit.kind) {
    case "term": {
      const values = Object.entries(edit.parameters).map(([name, value]) =>
        `${name} = ${JSON.stringify(value)}`
      );
      return edit.expression.trim() + (values.length > 0 ? ` where ${values.join(", ")}` : "");
    }
    case "function":
      return edit.text.split("\n").map((line) => line.trim()).join(" ").trim();
    case "texture":
      return `${identifyTexture(edit.texture)}${
        edit.packing ? `, in the ${edit.packing}'s packing` : ""
      }`;
    case "parameter":
      return JSON.stringify(edit.value);
    case "view":
      return edit.view;
    case "axes":
      return edit.axes;
    case "bone":
    case "rig":
      return edit.name;
    case "material":
      return typeof edit.material === "string"
        ? edit.material
        : `${edit.material.shade}, ${hashOf(edit.material).slice(0, 12)}`;
    case "animation":
      return `${edit.time} s`;
    case "palette":
      return `${Object.keys(edit.palette).length} bones, ${hashOf(edit.palette).slice(0, 12)}, ${
        JSON.stringify(edit.options)
      }`;
    case "target":
      return edit.format;
    case "size":
      return edit.size.join("×");
    default:
      if (typeof edit.fields === "string") return edit.fields;
      if (edit.fields === null) return "none";
      // It is printed on figures, so it reads as words.
      return Object.entries(edit.fields).map(([name, value]) => `${name} ${JSON.stringify(value)}`)
        .join(", ");
  }
}
