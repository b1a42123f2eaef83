import { decodeWebpFrames } from "../../assets/files/animated_webp.ts";
import { decodePng } from "../../assets/files/png.ts";
import type { Image } from "../../assets/image.ts";
import { formatNumber } from "../markup.ts";
import { paint, scheme, stripOf } from "../palette.ts";
import { type Panel, sheet } from "../sheet.ts";
import { TOLERANCES } from "./tolerances.ts";

/** Two pictures that are not the same. */
export interface PictureDifference {
  readonly sentence: string;
  readonly isTolerable: boolean;
  /** Both, and a map of where they differ, as a PNG. */
  draw(heading: string): Promise<Uint8Array>;
}

/** The map's legend ends here or sooner, so that a slight difference shows. */
const MOST_LEVELS = 32;

async function framesIn(path: string): Promise<Image[]> {
  const bytes = await Deno.readFile(path);
  return path.endsWith(".webp") ? decodeWebpFrames(bytes) : [(await decodePng(bytes)).levels[0]];
}

/** Compares two PNG files, or two animations by the frame that differs most. */
export async function pictureDifference(
  paths: readonly string[],
): Promise<PictureDifference | undefined> {
  const [stored, fresh] = await Promise.all(paths.map(framesIn));
  const [was, is] = [stored, fresh].map((frames) =>
    `${frames.length > 1 ? `${frames.length} frames of ` : ""}${frames[0].width}×${
      frames[0].height
    }`
  );
  if (was !== is) {
    return {
      sentence: `it was ${was}, and is ${is}`,
      isTolerable: false,
      draw: (heading) => sheet(sidePanels(stored[0], fresh[0]), 2, { heading }),
    };
  }
  const gaps = stored.map((frame, index) => ({ index, ...gapsBetween(frame, fresh[index]) }));
  const { index, levels, most, meanLevels, share, excess } = gaps.reduce((a, b) =>
    b.excess > a.excess ? b : a
  );
  if (most === 0) return undefined;
  const reach = Math.min(most, MOST_LEVELS);
  const colorOf = scheme("magma");
  const map = (): Panel => ({
    title: "Difference",
    note: `The greatest in any channel, in levels of 255. At most ${most}.`,
    image: paint(fresh[0].width, fresh[0].height, (i) => colorOf(levels[i] / reach)),
    legend: { strip: stripOf(colorOf), labels: ["0", String(reach)] },
  });
  return {
    sentence: `${stored.length > 1 ? `in frame ${index + 1}, ` : ""}pixels differ by ${
      formatNumber(meanLevels, 2)
    } levels on average, and ${formatNumber(100 * share, 2)}% by over ${TOLERANCES.pixelLevels}`,
    isTolerable: excess <= 1,
    draw: (heading) => sheet([...sidePanels(stored[index], fresh[index]), map()], 3, { heading }),
  };
}

function sidePanels(stored: Image, fresh: Image): Panel[] {
  return [{ title: "Stored", note: "", image: stored }, { title: "Now", note: "", image: fresh }];
}

function gapsBetween({ data: a }: Image, { data: b }: Image) {
  const levels = new Uint8Array(a.length / 4);
  let [sum, most, over] = [0, 0, 0];
  for (let i = 0; i < levels.length; i++) {
    for (let k = 4 * i; k < 4 * i + 4; k++) levels[i] = Math.max(levels[i], Math.abs(a[k] - b[k]));
    sum += levels[i];
    most = Math.max(most, levels[i]);
    if (levels[i] > TOLERANCES.pixelLevels) over++;
  }
  const [meanLevels, share] = [sum / levels.length, over / levels.length];
  const excess = Math.max(meanLevels / TOLERANCES.meanLevels, share / TOLERANCES.differentPixels);
  return { levels, most, meanLevels, share, excess };
}
