import { vec3 } from "gl-matrix";
import { curve, frameOn, moved, pathThrough, smoothstep } from "../tools/curves.ts";
import { grid, joined, type Patch } from "../tools/patch.ts";
import { hex, layered, linear } from "../tools/painting.ts";

/** The height of her soles. */
export const GROUND = -790;

const [TIGHTS, BOOT, CUFF, SOLE] = [0x3c3644, 0x6a4a3c, 0x2a9c9e, 0xe8e6e0].map(hex);

/** By height, from inside the skirt, over the knee and the boot's cuff, to the ankle. */
const legRadius = curve({
  20: 62,
  [-80]: 63,
  [-220]: 52,
  [-330]: 41,
  [-380]: 40,
  [-440]: 45,
  [-470]: 46,
  [-480]: 54,
  [-515]: 53,
  [-530]: 49,
  [-680]: 36,
  [-770]: 39,
});
const footHeight = curve({ 0: 60, 0.15: 95, 0.4: 100, 0.6: 66, 0.9: 46, 1: 20 });

function leg(hip: vec3, knee: vec3, ankle: vec3): Patch {
  const path = pathThrough(hip, knee, ankle);
  const shin = grid([24, 64], (u, v) => {
    const { out, side } = frameOn(path, v, [0, 0, 1]);
    const [, y] = path(v);
    const [across, forward] = [Math.sin(2 * Math.PI * u), Math.cos(2 * Math.PI * u)];
    return {
      position: moved(path(v), [side, across * legRadius(y)], [out, forward * legRadius(y)]),
      color: linear(
        layered(TIGHTS, [CUFF, smoothstep(-468, -476, y)], [BOOT, smoothstep(-516, -524, y)]),
      ),
    };
  });
  const foot = grid([24, 20], (u, v) => {
    const along = 0.5 - 0.5 * Math.cos(Math.PI * v);
    const fullness = Math.sin(Math.PI * v) ** 0.45;
    const y = GROUND +
      footHeight(along) * fullness * Math.max(0.3 + 0.7 * Math.cos(2 * Math.PI * u), 0);
    return {
      position: [
        ankle[0] * (1 + 0.25 * along) + 42 * fullness * Math.sin(2 * Math.PI * u),
        y,
        ankle[2] - 48 + 205 * along,
      ],
      color: linear(layered(SOLE, [BOOT, smoothstep(12, 18, y - GROUND)])),
    };
  });
  return joined(shin, foot);
}

/** Her left foot is a little ahead. */
export function legs(): Patch {
  return joined(
    leg([64, 20, -4], [62, -355, 34], [66, -770, 30]),
    leg([-64, 20, -4], [-58, -355, -2], [-68, -770, -52]),
  );
}
