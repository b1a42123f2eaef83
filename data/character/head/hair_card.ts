import { vec3 } from "gl-matrix";
import { type Curve, frameOn, mix, moved, type Path, smoothstep, unit } from "../tools/curves.ts";
import { edited, grid, type Patch } from "../tools/patch.ts";

/** How many strips the hair's maps have, side by side. */
export const HAIR_STRIPS = 4;

/** One lock of hair, from its root to its tip. */
export interface Card {
  readonly path: Path;
  /** Away from the mass of hair that it lies on. */
  readonly outward: Path;
  readonly halfWidth: Curve;
  readonly strip: number;
  /** 1 for a top layer, and less beneath. */
  readonly brightness: number;
  readonly segments?: number;
}

/** Round a card's section: the share of its half width, and of its thickness. */
const SECTION = [[-1, 0], [-0.62, 0.66], [0, 1], [0.62, 0.66], [1, 0], [0, -0.35], [-1, 0]];
/** The radius to which a card's edges curl down. */
const CURL = 75;

/**
 * A card with a little thickness, so that an outline shell can wrap it. Its root is at the bottom of
 * the maps, which makes its bitangent run along the strands.
 */
export function hairCard(
  { path, outward, halfWidth, strip, brightness, segments = 20 }: Card,
): Patch {
  const card = grid([SECTION.length - 1, segments], (u, v) => {
    const [across, up] = SECTION[Math.round(u * (SECTION.length - 1))];
    const t = 1 - (1 - v) ** 1.25;
    const { out, side } = frameOn(path, t, outward(t));
    const width = Math.max(halfWidth(t), 0);
    const shade = brightness * (up < 0 ? 0.5 : 1);
    return {
      position: moved(path(t), [side, across * width], [
        out,
        0.26 * width * up - (across * width) ** 2 / (2 * CURL),
      ]),
      uv: [(strip + 0.5 - 0.48 * across) / HAIR_STRIPS, mix(0.99, 0.01, t)],
      color: [shade ** 0.8, shade, shade ** 0.9],
      outlineNormal: up < 0 ? vec3.negate([], out) : out,
    };
  });
  // Normals lean to those of the whole mass, so that light falls across it in one shape.
  return edited(card, ({ normal, outlineNormal: mass, uv }) => ({
    normal: unit(vec3.lerp([], normal, mass!, mix(0.72, 0.6, smoothstep(0.5, 0, uv[1])))),
    outlineNormal: normal,
  }));
}
