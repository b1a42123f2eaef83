import { encodeWebpFrame, joinWebpFrames } from "../assets/files/animated_webp.ts";
import type { Image } from "../assets/image.ts";
import type { Drawing } from "../study/drawing.ts";
import { spread } from "../support/ranges.ts";
import { checkpoint, type Supervision } from "../support/supervision.ts";
import { Figure } from "./figure.ts";
import { displayNote } from "./frame_figure.ts";
import { formatNumber } from "./markup.ts";
import { fitted } from "./reduce.ts";
import { labelled, type Panel, sheet } from "./sheet.ts";

/** One picture of an animation. */
export interface Shot {
  readonly title: string;
  draw(): Promise<Drawing & { picture(): Promise<Image> }>;
}

export interface AnimationPlan {
  /** The caption's first sentences. */
  readonly subject: string;
  readonly shots: readonly Shot[];
  /** For one loop. */
  readonly seconds: number;
  /** Whether each picture moves under its title. */
  readonly isLabelled: boolean;
}

const STILLS = { count: 4, width: 240 };
/** Browsers slow a briefer frame down to a tenth of a second. */
const LEAST_MILLISECONDS = 20;

/** Pictures of one size as a lossless animation, with a few of them side by side for print. */
export async function animationFigure(
  { subject, shots, seconds, isLabelled }: AnimationPlan,
  supervision: Supervision,
): Promise<Figure> {
  const milliseconds = Math.round(1000 * seconds / shots.length);
  if (milliseconds < LEAST_MILLISECONDS) {
    throw new RangeError(
      `Cannot play ${shots.length} frames in ${seconds} s: browsers show at most ${
        1000 / LEAST_MILLISECONDS
      } a second.`,
    );
  }
  const titles = shots.map(({ title }) => title);
  const printed = spread([...shots, undefined], STILLS.count + 1);
  const [frames, stills, drawings] = [[] as Uint8Array[], [] as Panel[], [] as Drawing[]];
  let size: number[] = [];
  for (const [index, shot] of shots.entries()) {
    await checkpoint(supervision, index, shots.length);
    const drawing = await shot.draw();
    const sizes = [drawings[0] ?? drawing, drawing].map(({ scene }) => scene.size.join("×"));
    if (sizes[0] !== sizes[1]) {
      throw new RangeError(
        `Cannot animate frames of two shapes: frame 1 is ${sizes[0]}, and frame ${index + 1} is ${
          sizes[1]
        }.`,
      );
    }
    drawings.push(drawing);
    const picture = await drawing.picture();
    const shown = isLabelled ? await labelled(picture, shot.title, titles) : picture;
    size = [shown.width, shown.height];
    frames.push(await encodeWebpFrame(shown, milliseconds));
    if (printed.includes(shot)) {
      stills.push({ title: shot.title, note: "", image: fitted(picture, STILLS.width) });
    }
  }

  const displays = new Set(drawings.map(({ scene }) => displayNote(scene.display)));
  const domain = displays.size === 1
    ? [...displays][0]
    : "sRGB, each with its own display settings";
  const invalid = drawings.filter(({ faults }) => faults.length > 0).length;
  const caption = `${subject} ${shots.length} frames in ${formatNumber(seconds)} s, in ${domain}.` +
    (invalid > 0 ? ` Invalid frames: ${invalid}.` : "");
  const footnote = `${stills.length} of ${shots.length} frames, in ${domain}.`;
  return new Figure(
    caption,
    Object.fromEntries(drawings.map((drawing, i) => [`frame ${i + 1}`, drawing])),
    await sheet(stills, STILLS.count, { footnote, narrowest: 120 }),
    { domain: "display", webp: joinWebpFrames(size, frames) },
  );
}
