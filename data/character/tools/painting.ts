import { convertTexture, generateMips, type Texture, textureOf } from "@twinshade/lab";
import { decodeSrgb } from "../../../lib/assets/srgb.ts";
import { curve, mix, smoothstep } from "./curves.ts";

/** Channels from 0 to 1, as a file stores them. Alpha may be left out. */
export type Paint = readonly number[];

export function hex(code: number): Paint {
  return [code >> 16, code >> 8 & 255, code & 255].map((byte) => byte / 255);
}

/** An sRGB paint as a vertex colour. */
export function linear(paint: Paint): Paint {
  return paint.map(decodeSrgb);
}

/** A paint under some others, each with the share that it covers. */
export function layered(ground: Paint, ...layers: [Paint, number][]): Paint {
  return layers.reduce(
    (below, [paint, share]) => below.map((x, k) => mix(x, paint[k], share)),
    ground,
  );
}

/** A smooth run through paints, `{ position: paint }`. */
export function gradient(stops: Readonly<Record<number, Paint>>): (x: number) => Paint {
  const entries = Object.entries(stops);
  const channels = entries[0][1].map((_, k) =>
    curve(Object.fromEntries(entries.map(([at, paint]) => [at, paint[k]])))
  );
  return (x) => channels.map((channel) => channel(x));
}

/** 1 within `reach` of zero and 0 beyond it, with an edge `soft` wide each way. */
export function within(offset: number, reach: number, soft: number): number {
  return smoothstep(reach + soft, reach - soft, Math.abs(offset));
}

type Painter = (u: number, v: number) => Paint;

function fill([width, height]: readonly number[], paintAt: Painter): Float32Array {
  const data = new Float32Array(width * height * 4).fill(1);
  for (let i = 0; i < width * height; i++) {
    data.set(paintAt((i % width + 0.5) / width, (Math.floor(i / width) + 0.5) / height), 4 * i);
  }
  return data;
}

export function floatMap(size: readonly number[], paintAt: Painter): Texture {
  return textureOf({ width: size[0], height: size[1], data: fill(size, paintAt) }, { mips: false });
}

/** For a PNG, which stores no colour space. */
export function byteMap(size: readonly number[], paintAt: Painter): Texture {
  return convertTexture(floatMap(size, paintAt), "rgba8unorm");
}

/** A diffuse ramp from stops of a linear tint and a light-to-dark weight. It ends neutral and fully lit. */
export function rampMap(stops: Readonly<Record<number, Paint>>): Texture {
  return byteMap([256, 1], gradient({ ...stops, 1: [0.9, 0.9, 0.9, 1] }));
}

/** The stored x and y of the normal that has these slopes. */
export function packedSlopes(x: number, y: number): Paint {
  return [x, y].map((slope) => 0.5 + 0.5 * slope / Math.hypot(x, y, 1));
}

/** BC5 with every mip, from heights over a piece of some width and length. Its green points down the image. */
export function reliefMap(
  size: readonly number[],
  [width, length]: readonly number[],
  heightAt: (u: number, v: number) => number,
): Texture {
  const [du, dv] = size.map((side) => 0.5 / side);
  const normals = byteMap(size, (u, v) =>
    packedSlopes(
      (heightAt(u - du, v) - heightAt(u + du, v)) / (2 * du * width),
      (heightAt(u, v - dv) - heightAt(u, v + dv)) / (2 * dv * length),
    ));
  return convertTexture(generateMips(normals), "bc5-rg-unorm");
}
