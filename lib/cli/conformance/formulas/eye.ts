import { vec3 } from "gl-matrix";
import { FAMILIES } from "../../../scene/families/mod.ts";
import { OPTICS } from "../../../scene/families/refracting_eye.ts";
import { type Fields, type Formulas, named } from "./formula.ts";

const SHELL = FAMILIES.wetnessShell.parameters;

export const EYE: Formulas = {
  compositions: `
fn shellOf(mask: vec3f, shadowColor: vec3f, fog: f32) -> vec2f {
  return vec2f(
    package::eye::shell::shellAlpha(mask.r, shadowColor, f32(${SHELL.shadowIntensity}), f32(${SHELL.shadowExponent}), fog),
    package::eye::shell::shellRoughness(mask.g, f32(${SHELL.wetnessRoughness})),
  );
}`,
  byName: {
    "eye.irisCoordinate": {
      fn: "irisCoordinate",
      args: ({ uv, normal, tangent, incident, forward, lateral }) => {
        // The cases have the literal second axis, which is this bitangent's.
        const bitangent = [...vec3.cross([], tangent as number[], normal as number[])];
        return [uv, { normal, tangent, bitangent, incident }, forward, lateral, OPTICS];
      },
      outputs: (result) => result as Fields,
    },
    "eye.corneaBulge": {
      fn: "corneaBulge",
      args: ({ offset }) => [offset, FAMILIES.refractingEye.parameters.egg],
      outputs: (bulge) => ({ bulge }),
    },
    "eye.directLight": {
      fn: "eyeDirectLight",
      args: ({ light, ...eye }) => [{ ...eye, metalness: 0 }, light],
      outputs: (result) => {
        const { diffuse, specular } = result as Record<string, number[]>;
        return { diffuse, specular: specular[0] };
      },
    },
    "eye.shell": {
      fn: "shellOf",
      args: ({ mask, shadowColor, fog }) => [mask, shadowColor, fog],
      outputs: named("alpha", "roughness"),
    },
  },
};
