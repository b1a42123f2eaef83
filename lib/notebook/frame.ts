import { dirname, extname } from "node:path";

import { encodePng } from "../assets/files/png.ts";
import { writeTexture } from "../assets/files/texture_file.ts";
import type { FloatImage, Image } from "../assets/image.ts";
import type { Texture } from "../assets/texture.ts";
import { convertTexture, textureOf } from "../assets/texture_tools.ts";
import { type Figure, FIGURE_SUPERSAMPLE } from "../figures/figure.ts";
import { frameFigure, type FrameFigureOptions } from "../figures/frame_figure.ts";
import { type Table, tableOf, tableOfCells } from "../figures/tables.ts";
import { termFigure, type TermFigureOptions } from "../figures/term_figure.ts";
import { applyChanges } from "../scene/apply.ts";
import type { Change } from "../scene/change.ts";
import { editedFilesNote } from "../scene/edited_files.ts";
import { planFrame } from "../scene/frame_plan.ts";
import { checkScene, type Scene, sceneId } from "../scene/scene.ts";
import { areAlike } from "../study/changed_pixels.ts";
import { draw, type Drawing, haveIdenticalInputs } from "../study/drawing.ts";
import type { CaptureFiles } from "../study/capture/capture_files.ts";
import { plantCapture, type PlantOptions } from "../study/capture/plant.ts";
import {
  type MeasuredOptions,
  type MeasuredPoints,
  readMeasuredPoints,
} from "../study/measured_points.ts";
import { carryPoints } from "../study/carry.ts";
import { type DivergenceOptions, firstDivergences } from "../study/divergence/divergence.ts";
import { driftBetween, type DriftOptions } from "../study/drift.ts";
import { history } from "../study/history.ts";
import { lookupsAt } from "../study/lookups.ts";
import { drawPatch, type Patch } from "../study/patch.ts";
import { type PickOptions, pickPoints } from "../study/pick.ts";
import type { Point } from "../study/points.ts";
import { predict } from "../study/prediction.ts";
import { probe, type ProbeOptions } from "../study/probe.ts";
import type { Readings } from "../study/readings.ts";
import {
  expansionsIn,
  exportTexture,
  listResources,
  type ResourceOptions,
  type Verification,
  type VerifyOptions,
  verifyTexture,
} from "../study/resources.ts";
import { readTermFields, type TermField } from "../study/term_field.ts";
import { checkTwin, type TwinCheck } from "../study/twin_check.ts";
import { aq } from "../support/libraries.ts";
import { outlastedByCell } from "../support/stop.ts";
import type { Pixel } from "../twin/pixel_set.ts";
import type { TwinOptions } from "../twin/twin.ts";
import {
  animateChanges,
  type AnimationOptions,
  lightSweep,
  type TurnOptions,
  turntable,
} from "./animate.ts";
import { Divergence } from "./divergence.ts";
import { withProgress } from "./progress.ts";
import { Difference } from "./difference.ts";
import { HISTORY_ROLES, LOOKUP_ROLES, withRoles } from "./display/column_roles.ts";
import { listTerms, type TermFilter } from "./term_list.ts";

/** What a frame's changes were applied to, and whether that was a frame too. */
interface Before {
  readonly scene: Scene;
  readonly wasDrawn: boolean;
}

/** A drawn scene. It holds no GPU memory: what was evicted is drawn again when it is read. */
export class Frame implements Drawing {
  readonly #readings: Readings;
  readonly #before?: Before;

  private constructor(
    readings: Readings,
    /** What was drawn, with every change applied. */
    readonly scene: Scene,
    /** Why it is invalid. A valid frame has none. */
    readonly faults: readonly string[],
    before?: Before,
  ) {
    this.#readings = readings;
    this.#before = before;
  }

