import {
  bindTexture,
  type ColorSpace,
  FAMILIES,
  type Material,
  type TextureBinding,
} from "@twinshade/lab";
import { normalBytes, paintMap } from "../painting.ts";

/** A knitted piece. Spans and seams are given in V, and cables in U. */
export interface Knit {
  readonly size: readonly [number, number];
  readonly extent: readonly [number, number];
  /** Ribs round the tube. */
  readonly ribs: number;
  /** Where the ribbing is deep, as at a hem or cuff. */
  readonly ribbing: readonly [number, number];
  readonly cables: readonly number[];
  readonly seams: readonly number[];
  readonly stripes: readonly (readonly [from: number, to: number, color: readonly number[]])[];
}

/** In sRGB bytes. */
const IVORY = [240, 234, 222];
export const TEAL = [52, 140, 150];
export const RUST = [208, 98, 58];

const CABLE_WIDTH = 0.042;
const CABLE_PITCH = 0.062;

/** The height in metres, and how open the place is to light, from 0 to 1. */
function relief(
  { extent: [girth, length], ribs, ribbing, cables, seams }: Knit,
  u: number,
  v: number,
): [number, number] {
  const y = v * length;
  const rib = Math.abs(Math.sin(Math.PI * u * ribs));
  const stitch = 0.5 + 0.5 * Math.sin(2 * Math.PI * (y / 0.007 + 0.8 * rib));
  const isRibbing = v >= ribbing[0] && v <= ribbing[1];
  let height = (isRibbing ? 0.0022 : 0.0008) * rib + 0.00016 * stitch * rib;
  let open = 1 - (isRibbing ? 0.55 : 0.2) * (1 - rib) ** 2;

  for (const centre of isRibbing ? [] : cables) {
    const across = (u - centre) * girth / (CABLE_WIDTH / 2);
    if (Math.abs(across) > 1.25) continue;
    // Two strands swing from side to side, and the one that is moving right lies on top.
    const strands = [0, Math.PI].map((offset) => {
      const phase = 2 * Math.PI * y / (2 * CABLE_PITCH) + offset;
      const roundness = 1 - ((across - 0.5 * Math.sin(phase)) / 0.56) ** 2;
      return Math.sqrt(Math.max(roundness, 0)) * (0.72 + 0.28 * Math.cos(phase));
    });
    const rope = Math.max(...strands);
    height = 0.0042 * rope + 0.00012 * stitch;
    const crease = Math.min(...strands) > 0 ? Math.abs(strands[0] - strands[1]) : 1;
    open = 0.4 + 0.6 * Math.min(1, 2.4 * rope, 3.5 * crease);
  }
  for (const seam of seams) {
    const groove = Math.exp(-(((v - seam) * length / 0.003) ** 2));
    height -= 0.002 * groove;
    open *= 1 - 0.95 * groove;
  }
  return [height, open];
}

/** Cloth with its base, normal and packed maps drawn for one piece. */
export function knitMaterial(knit: Knit): Material {
  const { size: [width, height], extent: [girth, length], stripes } = knit;
  const [heights, openness] = [new Float32Array(width * height), new Float32Array(width * height)];
  for (let i = 0; i < heights.length; i++) {
    [heights[i], openness[i]] = relief(
      knit,
      (i % width + 0.5) / width,
      (Math.floor(i / width) + 0.5) / height,
    );
  }
  const heightAt = (x: number, y: number): number =>
    heights[Math.min(Math.max(y, 0), height - 1) * width + (x + width) % width];

  const map = (
    colorSpace: ColorSpace,
    bytesAt: (x: number, y: number) => readonly number[],
  ): TextureBinding =>
    bindTexture(paintMap(knit.size, colorSpace, bytesAt), { wrapV: "clamp-to-edge" });

  const base = map("srgb", (x, y) => {
    const yarn = stripes.find(([from, to]) => y >= from * height && y < to * height)?.[2] ?? IVORY;
    return yarn.map((byte) => byte * (0.82 + 0.18 * openness[y * width + x]));
  });
  const normal = map("linear", (x, y) => {
    const right = (heightAt(x - 1, y) - heightAt(x + 1, y)) / (2 * girth / width);
    const up = (heightAt(x, y + 1) - heightAt(x, y - 1)) / (2 * length / height);
    return normalBytes(right, up);
  });
  // No metal, half the usual dielectric F0, the relief's occlusion, and little smoothness.
  const packed = map("linear", (x, y) => [0, 128, 255 * openness[y * width + x], 40]);
  return {
    ...FAMILIES.cloth,
    slots: { ...FAMILIES.cloth.slots, base, normal, packed },
    state: { ...FAMILIES.cloth.state, cull: "none" },
  };
}
