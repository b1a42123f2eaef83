import type { vec3 } from "gl-matrix";
import { type Curve, curve, mix, type Path, pathThrough, smoothstep } from "../tools/curves.ts";
import { bothSides, edited, grid, joined, mirrored, type Patch } from "../tools/patch.ts";
import { hex, layered, linear, type Paint } from "../tools/painting.ts";
import { EYE, onFace } from "./skull.ts";

/** The width of the square that an eye's maps cover, with the pupil in its middle. */
export const EYE_MAP_SPAN = 44;

/** Broad, shallow balls, as a stylized eye needs. Both read their maps the same way round. */
export function eyeballs(): Patch {
  const left = grid([32, 14], (u, v) => {
    const radius = Math.sin(Math.PI * v) ** 0.9;
    const [x, y] = [
      37.5 + 24 * radius * Math.cos(2 * Math.PI * u),
      -11.5 + 19 * radius * Math.sin(2 * Math.PI * u),
    ];
    return {
      position: onFace(x, y, v < 0.5 ? -0.7 - 1.6 * radius ** 2 : -2.3 - 6 * (1 - radius ** 2)),
    };
  });
  return edited(bothSides(left), ({ position: [x, y] }) => ({
    uv: [x - Math.sign(x) * EYE.pupil[0], EYE.pupil[1] - y].map((at) => 0.5 + at / EYE_MAP_SPAN),
  }));
}

/** A brush stroke on the face. It lies to the left of its path, which is above one that runs outwards. */
function stroke(path: Path, thickness: Curve, paintAt: (t: number) => Paint, lift = 0.5): Patch {
  return grid([28, 2], (t, v) => {
    const [[x, y], before, after] = [path(t), path(t - 0.02), path(t + 0.02)];
    const bearing = Math.atan2(after[1] - before[1], after[0] - before[0]);
    const reach = Math.max(thickness(t), 0) * (1 - v);
    return {
      position: onFace(
        x - reach * Math.sin(bearing),
        y + reach * Math.cos(bearing),
        lift + 0.25 * reach,
      ),
      color: linear(paintAt(t)),
    };
  });
}

function alongLid(lid: Curve, from: number, to: number, offset: number): Path {
  return (t) => [mix(from, to, t), lid(mix(from, to, t)) + offset, 0];
}

const [INK, WARM_INK] = [hex(0x2a1420), hex(0x8a3a38)];

export function lashes(): Patch {
  const warmEnds = (t: number): Paint =>
    layered(INK, [WARM_INK, smoothstep(0.25, 0, t) + 0.5 * smoothstep(0.85, 1, t)]);
  const flick = (thickness: number, ...points: vec3[]): Patch =>
    stroke(
      pathThrough(...points),
      curve({ 0: thickness, 0.5: 0.65 * thickness, 1: 0 }),
      () => INK,
      0.9,
    );
  return bothSides(joined(
    stroke(
      alongLid(EYE.upperLid, 16.6, 58.6, -0.7),
      curve({ 0: 0.3, 0.15: 1.9, 0.45: 3.3, 0.8: 4, 1: 3 }),
      warmEnds,
    ),
    stroke(
      pathThrough([58.2, -4.5, 0], [56.4, -11, 0], [52.4, -18.6, 0]),
      curve({ 0: 2.8, 0.4: 2, 1: 0 }),
      (t) => layered(INK, [WARM_INK, t]),
    ),
    stroke(alongLid(EYE.lowerLid, 30, 51, -0.5), curve({ 0: 0, 0.6: 0.9, 1: 0.2 }), () => WARM_INK),
    flick(3, [55, -6.4, 0], [60, -6.6, 0], [64.5, -4.4, 0]),
    flick(2.4, [51, -1.4, 0], [56.5, -1.2, 0], [60.6, 1.4, 0]),
    flick(1.8, [44.5, 1.6, 0], [49, 2.4, 0], [52.4, 5, 0]),
  ));
}

export function brows(): Patch {
  const brow = (raised: number): Patch =>
    stroke(
      pathThrough([18, 13.6 + raised, 0], [35, 16.4 + raised, 0], [49, 15.6 + raised, 0], [
        59,
        11.8 + raised,
        0,
      ]),
      curve({ 0: 1.2, 0.2: 2.1, 0.6: 1.7, 1: 0 }),
      () => hex(0x8c3a32),
    );
  return joined(brow(0.8), mirrored(brow(0)));
}

/** The upper lids' shade on the eyeballs, as a card just before them. */
export function lidShadows(): Patch {
  return bothSides(grid([20, 3], (u, v) => {
    const x = mix(EYE.inner, EYE.outer, u);
    const y = Math.max(EYE.upperLid(x) - 8 * v, EYE.lowerLid(x));
    return { position: onFace(x, y, -0.3), color: [1, 1, 1, smoothstep(1, 0.6, v)] };
  }));
}