  /** Draws a scene after some changes. Users call `Lab.render`. */
  static async draw(readings: Readings, start: Before, changes: readonly Change[]): Promise<Frame> {
    const scene = applyChanges(start.scene, ...changes);
    const faults = await draw(readings.renderer, scene);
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

  /** Where the GPU holds other bytes than the textures' files, and why. */
  get expansions(): string[] {
    return expansionsIn(this.#readings.renderer.gpu, this.scene);
  }

  /** Where a part lacks what its material needs, and what is drawn instead. */
  get fallbacks(): readonly string[] {
    return planFrame(this.scene).notes;
  }

  /** Another frame, with these changes. This one stays as it is. */
  with(...changes: Change[]): Promise<Frame> {
    return Frame.draw(this.#readings, { scene: this.scene, wasDrawn: true }, changes);
  }

  /** The same, with the pixels that the changes can touch read back in the same wait. */
  async patch(...changes: Change[]): Promise<Patch<Frame>> {
    const scene = applyChanges(this.scene, ...changes);
    const { faults, ...read } = await drawPatch(this.#readings, this.scene, scene);
    const before = changes.length > 0 ? { scene: this.scene, wasDrawn: true } : undefined;
    return { frame: new Frame(this.#readings, scene, faults, before), ...read };
  }

  /** What a reader should know: its faults, expansions and fallbacks, files edited since, and whether its changes altered nothing or visibility. */
  async notes(): Promise<string[]> {
    const notes = [
      ...this.faults.map((fault) => `Invalid: ${fault}.`),
      ...this.expansions,
      ...this.fallbacks,
      ...editedFilesNote([this.scene]),
    ];
    if (!this.#before) return notes;
    const [before, after] = [this.#before.scene, this.scene];
    if (this.#before.wasDrawn && !haveIdenticalInputs(before, after)) {
      notes.push("The change redrew visibility, so inputs are not identical.");
    }
    if (before.display === after.display && await areAlike(this.#readings, after, before)) {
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

  /** An animation of one turn about the vertical, under a main light that stays with the camera. */
  turntable(options?: TurnOptions): Promise<Figure> {
    return turntable(this, options);
  }

  /** An animation in which the main light goes once round the vertical. */
  lightSweep(options?: TurnOptions): Promise<Figure> {
    return lightSweep(this, options);
  }

  /** An animation of this frame under each change in turn, with the change's name above it. */
  animate(changes: readonly Change[], options?: AnimationOptions): Promise<Figure> {
    return animateChanges(this, changes, options);
  }

  /** Writes the picture as `.png`, or the scene-linear pixels as `.exr`, or as `.dds` in the target's format. */
  save(path: string): Promise<void> {
    return outlastedByCell(this.#save(path));
  }

  async #save(path: string): Promise<void> {
    const format = frameFormatOf(path);
    if (!this.valid) throw new Error(`Cannot save an invalid frame: ${this.faults.join(" and ")}.`);
    await Deno.mkdir(dirname(path), { recursive: true });
    if (format === "png") return await Deno.writeFile(path, encodePng(await this.picture()));
    const pixels = textureOf(await this.linear(), { mips: false });
    await writeTexture(path, format === "dds" ? convertTexture(pixels, this.scene.target) : pixels);
  }

  /** Writes the files that a frame debugger would, for `lab.capture` to read as a planted reference. */
  async plant(options?: PlantOptions): Promise<CaptureFiles> {
    if (!this.valid) {
      throw new Error(`Cannot plant an invalid frame: ${this.faults.join(" and ")}.`);
    }
    return await plantCapture(this.#readings, this.scene, options);
  }

  /** A CSV file, a table or rows of measured points on this frame's surface, as a reference. */
  async measured(
    table: string | Table | readonly object[],
    options?: MeasuredOptions,
  ): Promise<MeasuredPoints> {
    const rows = table instanceof aq.ColumnTable ? table.objects() : table;
    return readMeasuredPoints(await this.#readings.surveyor(this.scene), rows, options);
  }

  /** What differs in another frame or scene, or after a change: WGSL as a diff, and other settings' values. */
  diff(other: Frame | Scene | Change): Difference {
    const scene = other instanceof Frame
      ? other.scene
      : "edits" in Object(other)
      ? applyChanges(this.scene, other as Change)
      : other as Scene;
    return new Difference(this.scene, checkScene(scene, "list what differs"));
  }

  /** The terms of its materials, or some of them, in dataflow order, with their WGSL and provenance. */
  terms(filter?: TermFilter): Table {
    return listTerms(this.scene, filter);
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
    return (await this.#readings.surveyor(this.scene)).frontPointAt(x, y, [
      ...this.scene.parts.keys(),
    ]);
  }

  /** Carries points into another frame of the same meshes: how far each moves, and whether it is visible there. */
  async carry(points: readonly Point[], to: Frame): Promise<Table> {
    return tableOf(
      await carryPoints(this.#readings, this.scene, frameOf(to, "carry points").scene, points),
      {
        caption:
          "Each point's exact pixel position in two frames, and whether the second shows it.",
        sources: { from: this, to },
      },
    );
  }

  /** For each part, how far its vertices' normals turn, and their positions and projections move, to another frame. */
  drift(to: Frame, options?: DriftOptions): Table {
    return tableOf(driftBetween(this.scene, frameOf(to, "measure drift").scene, options), {
      caption:
        "Posed vertices in two frames: the angle between normals, and the distance in the world and on screen.",
      sources: { from: this, to },
    });
  }

  /** Terms at points: the GPU's value beside the twin's. With no names, every term outside a loop. */
  async probe(
    points: readonly Point[],
    names?: string | readonly string[],
    options?: ProbeOptions,
  ): Promise<Table> {
    const cells = await probe(
      this.#readings,
      this.scene,
      points,
      names === undefined ? names : [names].flat(),
      options,
    );
    return tableOfCells(cells, {
      caption: "Terms as the shader holds them, from the GPU and from the twin.",
      domain: "raw",
      sources: { frame: this },
    });
  }

  /** The texture lookups at points: where each reads, and the GPU's answer beside the twin's. */
  async lookups(
    points: readonly Point[],
    slots?: string | readonly string[],
    options?: TwinOptions,
  ): Promise<Table> {
    const rows = await lookupsAt(
      this.#readings,
      this.scene,
      points,
      slots === undefined ? slots : [slots].flat(),
      options,
    );
    const table = tableOf(rows, {
      caption: "Texture lookups: the GPU's sampler and the twin's, on the same inputs.",
      domain: "raw",
      sources: { frame: this },
    });
    return withRoles(table, LOOKUP_ROLES);
  }

  /** Predicts the pixels that a frame stored, by default this one, from this one's terms and resources. */
  async predict(
    points: readonly Point[],
    { stored = this, ...options }: TwinOptions & { stored?: Frame } = {},
  ): Promise<Table> {
    frameOf(stored, "predict");
    return tableOf(await predict(this.#readings, this.scene, stored.scene, points, options), {
      caption:
        "Stored scene-linear pixels, and their predictions in units of the target's last place.",
      sources: { frame: this, stored },
    });
  }

  /** The textures that its shaders bind, for each part: content hash, format, mips, view and sampler. */
  async resources(options?: ResourceOptions): Promise<Table> {
    return tableOf(await listResources(this.#readings, this.scene, options), {
      caption: "The textures and samplers that the frame binds.",
      sources: { frame: this },
    });
  }

  /** A slot's texture, copied back from the GPU. */
  async exportTexture(slot: string, options?: ResourceOptions): Promise<Texture> {
    return await exportTexture(this.#readings, this.scene, slot, options);
  }

  /** Compares a slot's texture, copied back from the GPU, with a file. */
  verifyTexture(slot: string, path: string | URL, options?: VerifyOptions): Promise<Verification> {
    return verifyTexture(this.#readings, this.scene, slot, path, options);
  }

  /** Shades every covered pixel on the CPU, and compares it with the GPU's. */
  checkTwin(options?: TwinOptions): Promise<TwinCheck> {
    return withProgress("Twin check", (by) => checkTwin(this.#readings, this.scene, options, by));
  }

  /** Each fragment over a pixel, or over the pixels of some points: why it failed, or what it wrote. */
  history(x: number, y: number, options?: TwinOptions): Promise<Table>;
  history(places: readonly Point[] | readonly Pixel[], options?: TwinOptions): Promise<Table>;
  async history(...args: unknown[]): Promise<Table> {
    const [places, options] = typeof args[0] === "number" ? [[args.slice(0, 2)], args[2]] : args;
    const rows = await history(
      this.#readings,
      this.scene,
      places as Pixel[],
      options as TwinOptions,
    );
    const table = tableOf(rows, {
      caption: "The fragments over each pixel, in the order drawn. Colours are scene-linear.",
      sources: { frame: this },
    });
    return withRoles(table, HISTORY_ROLES);
  }

  /** The first term at each point that differs in another frame. */
  async divergence(
    other: Frame,
    points: readonly Point[],
    options?: DivergenceOptions,
  ): Promise<Divergence> {
    const scenes = [this.scene, frameOf(other, "find the divergence").scene] as const;
    const rows = await firstDivergences(this.#readings, "twin", scenes, points, options);
    return new Divergence(rows, { frame: this, other });
  }

  /** The first term at each point on which the GPU differs from the twin, by default of this same frame. */
  async twinDivergence(
    points: readonly Point[],
    { twinOf = this, ...options }: DivergenceOptions & { twinOf?: Frame } = {},
  ): Promise<Divergence> {
    const scenes = [this.scene, frameOf(twinOf, "find the divergence").scene] as const;
    const rows = await firstDivergences(this.#readings, "gpu", scenes, points, options);
    return new Divergence(rows, { frame: this, twinOf });
  }

  /** How a notebook shows it: the picture, under its notes if it has any. */
  async [Symbol.for("Jupyter.display")](): Promise<Record<string, string>> {
    const title = (await this.notes()).join(" ").replace(/\.$/, "");
    return (await this.figure({ title })).bundle();
  }

  [Symbol.for("Deno.customInspect")](): string {
    return `Frame ${this.id} (${this.scene.size.join("×")}${this.valid ? "" : ", invalid"})`;
  }
}

export function frameOf(given: Frame, action: string): Frame {
  if (given instanceof Frame) return given;
  throw new TypeError(`Cannot ${action}: the other side is not a frame. Is an await missing?`);
}

/** The format that a file name asks a frame to be saved in. */
export function frameFormatOf(path: string): string {
  const format = extname(path).slice(1).toLowerCase();
  if (["png", "exr", "dds"].includes(format)) return format;
  throw new RangeError(`Cannot save a frame as ${path}: the name must end in .png, .exr or .dds.`);
}
