import { type Change, change } from "@twinshade/lab";
import type { Rectangle } from "../lib/scene/frame_plan.ts";
import { selectParts } from "../lib/scene/parts.ts";
import type { Stage } from "./stage.ts";

/** The material that the benches edit: of those that have a tint, the one that shows at the most pixels. */
export interface Subject {
  readonly name: string;
  readonly parts: readonly number[];
  readonly pixelCount: number;
  /** The least that holds those pixels. */
  readonly area: Rectangle;
  tinted(color: readonly number[]): Change;
  /** Multiplies the last term of its shading by some WGSL. */
  scaled(factor: string, parameters?: Record<string, number>): Change;
}

export async function findSubject({ scene, frame }: Stage): Promise<Subject> {
  const tinted = (parts: string, color: readonly number[]): Change =>
    change.parameter("tint", color, { parts });
  const names = new Set(
    scene.parts.filter(({ material }) => "tint" in material.parameters && !material.displace).map((
      part,
    ) => part.materialName),
  );
  let [name, pixels]: [string, Uint32Array] = ["", new Uint32Array()];
  for (const candidate of names) {
    const patch = await frame.patch(tinted(candidate, [0.1, 0.2, 0.3]));
    if (patch.pixels.length > pixels.length) [name, pixels] = [candidate, patch.pixels];
  }
  if (name === "") throw new Error("No material with a tint shows, so there is none to edit.");

  const [width] = scene.size;
  const columns = pixels.map((pixel) => pixel % width).sort();
  const [top, bottom] = [pixels[0], pixels.at(-1)!].map((pixel) => Math.floor(pixel / width));
  const parts = selectParts(scene, name);
  const entry = scene.parts[parts[0]].material.shade.split("::").at(-1);
  const terms = [...frame.terms({ part: name }).array("term")] as string[];
  const term = terms.findLast((one) => one.startsWith(`${entry}.`) && !one.includes("/"))!;
  return {
    name,
    parts,
    pixelCount: pixels.length,
    area: {
      x: columns[0],
      y: top,
      width: columns.at(-1)! - columns[0] + 1,
      height: bottom - top + 1,
    },
    tinted: (color) => tinted(name, color),
    scaled: (factor, parameters) =>
      change.term(term, `${term.split(".").at(-1)} * ${factor}`, { parts: name, parameters }),
  };
}
