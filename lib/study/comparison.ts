// Image metrics between two sides, each a frame or another program's image.

import { z } from "zod";
import type { ColorTarget } from "../assets/color_target.ts";
import { cropped, type FloatImage } from "../assets/image.ts";
import { wholeOf } from "../render/rectangles.ts";
import { type Exposures, findExposures, stopsOf } from "../render/metrics/exposures.ts";
import { keyOf, type Side, sizeOf } from "../render/metrics/sides.ts";
import {
  type Measurement,
  type Metric,
  METRICS,
  NO_CEILING,
  reachOf,
  type Tally,
  tallyOf,
} from "../render/metrics/tally.ts";
import type { Renderer } from "../render/renderer.ts";
import { PART_NAMES_SCHEMA, selectParts } from "../scene/parts.ts";
import { LARGEST_SIDE, type Scene, supersampled } from "../scene/scene.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { describeNonFinite, type Drawing } from "./drawing.ts";
import type { ForeignImage } from "./foreign_image.ts";
import { CLOSE_FIT } from "./reference.ts";

export type { Exposures, Metric };
/** What an image's values hold: light, light under the sRGB curve, or a finished picture. */
export type Domain = ColorTarget["domain"];

/** One side of a comparison. */
export type Comparable = { readonly scene: Scene } | ForeignImage;

const STOPS = z.number().min(-120).max(120);

export const COMPARE_SCHEMA = z.strictObject({
  /** By default, all. */
  metrics: z.array(z.enum(METRICS)).min(1).optional(),
  /** Counts only the pixels where one of these parts shows, in either frame. */
  part: PART_NAMES_SCHEMA,
  /** Counts only these pixels, from the top left. */
  region: z.strictObject({
    x: z.int().min(0),
    y: z.int().min(0),
    width: z.int().min(1),
    height: z.int().min(1),
  }).optional(),
  /** By default an image's own, and `scene-linear` between frames. */
  domain: z.enum(["scene-linear", "display"]).optional(),
  /** Samples for each pixel of a frame's picture, each way. By default as in a saved one. */
  supersample: z.int().min(1).max(4).default(2),
  /** For FLIP. The default is a 0.7 m wide 4K screen at 0.7 m. */
  pixelsPerDegree: z.number().min(1).max(1000).default(67),
  /** For HDR FLIP, in place of those that the reference calls for. */
  exposures: z.strictObject({ start: STOPS, stop: STOPS, count: z.int().min(2).max(256) })
    .refine(({ start, stop }) => start <= stop, "start cannot be above stop").optional(),
  /** For `angle`: the pixels hold directions, stored as 0.5 + 0.5 · n. */
  packedDirections: z.boolean().default(false),
});

/** Which metrics `lab.compare` measures, over which pixels and in which colour domain. */
export type CompareOptions = z.input<typeof COMPARE_SCHEMA>;
export type CompareSettings = z.output<typeof COMPARE_SCHEMA>;

/** Null where a metric was not asked for, or no pixel has a value. */
export type MetricValues = Readonly<Record<Metric, number | null>>;

/** A comparison that has been checked, and can be run. */
export interface Pairing extends Measurement {
  readonly domain: Domain;
}

export interface Measured {
  /** With the exposures filled in. */
  readonly pairing: Pairing;
  /** HDR FLIP's, if it ran. */
  readonly exposures: Exposures | null;
  readonly tally: Tally;
  readonly values: MetricValues;
}

