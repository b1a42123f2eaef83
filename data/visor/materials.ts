import {
  bindTexture,
  CLOTH,
  convertTexture,
  type Material,
  type Texture,
  type TextureBinding,
} from "@twinshade/lab";
import { mix, normalBytes, paintMap, smoothstep } from "../painting.ts";

const CLAMPED = { wrapU: "clamp-to-edge", wrapV: "clamp-to-edge" } as const;
const [YELLOW, IVORY, CHARCOAL, TEAL] = [[238, 176, 28], [226, 224, 218], [40, 43, 52], [
  38,
  138,
  148,
]];

/** Our own: a highlight is cool at its edge and warm in its core, and has a step if it is smooth. */
export const SPECULAR_RAMP: Texture = paintMap([64, 64], "linear", (x, y) => {
  const soft = 0.03 + 0.5 * y / 63;
  const core = smoothstep(0.3 - soft, 0.3 + soft, x / 63);
  return [mix(120, 255, core), mix(145, 245, core), mix(200, 228, core)];
});

/** BC5 with every mip, read as in the published capture. Its green points down the image. */
function reliefMap(side: number, heightAt: (x: number, y: number) => number): TextureBinding {
  const heights = new Float32Array(side * side).map((_, i) =>
    heightAt(i % side, Math.floor(i / side))
  );
  const at = (x: number, y: number): number => heights[(y & side - 1) * side + (x & side - 1)];
  const map = paintMap(
    [side, side],
    "linear",
    (x, y) => normalBytes((at(x - 1, y) - at(x + 1, y)) / 2, (at(x, y - 1) - at(x, y + 1)) / 2),
  );
  return bindTexture(convertTexture(map, "bc5-rg-unorm"), { mipFilter: "nearest", bias: -1 });
}

/** The distance from a point to the nearest edge of a honeycomb whose cells are 1 wide. */
function honeycomb(x: number, y: number): number {
  const inside = (dx: number, dy: number): number => {
    const [a, b] = [
      Math.abs(x + dx - Math.round(x + dx)),
      Math.abs(y + dy - Math.round(y + dy)) * Math.sqrt(3),
    ];
    return 0.5 - Math.max(a, a / 2 + b * Math.sqrt(3) / 2);
  };
  return Math.max(inside(0, 0), inside(0.5, 0.5));
}

function coated(slots: Material["slots"], parameters: Material["parameters"] = {}): Material {
  return {
    ...CLOTH,
    slots: { ...CLOTH.slots, ...slots },
    parameters: {
      ...CLOTH.parameters,
      normalScale: slots.normal ? [1, -1] : [0, 0],
      ...parameters,
    },
    state: { ...CLOTH.state, doubleSided: true },
  };
}

/** A map of colours or packed channels, painted over U and V. */
function painted(
  colorSpace: "srgb" | "linear",
  bytesAt: (u: number, v: number) => readonly number[],
  side = 512,
): TextureBinding {
  return bindTexture(
    paintMap([side, side], colorSpace, (x, y) => bytesAt((x + 0.5) / side, (y + 0.5) / side)),
    CLAMPED,
  );
}

function finish(metallic: number, roughness: number): number[] {
  return [255 * metallic, 255, 255, 255 * (1 - roughness)];
}

/** Tinted, brushed metal with a honeycomb, polished at the brow and frosted towards the chin. */
export function visorMaterial(): Material {
  const normal = reliefMap(
    1024,
    (x, y) =>
      0.3 * smoothstep(0, 0.25, honeycomb(x / 1024 * 24, y / 1024 * 14)) +
      0.09 * Math.sin(2 * Math.PI * x / 8),
  );
  return coated({
    base: painted("srgb", (_, v) => [mix(128, 168, v), mix(150, 128, v), mix(226, 214, v)], 64),
    packed: painted(
      "linear",
      (_, v) => finish(0.94, mix(0.12, 0.66, smoothstep(0.15, 1.05, v))),
      64,
    ),
    // The visor is 0.4 times as high as it is wide.
    normal: { ...normal, transform: [2, 0, 0, 0.8, 0, 0] },
  });
}

/** Yellow paint over steel, with a groove and rivets along its lower edge. */
export function coatingMaterial(): Material {
  const isBorder = (v: number): boolean => v > 0.9;
  const rivet = (u: number, v: number): number =>
    smoothstep(0.022, 0.008, Math.hypot((u * 9 % 1 - 0.5) / 4, v - 0.72));
  const groove = (v: number): number => smoothstep(0.025, 0.005, Math.abs(v - 0.85));
  return coated({
    base: painted("srgb", (_, v) => isBorder(v) ? CHARCOAL : YELLOW),
    packed: painted("linear", (_, v) => isBorder(v) ? finish(0.2, 0.45) : finish(0.6, 0.24)),
    normal: reliefMap(
      512,
      (x, y) =>
        3 * rivet(x / 512, y / 512) - 3 * groove(y / 512) + 0.5 * Math.sin(y / 512 * 12 * Math.PI),
    ),
  });
}

export function shellMaterial(): Material {
  const colorAt = (u: number, v: number): number[] => {
    const offCentre = Math.abs(Math.sin(2 * Math.PI * u) * Math.sin(v * 2.58));
    if (v > 0.6) return v > 0.965 ? CHARCOAL : IVORY;
    const within = (edge: number): number => smoothstep(edge + 0.006, edge - 0.006, offCentre);
    return IVORY.map((byte, k) =>
      mix(mix(byte, YELLOW[k], within(0.29) - within(0.25)), TEAL[k], within(0.2))
    );
  };
  return coated({
    base: painted("srgb", colorAt, 1024),
    packed: painted("linear", () => finish(0, 0.3), 1),
  });
}

export function plainMaterial(color: "dark" | "yellow"): Material {
  return coated({
    base: painted("srgb", () => color === "dark" ? CHARCOAL : YELLOW, 1),
    packed: painted("linear", () => finish(color === "dark" ? 0 : 0.5, 0.4), 1),
  });
}
