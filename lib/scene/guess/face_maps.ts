// A face's field and control map, baked from the head's shape and wrapped round it.

import { bindTexture, type TextureBinding } from "../../assets/binding.ts";
import { convertTexture, textureOf } from "../../assets/texture_tools.ts";
import { clamp, smoothstep } from "../../support/ranges.ts";
import { CLAMPED, lookupTable } from "../families/defaults.ts";
import { bearingOf, blurred, COLUMNS, type HeadShape, ROWS } from "./head_shape.ts";

const QUARTER_TURN = Math.PI / 2;
/** How much of the nose, brow and cheeks shows in the terminator. */
const RELIEF = 0.7;

/** The field's value that `faceSdf` puts on the terminator for a light at this bearing from the front. */
function fieldValue(bearing: number): number {
  const forward = Math.cos(clamp(bearing, 0.02, Math.PI - 0.02));
  if (forward < 0) return 0.5 - 0.5 * forward;
  return (0.5 - Math.sin(Math.asin(forward) / 3)) * (1 - forward);
}

/** The angle by which a cell's normal turns from straight out, towards −X at the front. */
function slant(radii: Float32Array, cell: number): number {
  const [before, after] = [radii[cell - 1] || radii[cell], radii[cell + 1] || radii[cell]];
  return Math.atan2(after - before, radii[cell] * 4 * Math.PI / COLUMNS);
}

/** The row at which the profile falls back to a neck, or the last one. */
function chinRow(radii: Float32Array): number {
  const profile = Array.from({ length: ROWS }, (_, row) => radii[row * COLUMNS + COLUMNS / 2]);
  const farthest = Math.max(...profile);
  return profile.findLastIndex((radius) => radius > 0.6 * farthest);
}

/** `edge` is the n·l at which light ends. */
export function bakeFaceMaps(
  { radii }: HeadShape,
  edge: number,
): Record<"sdf" | "control", TextureBinding> {
  const [fine, coarse] = [blurred(radii, 1.2), blurred(radii, 5)];
  const data = new Float32Array(COLUMNS * ROWS * 4);
  for (let row = 0; row < ROWS; row++) {
    const sideways = Array.from(
      { length: COLUMNS },
      (_, column) => coarse[row * COLUMNS + column] * Math.sin(bearingOf(column)),
    );
    const halfWidth = Math.max(...sideways);
    for (let column = 0; column < COLUMNS; column++) {
      const [cell, round] = [row * COLUMNS + column, bearingOf(column)];
      // As on a round head of this outline, so that the terminator sweeps even a flat face.
      const plain = Math.abs(round) > QUARTER_TURN || !coarse[cell]
        ? round
        : Math.asin(sideways[column] / halfWidth);
      const relief = fine[cell] && slant(coarse, cell) - slant(fine, cell);
      const facing = plain + RELIEF * relief * smoothstep(1, 0.5, Math.abs(round));
      const value = fieldValue(facing + Math.acos(clamp(edge, -1, 1)));
      const [sine, cosine] = [Math.sin(plain), Math.max(Math.cos(plain), 0)];
      data.set([value, value, 0.5 + 0.5 * sine / (Math.abs(sine) + cosine), 1], 4 * cell);
    }
  }
  const field = textureOf({ width: COLUMNS, height: ROWS, data }, { mips: false });

  const chin = chinRow(radii);
  const control = lookupTable([COLUMNS, ROWS], "linear", (column, row) => {
    const round = Math.abs(bearingOf(column));
    const jaw = chin * (1 - 0.3 * (1 - Math.cos(round)));
    // The field cannot light what faces backwards, and the neck lies in the chin's shadow.
    const geometric = Math.max(smoothstep(1.45, 1.8, round), smoothstep(jaw - 1, jaw + 2, row));
    // Hair and hats cast on the forehead. Lower down, the nose's and brow's own shadows would show.
    const cast = smoothstep(0.5 * chin, 0.35 * chin, row);
    return [0.4, geometric, cast, 1].map((value) => Math.round(255 * value));
  });
  return { sdf: bindTexture(convertTexture(field, "rgba16float"), CLAMPED), control };
}
