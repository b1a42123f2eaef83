// A reference's pixels, beside a baseline's that may lie elsewhere in its frame.

import type { ColorTarget } from "../assets/color_target.ts";
import { cropped, type FloatImage, type Image } from "../assets/image.ts";
import { srgbByte } from "../assets/srgb.ts";
import { DISPLAY_DEFAULTS, displayUniform } from "../scene/display.ts";
import { type Rectangle, sharedPass } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";
import { quantile } from "../support/statistics.ts";
import { ForeignCapture } from "../study/capture/capture.ts";
import { lumaOf, luminanceReader } from "../study/luminance.ts";
import type { Readings } from "../study/readings.ts";
import type { Observation, Reference } from "../study/reference.ts";
import { isForeign } from "../study/source.ts";
import { twinOf } from "../twin/twin.ts";
import { readShaderLibrary } from "../wgsl/modules.ts";
import { FIGURE_SUPERSAMPLE, type Original } from "./figure.ts";
import { framePicture } from "./frame_picture.ts";
import { paint } from "./palette.ts";

/** A reference by the pixels of the baseline. */
export interface ReferenceView {
  readonly title: string;
  /** With which the other frames are drawn, to be like for like. */
  readonly supersample: number;
  /** NaN where it does not show the baseline's surface. */
  luminanceAt(x: number, y: number): number;
  crop(box: Rectangle): Promise<{ crop: Image; original: Original }>;
}

export async function referenceView(
  readings: Readings,
  reference: Reference,
  baseline: Scene,
): Promise<ReferenceView> {
  if (reference instanceof ForeignCapture) return await captureView(readings, reference, baseline);
  if (isForeign(reference)) throw new TypeError("Cannot crop a table of points: it has no pixels.");
  const { scene } = reference;
  return {
    title: "Reference",
    supersample: FIGURE_SUPERSAMPLE,
    luminanceAt: luminanceReader(scene, await readings.renderer.readLinear(scene)),
    async crop(box) {
      const image = await framePicture(readings.renderer, scene, FIGURE_SUPERSAMPLE);
      return { crop: cropped(image, box), original: { image, box } };
    },
  };
}

/** Some of a capture's pixels through a scene's display transform. Beyond its edges is the backdrop. */
export function capturePicture(
  { color: { image, domain } }: { readonly color: Pick<ColorTarget, "image" | "domain"> },
  scene: Pick<Scene, "shaders" | "display">,
  box: Rectangle,
  rowOf = (y: number): number => y,
): Image {
  const display = domain === "display"
    ? { ...scene.display, exposure: 0, transform: "clip" as const }
    : scene.display;
  const present = twinOf(sharedPass(scene, "passes::display::displayLinear"))({
    display: displayUniform(display, 1),
  });
  const [pixel, shown] = [new Float64Array(4), new Float64Array(3)];
  return paint(box.width, box.height, (i) => {
    const [x, y] = [box.x + i % box.width, rowOf(box.y + Math.floor(i / box.width))];
    const isInside = x >= 0 && y >= 0 && x < image.width && y < image.height;
    for (let k = 0; k < 3; k++) pixel[k] = isInside ? image.data[4 * (y * image.width + x) + k] : 0;
    // Another program's alpha need not be coverage, so only what is wholly empty shows the backdrop.
    pixel[3] = Number(
      isInside &&
        (pixel[0] + pixel[1] + pixel[2] !== 0 || image.data[4 * (y * image.width + x) + 3] !== 0),
    );
    present.batch(pixel, shown);
    return [srgbByte(shown[0]), srgbByte(shown[1]), srgbByte(shown[2])];
  });
}

/** All of another program's pixels, through a scene's display transform or else the default one. */
export function imagePicture(
  image: FloatImage,
  domain: ColorTarget["domain"],
  scene?: Scene,
): Image {
  return capturePicture(
    { color: { image, domain } },
    scene ?? { shaders: readShaderLibrary(), display: DISPLAY_DEFAULTS },
    { ...image, x: 0, y: 0 },
  );
}

async function captureView(
  readings: Readings,
  capture: ForeignCapture,
  scene: Scene,
): Promise<ReferenceView> {
  const [surveyor, luma, parts] = [await readings.surveyor(scene), lumaOf(scene), [
    ...scene.parts.keys(),
  ]];
  const observe = (x: number, y: number): Observation | undefined => {
    const face = surveyor.visibleFaceAt(x, y, parts);
    return face === undefined ? face : capture.observe(scene, [surveyor.pointAt(face, x, y)])[0];
  };
  return {
    title: capture.citation.planted ? "Planted capture" : "Capture",
    supersample: 1,
    luminanceAt(x, y) {
      const color = observe(x, y)?.color;
      return color ? luma(color) : NaN;
    },
    crop(box) {
      const STRIDE = 4;
      const rowOf = (y: number): number =>
        capture.isUpsideDownFor(scene) ? capture.color.image.height - 1 - y : y;
      const shifts: number[][] = [];
      for (let y = box.y; y < box.y + box.height; y += STRIDE) {
        for (let x = box.x; x < box.x + box.width; x += STRIDE) {
          const seen = observe(x, y);
          if (seen?.color) shifts.push([seen.x! - x, rowOf(seen.y!) - y]);
        }
      }
      if (shifts.length === 0) {
        throw new RangeError("Cannot crop there: the capture shows none of that surface.");
      }
      const [dx, dy] = [0, 1].map((axis) => quantile(shifts.map((shift) => shift[axis]), 0.5));
      const moved = { ...box, x: box.x + dx, y: box.y + dy };
      const { width, height } = capture.color.image;
      const image = capturePicture(capture, scene, { x: 0, y: 0, width, height }, rowOf);
      const [x, y] = [Math.max(moved.x, 0), Math.max(moved.y, 0)];
      const inside = {
        x,
        y,
        width: Math.min(moved.x + box.width, width) - x,
        height: Math.min(moved.y + box.height, height) - y,
      };
      return Promise.resolve({
        crop: capturePicture(capture, scene, moved, rowOf),
        original: { image, box: inside },
      });
    },
  };
}