/** Checks that two sides can be compared. With no reference, the test is measured alone. */
export function pair(
  reference: Comparable | undefined,
  test: Comparable,
  settings: CompareSettings,
): Pairing {
  const given = Object.entries({ ...reference && { reference }, test });
  const domain = domainOf(given, settings.domain);
  const isDisplay = domain === "display";
  if (isDisplay && settings.exposures) {
    throw new RangeError("Cannot compare pictures at several exposures: leave exposures out.");
  }
  const scenes = given.flatMap(([, one]) => "color" in one ? [] : [one.scene]);
  const sides = given.map(([role, one]): Side =>
    "color" in one ? { image: checkImage(role, one, scenes[0]) } : {
      scene: supersampled(one.scene, isDisplay ? settings.supersample : 1),
      isPicture: isDisplay,
    }
  );
  const sizes = sides.map((side) => sizeOf(side).join("×"));
  if (sizes[0] !== sizes.at(-1)) {
    throw new RangeError(
      `Cannot compare a ${sizes[0]} reference with a ${
        sizes[1]
      } test: nothing is resampled. Give both one size.`,
    );
  }
  const whole = wholeOf(sizeOf(sides[0]));
  const { region = whole, part, pixelsPerDegree, packedDirections } = settings;
  if (region.x + region.width > whole.width || region.y + region.height > whole.height) {
    throw new RangeError(
      `Cannot measure the region ${JSON.stringify(region)}: the image is ${sizes[0]}.`,
    );
  }
  if (part !== undefined && scenes.length === 0) {
    throw new TypeError("Cannot find a part in two images: only a frame has parts. Give a region.");
  }
  return {
    reference: reference && sides[0],
    test: sides.at(-1)!,
    domain,
    isDisplay,
    ceiling: Math.min(
      NO_CEILING,
      ...given.flatMap(([, one]) => "color" in one && !isDisplay ? one.color.ceiling : []),
    ),
    metrics: reference ? METRICS.filter((name) => settings.metrics?.includes(name) ?? true) : [],
    flip: { pixelsPerDegree },
    packedDirections,
    region,
    parts: part === undefined
      ? []
      : scenes.map((scene) => ({ scene, parts: selectParts(scene, part) })),
  };
}

function domainOf(sides: readonly [string, Comparable][], asked?: Domain): Domain {
  const claims = sides.flatMap(([role, one]) =>
    "color" in one ? [[`the ${role}`, one.color.domain]] : []
  );
  if (asked) claims.push(["the domain asked for", asked]);
  if (new Set(claims.map(([, domain]) => domain)).size <= 1) {
    return claims[0]?.[1] as Domain ?? "scene-linear";
  }
  throw new RangeError(
    `Cannot compare across colour domains: ${
      claims.map((claim) => claim.join(" is ")).join(", and ")
    }. ` +
      "A picture's tone curve cannot be undone, so give both in one domain.",
  );
}

const flawOf = memoByIdentity(({ width, height, data }: FloatImage): string | undefined => {
  if (!(data instanceof Float32Array) || data.length !== 4 * width * height || data.length === 0) {
    return `it does not hold ${width}×${height} pixels of float32 RGBA.`;
  }
  if (Math.max(width, height) > LARGEST_SIDE) {
    return `a side may be ${LARGEST_SIDE} pixels at most.`;
  }
  let [count, first] = [0, 0];
  for (let at = data.length - 4; at >= 0; at -= 4) {
    if (!Number.isFinite(data[at] + data[at + 1] + data[at + 2])) {
      [count, first] = [count + 1, at / 4];
    }
  }
  if (count === 0) return undefined;
  return `${count} of its pixels are infinite or NaN, the first at (${first % width}, ${
    Math.floor(first / width)
  }).`;
});

/** The pixels of an image's viewport. */
export const pixelsOf = memoByIdentity(({ color: { image }, viewport }: ForeignImage): FloatImage =>
  viewport && (viewport.width < image.width || viewport.height < image.height)
    ? cropped(image, viewport)
    : image
);

const turnedOver = memoByIdentity(({ width, height, data }: FloatImage): FloatImage => {
  const turned = new Float32Array(data.length);
  for (let y = 0, row = 4 * width; y < height; y++) {
    turned.set(data.subarray(y * row, (y + 1) * row), (height - 1 - y) * row);
  }
  return { width, height, data: turned };
});

function checkImage(role: string, side: ForeignImage, scene?: Scene): FloatImage {
  const image = pixelsOf(side);
  const flaw = flawOf(image);
  if (flaw) throw new RangeError(`Cannot compare the ${role}, ${side.color.file.name}: ${flaw}`);
  return scene && side.isUpsideDownFor?.(scene) ? turnedOver(image) : image;
}

