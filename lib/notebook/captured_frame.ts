import { encodePng } from "../assets/files/png.ts";
import { Figure } from "../figures/figure.ts";
import { displayNote } from "../figures/frame_figure.ts";
import { markerElements } from "../figures/location.ts";
import { capturePicture } from "../figures/reference_crop.ts";
import { sheet } from "../figures/sheet.ts";
import { type Table, tableOf } from "../figures/tables.ts";
import type { Change } from "../scene/change.ts";
import { ForeignCapture } from "../study/capture/capture.ts";
import type { Point } from "../study/points.ts";
import { type Frame, frameOf } from "./frame.ts";

/** Another program's frame. Each method takes one of ours, of the same mesh, to see it by. */
export class CapturedFrame extends ForeignCapture {
  /** For each mesh file: how it was read, and how many of its triangles the frame's model has. */
  correspondence(frame: Frame): Table {
    return tableOf(this.correspondenceWith(frameOf(frame, "match triangles").scene).rows, {
      caption: "The capture's triangles, matched to the model's by their UV triplets.",
      sources: { capture: this, frame },
    });
  }

  /** Where a frame's points land in the capture, whether it shows them, and the error of snapping to a pixel. */
  carry(points: readonly Point[], frame: Frame): Table {
    return tableOf(this.landings(frameOf(frame, "carry points").scene, points), {
      caption:
        "Each point's pixel in the capture, and its distance in texels from that pixel's centre.",
      sources: { capture: this, frame },
    });
  }

  /** The change that gives a frame the capture's camera and size. Nine in ten of its vertices lie within `residual` pixels of where that puts them. */
  camera(frame: Frame): Change & { readonly residual: number } {
    const found = this.viewpoint(frameOf(frame, "find the capture's camera").scene);
    if (found) return { ...found.change, residual: found.residual };
    throw new RangeError(
      "Cannot find the capture's camera: that takes a perspective view of triangles that do not all lie in a plane, and whose UVs do not repeat. Export another draw too.",
    );
  }

  /** The colour target through a frame's display transform, with any of that frame's points marked. */
  async figure(frame: Frame, { points }: { points?: readonly Point[] } = {}): Promise<Figure> {
    const { scene } = frameOf(frame, "picture the capture");
    const { image: { width, height }, domain, file } = this.color;
    const image = capturePicture(this, scene, { x: 0, y: 0, width, height });
    const note = domain === "display" ? "sRGB, as it was saved" : displayNote(scene.display);
    const name = `${this.citation.planted ? "The planted capture" : "The capture"} ${file.name}`;
    const [caption, sources] = [`${name}, in ${note}.`, { capture: this, frame }];
    if (!points) {
      return new Figure(caption, sources, encodePng(image), { domain: "display" });
    }
    const markers = this.landings(scene, points).filter(({ visible }) => visible)
      .map(({ point, x, y }) => ({ label: String(point), x: x!, y: y! }));
    const title = `${name} shows ${markers.length} of ${points.length} points`;
    return new Figure(
      caption,
      sources,
      await sheet([{ title, note, image, overlay: markerElements(markers, image, 1) }], 1),
      { domain: "display" },
    );
  }
}
