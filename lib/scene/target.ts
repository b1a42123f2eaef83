import { z } from "zod";

/** The `stored` uniform of the shaders, for each format that loses digits. */
const NARROW_TARGETS = {
  rgba16float: { mantissaBits: [10, 10, 10], isSigned: 1 },
  rg11b10ufloat: { mantissaBits: [6, 6, 5], isSigned: 0 },
};

export const TARGET_SCHEMA = z.enum(["rgba32float", "rgba16float", "rg11b10ufloat"]);

/** The format in which a frame's finished colour is stored. */
export type Target = z.infer<typeof TARGET_SCHEMA>;

/** Undefined for float32, which is what shading gives. */
export function narrowTarget(
  target: Target,
): { mantissaBits: number[]; isSigned: number } | undefined {
  return target === "rgba32float" ? undefined : NARROW_TARGETS[target];
}
