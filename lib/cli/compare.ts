import { Command, InvalidArgumentError, Option } from "commander";
import { existsSync, realpathSync } from "node:fs";
import { extname } from "node:path";
import { COLOR_TARGET_SCHEMA, type ColorTargetOptions } from "../assets/color_target.ts";
import { formatNumber } from "../figures/markup.ts";
import { METRIC_NAMES } from "../figures/metric_text.ts";
import { openLab } from "../notebook/lab.ts";
import { METRICS } from "../render/metrics/tally.ts";
import type { Rectangle } from "../scene/frame_plan.ts";
import type { Metric } from "../study/comparison.ts";
import { readForeignImage } from "../study/foreign_image.ts";
import { jsonWithInfinity } from "../support/json.ts";
import { showProgress, userPath } from "./command.ts";

/** Files of these kinds are finished pictures, unless the user says otherwise. */
const PICTURES = [".png", ".jpg", ".jpeg", ".webp", ".tga"];

interface Options {
  json?: boolean;
  domain?: ColorTargetOptions["domain"];
  metrics?: Metric[];
  region?: Rectangle;
  ppd?: number;
  map?: string;
  mapMetric: Metric;
}

function parseRegion(text: string): Rectangle {
  const [x, y, width, height] = text.match(/^(\d+),(\d+),(\d+)[x×](\d+)$/i)?.slice(1).map(Number) ??
    [];
  if (x === undefined) throw new InvalidArgumentError("Write it like 10,20,300x200.");
  return { x, y, width, height };
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

async function compare(referencePath: string, testPath: string, options: Options): Promise<void> {
  const { json, domain, metrics, region, ppd: pixelsPerDegree, map, mapMetric } = options;
  const paths = [referencePath, testPath].map(userPath);
  if (
    map !== undefined &&
    (extname(map).toLowerCase() !== ".png" ||
      paths.map(realPathOf).includes(realPathOf(userPath(map))))
  ) {
    throw new RangeError(
      `Cannot write the map as ${map}: give a .png that is not one of the two images.`,
    );
  }
  showProgress("Reading the images");
  const [reference, test] = await Promise.all(
    paths.map((path) =>
      readForeignImage(path, {
        domain: domain ?? (PICTURES.includes(extname(path).toLowerCase()) ? "display" : undefined),
      })
    ),
  );
  const lab = await openLab();
  showProgress(`Comparing on ${lab.adapter}`);
  const comparison = await lab.compare(reference, test, { metrics, region, pixelsPerDegree });
  if (map !== undefined) {
    await Deno.writeFile(userPath(map), (await comparison.map(mapMetric, { width: 8192 })).png);
  }
  showProgress("");
  if (json) return console.log(jsonWithInfinity({ ...comparison, adapter: lab.adapter }, 2));
  for (const metric of METRICS.filter((name) => metrics?.includes(name) ?? true)) {
    const value = comparison[metric];
    console.log(
      METRIC_NAMES[metric].padEnd(26) + (value === null ? "no value" : formatNumber(value, 6)),
    );
  }
  console.log(`${comparison.caption} On ${lab.adapter}.`);
}

export const command: Command = new Command("compare")
  .description(
    "Measures how one image differs from another. Pictures get LDR FLIP, and scene-linear files HDR FLIP.",
  )
  .argument("<reference>", "an image: PNG, JPEG, WebP, TGA, EXR, HDR, DDS or KTX2")
  .argument("<test>", "an image of the same size and colour domain")
  .option("--json", "print the numbers as JSON, with the mean FLIP error as flip")
  .addOption(
    new Option(
      "--domain <domain>",
      "what both files hold (default: display for PNG, JPEG, WebP and TGA; scene-linear for floats)",
    )
      .choices(COLOR_TARGET_SCHEMA.shape.domain.unwrap().options),
  )
  .option(
    "--metrics <list>",
    `some of ${METRICS.join(",")} (default: all)`,
    (text) => text.split(","),
  )
  .option("--region <X,Y,WxH>", "count only these pixels, from the top left", parseRegion)
  .option("--ppd <number>", "FLIP's pixels per degree (default: 67)", Number)
  .option("--map <file>", "write an error map with its legend, as a .png")
  .addOption(
    new Option("--map-metric <metric>", "the metric that it shows").choices(METRICS).default(
      "flip",
    ),
  )
  .action(compare);