const recentExposures = memoByIdentity((_: Renderer) => new RecentResults<Promise<Exposures>>(16));

/** Runs a pairing. What is not finite throws a `RangeError`. */
export async function measure(
  renderer: Renderer,
  given: Pairing,
  chosen?: Exposures,
): Promise<Measured> {
  const exposures = given.isDisplay || !given.metrics.includes("flip") ? null : chosen ??
    await recentExposures(renderer).get(
      `${keyOf(given.reference!)} ${given.ceiling}`,
      () => findExposures(renderer, given.reference!, given.ceiling, reachOf(given)),
    );
  const pairing = exposures
    ? { ...given, flip: { ...given.flip, exposures: stopsOf(exposures) } }
    : given;
  const { tally, nonFinite } = await tallyOf(renderer, pairing);
  for (const [role, count] of Object.entries(nonFinite)) {
    if (count > 0) throw new RangeError(`Cannot measure the ${role}: ${describeNonFinite(count)}.`);
  }
  return { pairing, exposures, tally, values: valuesOf(tally, pairing.metrics) };
}

/** Throws if one side is a capture whose meshes show that it has another camera than the other side. */
export function refuseOtherView(a: Comparable, b: Comparable): void {
  const [image, frame] = "color" in a ? [a, b] : [b, a];
  const offset = "color" in image && !("color" in frame) && image.offsetFrom?.(frame.scene);
  if (!offset || offset <= CLOSE_FIT) return;
  throw new RangeError(
    `Cannot compare: the capture's camera moves the model by ${
      offset.toFixed(1)
    } pixels from the frame's. Compare frame.with(capture.camera(frame)), or read the capture without its meshes to compare the pixels as they lie.`,
  );
}

/** Null if there is nothing to divide by. */
export function meanOf(sum: number, count: number): number | null {
  return count > 0 ? sum / count : null;
}

/** Sums that overflowed throw a `RangeError`. */
export function valuesOf(tally: Tally, metrics: readonly Metric[]): MetricValues {
  const isSquared = metrics.includes("rmse") || metrics.includes("psnr");
  const used = { ...tally, coverage: 0, squaredError: isSquared ? tally.squaredError : 0 };
  if (!Object.values(used).every(Number.isFinite)) {
    throw new RangeError(
      "Cannot measure light this bright: its sums overflow float32. Scale it down.",
    );
  }
  const squared = meanOf(tally.squaredError, tally.pixels);
  const all: MetricValues = {
    luminanceRatio: meanOf(tally.luminance, tally.referenceLuminance),
    angle: meanOf(tally.angle, tally.anglePixels),
    deltaE: meanOf(tally.deltaE, tally.pixels),
    rmse: squared && Math.sqrt(squared),
    psnr: squared === null ? null : 10 * Math.log10(1 / squared),
    ssim: meanOf(tally.ssim, tally.ssimPixels),
    flip: meanOf(tally.flip, tally.pixels),
  };
  return Object.fromEntries(
    METRICS.map((name) => [name, metrics.includes(name) ? all[name] : null]),
  ) as MetricValues;
}

/** Throws unless a value is a frame or a foreign image. */
export function checkComparable(given: unknown, role: string): Comparable {
  const { scene, color, citation } = (given ?? {}) as Partial<Drawing & ForeignImage>;
  if (scene?.parts || (color?.image && citation)) return given as Comparable;
  throw new TypeError(
    `Cannot compare: the ${role} is not a frame, or an image from lab.capture({ color }). Is an await missing?`,
  );
}

/** Throws if a side is a frame that is known to be invalid. */
export function refuseInvalid(side: object, role: string): void {
  const { faults = [] } = side as Partial<Drawing>;
  if (faults.length > 0) {
    throw new RangeError(`Cannot compare the ${role}: ${faults.join(" and ")}.`);
  }
}
