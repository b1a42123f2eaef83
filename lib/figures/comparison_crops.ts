import { z } from "zod";
import { cropped } from "../assets/image.ts";
import { sizeOf } from "../render/metrics/sides.ts";
import { mapOf } from "../render/metrics/tally.ts";
import type { Renderer } from "../render/renderer.ts";
import { DISPLAY_DEFAULTS } from "../scene/display.ts";
import type { Measured } from "../study/comparison.ts";
import type { Source } from "../study/source.ts";
import { checked } from "../support/checked.ts";
import { busiestPlace, checkPixel, CROP_SHAPE, cropBox } from "./crop_box.ts";
import { errorPanel } from "./error_map.ts";
import { Figure, FIGURE_SUPERSAMPLE } from "./figure.ts";
import { displayNote } from "./frame_figure.ts";
import { framePicture } from "./frame_picture.ts";
import { locationPanel } from "./location.ts";
import { imagePicture } from "./reference_crop.ts";
import { sheet } from "./sheet.ts";

const CROP_SCHEMA = z.strictObject({
  /** A pixel. By default, where the two differ most. */
  around: z.tuple([z.int(), z.int()]).optional(),
  ...CROP_SHAPE,
});

/** Options of `comparison.crops`. */
export type ComparisonCropOptions = z.input<typeof CROP_SCHEMA>;

/** The same pixels of a reference and a test, beside where they lie and their error. */
export async function comparisonCrops(
  renderer: Renderer,
  { pairing }: Measured,
  { scope, sources }: { scope: string; sources: Readonly<Record<string, Source>> },
  options: ComparisonCropOptions = {},
): Promise<Figure> {
  const { around, size, zoom } = checked(CROP_SCHEMA, options, "crop");
  const sides = [pairing.reference!, pairing.test];
  const scenes = sides.flatMap((side) => "scene" in side ? side.scene : []);
  const whole = sizeOf(pairing.test);
  // Light is measured at pixel centres, and another program's has no more samples to show.
  const usual = scenes.length === 2 && !pairing.isDisplay ? FIGURE_SUPERSAMPLE : 1;
  const [reference, test] = await Promise.all(sides.map((side) => {
    if ("image" in side) return imagePicture(side.image, pairing.domain, scenes[0]);
    const { supersample = usual, ...scene } = side.scene;
    return framePicture(renderer, { ...scene, size: whole }, supersample);
  }));
  const displays = (scenes.length > 0 ? scenes : [{ display: DISPLAY_DEFAULTS }]).map((
    { display },
  ) => displayNote(display));
  const note = pairing.isDisplay ? "sRGB" : [...new Set(displays)].join(" and ");
  const errors = await mapOf(renderer, pairing, "flip");
  const map = errorPanel("FLIP error", whole, errors);
  const errorAt = (x: number, y: number): number => errors[y * reference.width + x];
  const centre = around ? checkPixel(around, whole) : busiestPlace(whole, size, errorAt) ?? [0, 0];
  const box = cropBox(centre, size, whole);
  const shown = `Original pixels, shown ${zoom}×`;
  const panels = [
    { title: "A: reference", note: shown, image: cropped(reference, box), zoom },
    { title: "B: test", note: shown, image: cropped(test, box), zoom },
    locationPanel(reference, box, size * zoom),
    { ...map, image: cropped(map.image, box), zoom },
  ];
  return new Figure(
    `The same pixels of the reference and the test, in ${note}, and not otherwise processed. ${scope}`,
    sources,
    await sheet(panels, 2, { footnote: scope }),
    { domain: "display", originals: { A: { image: reference, box }, B: { image: test, box } } },
  );
}
