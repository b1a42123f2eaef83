import { encodePng } from "../assets/files/png.ts";
import type { Display } from "../scene/display.ts";
import type { Drawing } from "../study/drawing.ts";
import { checkPoints, type Point, type Surveyor } from "../study/points.ts";
import type { Readings } from "../study/readings.ts";
import { Figure, FIGURE_SUPERSAMPLE } from "./figure.ts";
import { framePicture } from "./frame_picture.ts";
import { type Marker, markerElements } from "./location.ts";
import { formatNumber } from "./markup.ts";
import { sheet } from "./sheet.ts";

/** What `frame.figure` adds to a frame's picture. */
export interface FrameFigureOptions {
  /** Marked with their numbers, where they are visible. */
  readonly points?: readonly Point[];
  /** Written above the picture. */
  readonly title?: string;
}

/** The colour domain of a picture. */
export function displayNote({ exposure, transform }: Display): string {
  return `sRGB, at exposure ${formatNumber(exposure)} EV with the ${transform} transform`;
}

/** A frame's picture. With no title and no points, it is the bare pixels. */
export async function frameFigure(
  readings: Readings,
  drawing: Drawing,
  { points, title }: FrameFigureOptions = {},
): Promise<Figure> {
  const { scene } = drawing;

  const image = await framePicture(readings.renderer, scene, FIGURE_SUPERSAMPLE);
  const note = displayNote(scene.display);
  if (!points && !title) {
    return new Figure(`The frame in ${note}.`, { frame: drawing }, encodePng(image), {
      domain: "display",
    });
  }

  const markers = points ? markersOf(await readings.surveyor(scene), points) : [];
  title ??= `${markers.length} of ${points!.length} points are visible`;
  const png = await sheet([{ title, note, image, overlay: markerElements(markers, image, 1) }], 1);
  return new Figure(`${title}. The frame is in ${note}.`, { frame: drawing }, png, {
    domain: "display",
  });
}

/** The points that show, each under its number. */
export function markersOf(surveyor: Surveyor, points: readonly Point[]): Marker[] {
  return checkPoints(points).flatMap((point, i) => {
    const sighting = surveyor.sight(point);
    return sighting.reason === undefined ? { ...sighting, label: String(i + 1) } : [];
  });
}
