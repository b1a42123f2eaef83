import { extname } from "node:path";
import { typeToString } from "wesl/core";
import { encodeExr, type FloatImage } from "../assets/exr.ts";
import { encodePng, type Image } from "../assets/image.ts";
import { type Figure, FIGURE_SUPERSAMPLE } from "../figures/figure.ts";
import { frameFigure, type FrameFigureOptions } from "../figures/frame_figure.ts";
import { type Table, tableOf } from "../figures/tables.ts";
import { termFigure, type TermFigureOptions } from "../figures/term_figure.ts";
import { applyChanges } from "../scene/apply.ts";
import type { Change } from "../scene/change.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { type Scene, sceneId } from "../scene/scene.ts";
import { countChangedPixels, draw, type Drawing, haveIdenticalInputs } from "../study/drawing.ts";
import { type PickOptions, pickPoints } from "../study/pick.ts";
import type { Point } from "../study/points.ts";
import { probe } from "../study/probe.ts";
import type { Readings } from "../study/readings.ts";
import { readTermFields, type TermField } from "../study/term_field.ts";
import { termsIn } from "../study/term_lookup.ts";
import { checkTwin, type TwinCheck } from "../study/twin_check.ts";
import type { Precision } from "../twin/code.ts";

export interface TwinOptions {
  /** `float32` rounds after every step, as a GPU does. The default is `float64`. */
  readonly precision?: Precision;
}

/** A drawn scene. It holds no GPU memory: what was evicted is drawn again when it is read. */
export class Frame implements Drawing {
  readonly #readings: Readings;
  readonly #before?: Scene;

  private constructor(
    readings: Readings,
    readonly scene: Scene,
    readonly faults: readonly string[],
    before?: Scene,
  ) {
    this.#readings = readings;
    this.#before = before;
  }

  /** Draws a scene after some changes. Users call `Lab.render`. */
  static async draw(readings: Readings, start: Scene, changes: readonly Change[]): Promise<Frame> {
    const { scene, faults } = await draw(readings.renderer, applyChanges(start, ...changes));
    return new Frame(readings, scene, faults, changes.length > 0 ? start : undefined);
  }

  /** A hash of all that made it. */
  get id(): string {
    return sceneId(this.scene);
  }

  /** False if a pixel is not finite. `faults` says why, and nothing made from it can be exported. */
  get valid(): boolean {
    return this.faults.length === 0;
  }

  /** Another frame, with these changes. This one stays as it is. */
  with(...changes: Change[]): Promise<Frame> {
    return Frame.draw(this.#readings, this.scene, changes);
  }

  /** What a reader should know: its faults, and whether its changes altered nothing or visibility. */
  async notes(): Promise<string[]> {
    const notes = this.faults.map((fault) => `Invalid: ${fault}.`);
    const [before, after] = [this.#before, this.scene];
    if (!before) return notes;
    if (!haveIdenticalInputs(before, after)) {
      notes.push("The change redrew visibility, so inputs are not identical.");
    }
    if (
      before.display === after.display &&
      await countChangedPixels(this.#readings, before, after) === 0
    ) {
      notes.push("The change alters no pixel.");
    }
    return notes;
  }

  /** Scene-linear RGBA at pixel centres. Alpha is coverage, and colour is multiplied by it. */
  linear(): Promise<FloatImage> {
    return this.#readings.renderer.readLinear(this.scene);
  }

  /** sRGB pixels after exposure and the display transform, from `supersample`² samples each. */
  picture({ supersample = FIGURE_SUPERSAMPLE }: { supersample?: number } = {}): Promise<Image> {
    return this.#readings.renderer.readPicture(this.scene, supersample);
  }

  /** The picture as a figure, with points marked on it if they are given. */
  figure(options?: FrameFigureOptions): Promise<Figure> {
    return frameFigure(this.#readings, this, options);
  }

  /** Writes the picture as `.png`, or the scene-linear pixels as `.exr`. */
  async save(path: string): Promise<void> {
    const isExr = frameFormatOf(path) === "exr";
    if (!this.valid) throw new Error(`Cannot save an invalid frame: ${this.faults.join(" and ")}.`);
    await Deno.writeFile(
      path,
      isExr ? await encodeExr(await this.linear()) : encodePng(await this.picture()),
    );
  }

  /** Every term of its materials, in dataflow order, with its type and provenance. */
  terms(): Table {
    return tableOf(
      termsIn(planFrame(this.scene)).map(({ address, type, provenance }) => ({
        term: address,
        type: typeToString(type),
        provenance,
      })),
    );
  }

  /** One or more terms as pictures with legends. */
  term(names: string | readonly string[], options?: TermFigureOptions): Promise<Figure> {
    return termFigure(this.#readings, this, [names].flat(), options);
  }

  /** A term's numbers at every pixel centre: a field for each scalar or vector in it. */
  termFields(name: string): Promise<TermField[]> {
    return readTermFields(this.#readings, this.scene, name);
  }

  /** Visible points, away from edges. A seed gives the same points on every adapter. */
  pick(options?: PickOptions): Promise<Point[]> {
    return pickPoints(this.#readings, this.scene, options);
  }

  /** The front point under a pixel. */
  async pointAt(x: number, y: number): Promise<Point> {
    const surveyor = await this.#readings.surveyor(this.scene);
    const face = Number.isInteger(x) && Number.isInteger(y)
      ? surveyor.visibleFaceAt(x, y, [...this.scene.parts.keys()])
      : undefined;
    if (face === undefined) throw new RangeError(`No surface is at pixel (${x}, ${y}).`);
    return surveyor.pointAt(face, x, y);
  }

  /** Terms at points: the GPU's value beside the twin's. With no names, every term outside a loop. */
  async probe(
    points: readonly Point[],
    names?: string | readonly string[],
    { precision }: TwinOptions = {},
  ): Promise<Table> {
    const rows = await probe(
      this.#readings,
      this.scene,
      points,
      names === undefined ? names : [names].flat(),
      precision,
    );
    return tableOf(rows, {
      caption: "Terms as the shader holds them, from the GPU and from the twin.",
      sources: { frame: this },
    });
  }

  /** Shades every covered pixel on the CPU, and compares it with the GPU's. */
  checkTwin({ precision }: TwinOptions = {}): Promise<TwinCheck> {
    return checkTwin(this.#readings, this.scene, precision);
  }

  /** How a notebook shows it: the picture, under its notes if it has any. */
  async [Symbol.for("Jupyter.display")](): Promise<Record<string, string>> {
    return (await this.figure({ title: (await this.notes()).join(" ") })).bundle();
  }

  [Symbol.for("Deno.customInspect")](): string {
    return `Frame ${this.id} (${this.scene.size.join("×")}${this.valid ? "" : ", invalid"})`;
  }
}

/** The format that a file name asks a frame to be saved in. */
export function frameFormatOf(path: string): "png" | "exr" {
  const format = extname(path).slice(1).toLowerCase();
  if (format === "png" || format === "exr") return format;
  throw new RangeError(`Cannot save a frame as ${path}: the name must end in .png or .exr.`);
}
