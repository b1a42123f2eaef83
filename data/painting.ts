import { type ColorSpace, type Texture, textureOf } from "@twinshade/lab";

export function mix(a: number, b: number, share: number): number {
  return a + (b - a) * share;
}

export function smoothstep(from: number, to: number, x: number): number {
  const t = Math.min(Math.max((x - from) / (to - from), 0), 1);
  return t * t * (3 - 2 * t);
}

/** A texture with mips, from three or four bytes for each texel. */
export function paintMap(
  [width, height]: readonly number[],
  colorSpace: ColorSpace,
  bytesAt: (x: number, y: number) => readonly number[],
): Texture {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let i = 0; i < width * height; i++) {
    data.set(bytesAt(i % width, Math.floor(i / width)), i * 4);
  }
  return textureOf({ width, height, data: new Uint8Array(data.buffer) }, { colorSpace });
}

/** The bytes of the normal that has these slopes along a map's x and y. */
export function normalBytes(x: number, y: number): number[] {
  const scale = 127.5 / Math.hypot(x, y, 1);
  return [127.5 + x * scale, 127.5 + y * scale, 127.5 + scale];
}
