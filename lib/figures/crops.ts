import { z } from "zod";
import { cropped } from "../assets/image.ts";
import type { Rectangle } from "../scene/frame_plan.ts";
import { selectParts } from "../scene/parts.ts";
import { checked } from "../support/checked.ts";
import { hashOf } from "../support/hash.ts";
import { unknownName } from "../support/names.ts";
import { clamp } from "../support/ranges.ts";
import { BASELINE, type ExperimentData } from "../study/experiment.ts";
import { luminanceReader } from "../study/luminance.ts";
import type { Readings } from "../study/readings.ts";
import { isForeign } from "../study/source.ts";
import { busiestPlace, checkPixel, CROP_SHAPE, cropBox } from "./crop_box.ts";
import { Figure } from "./figure.ts";
import { framePicture } from "./frame_picture.ts";
import { formatNumber, percent } from "./markup.ts";
import { locationPanel, markerElements } from "./location.ts";
import { paint, scheme, stripOf } from "./palette.ts";
import { referenceView } from "./reference_crop.ts";
import { type Panel, sheet } from "./sheet.ts";
import { baselineTitle, framesOf, withCaveats } from "./sources.ts";

const CROP_SCHEMA = z.strictObject({
  /** A part's name, a point's number or a pixel. By default, where the baseline is farthest from the reference. */
  around: z.union([z.string(), z.int().min(1), z.tuple([z.int(), z.int()])]).optional(),
  /** The variants to show beside the reference and the baseline. By default, all. */
  variants: z.array(z.string()).optional(),
  ...CROP_SHAPE,
});

/** Where `result.crops` cuts, how large, and which variants it shows. */
export type CropOptions = z.input<typeof CROP_SCHEMA>;

const COLUMNS = 3;
/** Keeps the ratio map's darkest colours for the pixels that stand out. */
const HEADROOM = 1.3;
/** Where the ratio map's legend may end, in stops. */
const REACH = [1 / 32, 3] as const;

/** The same pixels of the reference, the baseline and each variant, beside where they lie. */
export async function cropFigure(
  readings: Readings,
  data: ExperimentData,
  options: CropOptions = {},
): Promise<Figure> {
  const known = Object.keys(data.variants);
  const { around, variants = known, size, zoom } = checked(CROP_SCHEMA, options, "crop");
  for (const name of variants) if (!known.includes(name)) throw unknownName("variant", name, known);
  const shown = data.summary.filter(({ variant }) =>
    variant === BASELINE || variants.includes(variant)
  );
  const sources = framesOf({
    ...data,
    variants: Object.fromEntries(
      shown.slice(1).map(({ variant }) => [variant, data.variants[variant]]),
    ),
  });
  const scenes = Object.values(sources).flatMap((source) => isForeign(source) ? [] : source.scene);
  if (
    new Set(scenes.map(({ camera, size, display }) => hashOf([camera, size, display]))).size > 1
  ) {
    throw new RangeError(
      "Cannot crop the same pixels of frames whose camera, size or display settings differ.",
    );
  }
  const { scene: baseline } = data.baseline;
  const reference = await referenceView(readings, data.reference, baseline);
  const start = luminanceReader(baseline, await readings.renderer.readLinear(baseline));
  const stops = (x: number, y: number): number =>
    Math.log2(start(x, y) / reference.luminanceAt(x, y));

  const centre = await centreOf(readings, data, around, size, (x, y) => Math.abs(stops(x, y)));
  const box = cropBox(centre, size, baseline.size);

  const [{ original, crop }, ...sides] = await Promise.all([
    reference.crop(box),
    ...scenes.slice(-shown.length)
      .map((scene) => framePicture(readings.renderer, scene, reference.supersample)),
  ]);
  const headings = [
    { title: reference.title, note: `Original pixels, shown ${zoom}×` },
    ...shown.map(({ variant, meanError, points }, i) => ({
      title: `${letterOf(i)}: ${i === 0 ? baselineTitle(data) : variant}`,
      note: `Mean error ${percent(meanError)} over ${points} points`,
    })),
  ];
  const markers = data.rows.filter(({ variant, x }) => variant === BASELINE && x !== null)
    .map(({ point, x, y }) => ({ label: String(point), x: x! - box.x, y: y! - box.y }))
    .filter(({ x, y }) => x >= 0 && y >= 0 && x < box.width && y < box.height);
  const panels: Panel[] = [
    ...[crop, ...sides.map((picture) => cropped(picture, box))]
      .map((image, i) => ({ ...headings[i], image, zoom })),
    locationPanel(isForeign(data.reference) ? sides[0] : original.image, box, size * zoom),
    { ...ratioPanel(box, stops), zoom, overlay: markerElements(markers, box, zoom) },
  ];
  const caption = isForeign(data.reference)
    ? "The same surface in the capture and in each frame, after one exposure and display transform, and not otherwise processed. The ratio map is scene-linear, between corresponding points."
    : "The same pixels of each frame after exposure and the display transform, anti-aliased and not otherwise processed. The ratio map is scene-linear.";
  return new Figure(
    withCaveats(caption, shown),
    sources,
    await sheet(panels, panels.length === 4 ? 2 : COLUMNS),
    {
      domain: "display",
      originals: {
        reference: original,
        ...Object.fromEntries(sides.map((image, i) => [letterOf(i), { image, box }])),
      },
    },
  );
}

