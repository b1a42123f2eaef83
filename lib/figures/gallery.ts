import { z } from "zod";
import type { Drawing } from "../study/drawing.ts";
import type { Readings } from "../study/readings.ts";
import { checked } from "../support/checked.ts";
import { Figure, FIGURE_SUPERSAMPLE } from "./figure.ts";
import { displayNote } from "./frame_figure.ts";
import { framePicture } from "./frame_picture.ts";
import { sheet } from "./sheet.ts";

const GALLERY_SCHEMA = z.strictObject({
  columns: z.int().min(1).default(3),
  /** Samples for each pixel, each way. */
  supersample: z.int().min(1).max(4).default(FIGURE_SUPERSAMPLE),
});

/** How `lab.gallery` lays out its frames. */
export type GalleryOptions = z.input<typeof GALLERY_SCHEMA>;

/** Whole frames side by side, each under its title. */
export async function galleryFigure(
  { renderer }: Readings,
  frames: readonly (readonly [title: string, frame: Drawing])[],
  options: GalleryOptions = {},
): Promise<Figure> {
  const { columns, supersample } = checked(GALLERY_SCHEMA, options, "make a gallery");
  const titles = frames.map(([title]) => title);
  if (titles.length === 0 || new Set(titles).size < titles.length) {
    throw new RangeError("Cannot make a gallery: give at least one frame, and each its own title.");
  }
  const domains = new Set(frames.map(([, { scene }]) => displayNote(scene.display)));
  const [footnote] = domains.size === 1 ? domains : [];
  const panels = await Promise.all(frames.map(async ([title, { scene, faults }]) => ({
    title,
    note: faults.length > 0
      ? `Invalid: ${faults.join(" and ")}`
      : footnote
      ? ""
      : displayNote(scene.display),
    image: await framePicture(renderer, scene, supersample),
  })));
  const caption = `${titles.join("; ")}. The frames are in ${
    footnote ?? "sRGB, each as noted above it"
  }.`;
  return new Figure(
    caption,
    Object.fromEntries(frames),
    await sheet(panels, columns, { footnote }),
    { domain: "display" },
  );
}
