import { type ComparisonCropOptions, comparisonCrops } from "../figures/comparison_crops.ts";
import { errorMapFigure, type ErrorMapOptions } from "../figures/error_map.ts";
import type { Figure } from "../figures/figure.ts";
import { describeScope } from "../figures/metric_text.ts";
import { type Table, tableOf } from "../figures/tables.ts";
import { sizeOf } from "../render/metrics/sides.ts";
import { mapOf, METRICS } from "../render/metrics/tally.ts";
import type { Renderer } from "../render/renderer.ts";
import {
  checkComparable,
  COMPARE_SCHEMA,
  type CompareOptions,
  type CompareSettings,
  type Domain,
  type Exposures,
  measure,
  type Measured,
  type Metric,
  pair,
  refuseInvalid,
  refuseOtherView,
} from "../study/comparison.ts";
import type { Drawing } from "../study/drawing.ts";
import type { ForeignImage } from "../study/foreign_image.ts";
import { checked } from "../support/checked.ts";
import { unknownName } from "../support/names.ts";
import { shaderLibrarySoon } from "../wgsl/modules.ts";

type Sides = Readonly<Record<"reference" | "test", Drawing | ForeignImage>>;

/** How a test differs from a reference. A metric is null if it was not asked for, or no pixel has a value. */
export class Comparison {
  /** The test's mean luminance over the reference's. */
  readonly luminanceRatio!: number | null;
  /** The mean angle between the two RGB vectors, in degrees, where neither is black. */
  readonly angle!: number | null;
  /** The mean CIEDE2000 difference. */
  readonly deltaE!: number | null;
  /** The root of the mean squared difference of R, G and B. */
  readonly rmse!: number | null;
  /** In dB, for a peak of 1. It is infinite between equal images. */
  readonly psnr!: number | null;
  /** The mean SSIM of luma, which is 1 between equal images. */
  readonly ssim!: number | null;
  /** The mean error: LDR FLIP between pictures, and HDR FLIP in scene-linear light. */
  readonly flip!: number | null;
  /** The greatest error at any pixel. */
  readonly worst: Readonly<Record<"angle" | "deltaE" | "flip", number | null>>;
  /** How many were counted. */
  readonly pixels: number;
  /** The colour domain in which the two were compared. */
  readonly domain: Domain;
  /** HDR FLIP's. */
  readonly exposures: Exposures | null;
  /** The domain and the settings in words, to quote beside the numbers. */
  readonly caption: string;
  readonly #renderer: Renderer;
  readonly #sources: Sides;
  readonly #settings: CompareSettings;
  readonly #measured: Measured;

  private constructor(
    renderer: Renderer,
    sources: Sides,
    settings: CompareSettings,
    measured: Measured,
  ) {
    [this.#renderer, this.#sources, this.#settings, this.#measured] = [
      renderer,
      sources,
      settings,
      measured,
    ];
    const { values, tally, pairing, exposures } = measured;
    Object.assign(this, values);
    this.worst = {
      angle: values.angle === null ? null : tally.maxAngle,
      deltaE: values.deltaE === null ? null : tally.maxDeltaE,
      flip: values.flip === null ? null : tally.maxFlip,
    };
    this.pixels = tally.pixels;
    this.domain = pairing.domain;
    this.exposures = exposures;
    this.caption = this.#scopeOf(measured);
  }

  /** Users call `Lab.compare`. */
  static async between(
    renderer: Renderer,
    sides: Sides,
    options: CompareOptions = {},
  ): Promise<Comparison> {
    for (const [role, side] of Object.entries(sides)) {
      refuseInvalid(checkComparable(side, role), role);
    }
    // An edit to a metric's WGSL takes effect here.
    await shaderLibrarySoon();
    const settings = checked(COMPARE_SCHEMA, options, "compare");
    const pairing = pair(sides.reference, sides.test, settings);
    refuseOtherView(sides.reference, sides.test);
    const measured = await measure(renderer, pairing, settings.exposures);
    if (measured.tally.pixels === 0) {
      throw new RangeError(
        `Cannot compare ${[settings.part].flat().join(", ")}: no pixel ${
          settings.region ? "of the region " : ""
        }shows it.`,
      );
    }
    return new Comparison(renderer, sides, settings, measured);
  }

  /** A row for each metric. */
  get table(): Table {
    const worst: Partial<Record<Metric, number | null>> = this.worst;
    const rows = this.#measured.pairing.metrics.map((metric) => (
      { metric, value: this[metric], worst: worst[metric] ?? null, domain: this.domain }
    ));
    return tableOf(rows, {
      caption: `Image metrics. ${this.caption}`,
      sources: this.#sources,
      domain: this.domain,
    });
  }

  /** Any metric at each pixel, as a figure with a legend. */
  async map(metric: Metric = "flip", options?: ErrorMapOptions): Promise<Figure> {
    const measured = await this.#including(metric);
    const origin = { scope: this.#scopeOf(measured, [metric]), sources: this.#sources };
    return errorMapFigure(this.#renderer, measured, metric, origin, options);
  }

  /** The same pixels of the reference and the test side by side, with a location picture and their FLIP error. */
  async crops(options?: ComparisonCropOptions): Promise<Figure> {
    const measured = await this.#including("flip");
    const origin = { scope: this.#scopeOf(measured, ["flip"]), sources: this.#sources };
    return comparisonCrops(this.#renderer, measured, origin, options);
  }

  /** The same as numbers for the whole image, in rows from the top. A pixel with no value is NaN. */
  async field(
    metric: Metric = "flip",
  ): Promise<{ width: number; height: number; values: Float32Array }> {
    const { pairing } = await this.#including(metric);
    const [width, height] = sizeOf(pairing.test);
    return { width, height, values: await mapOf(this.#renderer, pairing, metric) };
  }

  async #including(metric: Metric): Promise<Measured> {
    if (!METRICS.includes(metric)) throw unknownName("metric", String(metric), METRICS);
    const { pairing } = this.#measured;
    if (pairing.metrics.includes(metric)) return this.#measured;
    return await measure(
      this.#renderer,
      { ...pairing, metrics: [metric] },
      this.#settings.exposures,
    );
  }

  #scopeOf({ pairing, exposures }: Measured, metrics = pairing.metrics): string {
    return describeScope(this.#settings, { ...pairing, metrics }, exposures);
  }
}