/** A to Z, then AA, BB and so on. */
function letterOf(index: number): string {
  return String.fromCharCode(65 + index % 26).repeat(1 + Math.floor(index / 26));
}

async function centreOf(
  readings: Readings,
  { baseline: { scene }, rows, points }: ExperimentData,
  around: CropOptions["around"],
  size: number,
  distanceAt: (x: number, y: number) => number,
): Promise<readonly number[]> {
  if (Array.isArray(around)) return checkPixel(around, scene.size);
  if (typeof around === "number") {
    if (around > points.length || rows[around - 1].x === null) {
      throw new RangeError(`Cannot crop round point ${around}: the baseline does not show it.`);
    }
    return [rows[around - 1].x!, rows[around - 1].y!];
  }
  const parts = selectParts(scene, around);
  const surveyor = await readings.surveyor(scene);
  const centre = busiestPlace(
    scene.size,
    size,
    (x, y) => surveyor.faceAt(x, y, parts) === undefined ? NaN : Math.min(distanceAt(x, y), 1) || 0,
  );
  if (centre) return centre;
  throw new RangeError(
    `Cannot crop round ${around ?? "the model"}: the baseline does not show it.`,
  );
}

function ratioPanel(box: Rectangle, stopsAt: (x: number, y: number) => number): Panel {
  const stops = Float64Array.from(
    { length: box.width * box.height },
    (_, i) => stopsAt(box.x + i % box.width, box.y + Math.floor(i / box.width)),
  );
  // A few pixels at an edge would otherwise bleach all the rest.
  const sizes = stops.filter((value) => Number.isFinite(value) && value !== 0).map(Math.abs).sort();
  const usual = sizes[Math.floor(0.98 * sizes.length)] ?? 0;
  // It is not rounded, or two adapters would now and then round it apart and colour the map otherwise.
  const reach = clamp(HEADROOM * usual, ...REACH);
  const ends: Record<number, string> = sizes.at(-1)! > reach * 1.01 ? { [-1]: "≤", 1: "≥" } : {};
  const colorOf = scheme("burd");
  return {
    title: "Luminance of A over the reference",
    note: "Scene-linear. Rings: points. Grey: empty",
    image: paint(
      box.width,
      box.height,
      (i) => Number.isNaN(stops[i]) ? [150, 155, 163] : colorOf(0.5 + stops[i] / reach / 2),
    ),
    legend: {
      strip: stripOf(colorOf),
      labels: [-1, 0, 1].map((share) =>
        `${ends[share] ?? ""}${formatNumber(2 ** (share * reach), 3)}×`
      ),
    },
  };
}
