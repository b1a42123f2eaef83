// Puts the pixels of one side of a comparison where the metrics can read them.

import { cropped, type FloatImage } from "../../assets/image.ts";
import { decodeSrgb } from "../../assets/srgb.ts";
import type { Size } from "../../scene/camera.ts";
import { geometryOf } from "../../scene/geometry.ts";
import type { Rectangle } from "../../scene/frame_plan.ts";
import { type Scene, sceneId } from "../../scene/scene.ts";
import { memoByIdentity } from "../../support/memo.ts";
import type { Batch } from "../batch.ts";
import type { Painted, Painter } from "../painter.ts";
import type { Region } from "../regions.ts";
import { COLOR_BYTES, present } from "../shading_pass.ts";
import { overlapOf, reduced } from "../rectangles.ts";
import { areaOf, dispatchMetric, planeOf } from "./areas.ts";

/** A scene's light, or its picture, for which the scene may be supersampled. */
export interface DrawnSide {
  readonly scene: Scene;
  readonly isPicture: boolean;
}

export type Side = DrawnSide | { readonly image: FloatImage };

/** Linear RGBA on the GPU, and the rectangle of the image that the buffer holds. */
export interface Pixels {
  readonly colors: GPUBuffer;
  readonly area: Rectangle;
}

/** The parts of a scene whose pixels are measured. */
export interface PartChoice {
  readonly scene: Scene;
  readonly parts: readonly number[];
}

const BYTE_VALUES = Float32Array.from(
  { length: 256 },
  (_, byte) => decodeSrgb(Math.fround(byte / 255)),
);

let images = 0;
/** By identity, since hashing an image takes longer than most metrics. */
const imageKey = memoByIdentity((_: FloatImage) => `image ${++images}`);
const sceneKey = memoByIdentity(sceneId);

export function keyOf(side: Side): string {
  return "image" in side ? imageKey(side.image) : `${sceneKey(side.scene)} ${side.isPicture}`;
}

export function sizeOf(side: Side): Size {
  if ("image" in side) return [side.image.width, side.image.height];
  const { size: [width, height], supersample = 1 } = side.scene;
  return [width / supersample, height / supersample];
}

function rectangleOf({ supersample = 1 }: Scene, { origin: [x, y], size }: Region): Rectangle {
  return reduced({ x, y, width: size[0], height: size[1] }, supersample);
}

export function regionsUnder(painter: Painter, scene: Scene, area: Rectangle): Region[] {
  return painter.regionsOf(scene).filter((region) => overlapOf(rectangleOf(scene, region), area));
}

/** A rectangle of a side in a cached buffer of its own, which drawing another frame leaves alone. */
export function keptPixels(batch: Batch, painter: Painter, side: Side, area: Rectangle): Pixels {
  const key = `pixels ${keyOf(side)} ${Object.values(area)}`;
  const bytes = area.width * area.height * COLOR_BYTES;
  if ("image" in side) {
    return batch.cache.get(key, (allocator) => {
      const colors = allocator.buffer(bytes);
      batch.binder.write(colors, cropped(side.image, area).data);
      return { colors, area };
    });
  }

  const regions = regionsUnder(painter, side.scene, area);
  const kept = batch.cache.get(`${key} ${JSON.stringify(regions)}`, (allocator) => {
    const pixels = { colors: allocator.buffer(bytes), area };
    const copyOf = (source: GPUBuffer, size = source.size): GPUBuffer => {
      const copy = allocator.buffer(size);
      batch.encoder.copyBufferToBuffer(source, 0, copy, 0, size);
      return copy;
    };
    const counters = regions.map((region) => {
      const painted = painter.draw(batch, side.scene, region);
      gather(batch, side, painted, pixels, area);
      const nonFinite = painted.nonFinite.map((buffer) => copyOf(buffer));
      return { fragments: copyOf(painted.fragments, 4), nonFinite };
    });
    return { pixels, counters };
  });
  regions.forEach((region, i) => painter.watch(batch, side.scene, region, kept.counters[i]));
  return kept.pixels;
}

/** A rectangle of a side, good until another frame is drawn. Only what is `needed` of it may be there. */
export function passingPixels(
  batch: Batch,
  painter: Painter,
  side: Side,
  area: Rectangle,
  needed?: Rectangle,
): Pixels {
  if ("image" in side) return keptPixels(batch, painter, side, area);
  const regions = regionsUnder(painter, side.scene, area);
  if (regions.length === 1 && !side.isPicture) {
    const { colors } = painter.draw(batch, side.scene, regions[0]);
    return { colors, area: rectangleOf(side.scene, regions[0]) };
  }
  const pixels = { colors: planeOf(batch, "gathered", area, COLOR_BYTES), area };
  for (const region of regions) {
    gather(batch, side, painter.draw(batch, side.scene, region), pixels, needed);
  }
  return pixels;
}

function gather(
  batch: Batch,
  { scene, isPicture }: DrawnSide,
  { region, colors }: Painted,
  into: Pixels,
  needed?: Rectangle,
): void {
  const source = rectangleOf(scene, region);
  const area = overlapOf(source, into.area, needed);
  if (!area) return;
  dispatchMetric(batch, isPicture ? "gather::gatherPicture" : "gather::gatherLight", [
    isPicture
      ? { picture: present(batch, scene, region, colors), byteValues: BYTE_VALUES }
      : { sourceColors: colors },
    { area: areaOf(area), sourceArea: areaOf(source) },
    { gathered: into.colors, gatheredArea: areaOf(into.area) },
  ], [area.width, area.height]);
}

/** A word for each pixel of a tile, which is 1 where any of the chosen parts shows. */
export function maskOf(
  batch: Batch,
  painter: Painter,
  choices: readonly PartChoice[],
  tile: Rectangle,
): GPUBuffer {
  const views = choices.flatMap(({ scene, parts }) =>
    regionsUnder(painter, scene, tile).map((region) => ({
      ...painter.visibility(batch, scene, region),
      scene,
      parts,
    }))
  );
  const key = `mask ${Object.values(tile)} ${views.map(({ id, parts }) => `${id}:${parts}`)}`;
  return batch.cache.get(key, (allocator) => {
    const partMask = allocator.buffer(4 * tile.width * tile.height);
    batch.encoder.clearBuffer(partMask);
    for (const { scene, parts, region, faces, fragments, heads } of views) {
      const { ranges } = geometryOf(scene.model);
      const faceSpans = Uint32Array.from(
        parts.flatMap((part) => [2 * ranges[part].firstTriangle, 2 * ranges[part].triangleCount]),
      );
      const area = overlapOf(rectangleOf(scene, region), tile)!;
      dispatchMetric(batch, "gather::markPart", [
        { region, faces: faces.view, fragments, heads, faceSpans, partMask },
        { tile: areaOf(tile), area: areaOf(area) },
      ], [area.width, area.height]);
    }
    return partMask;
  });
}
