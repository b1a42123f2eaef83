// Every kind of value that shows itself, and how it is recognised.

import type { ColumnTable } from "arquero";
import type { Animation, Track } from "../../assets/animation.ts";
import type { TextureBinding } from "../../assets/binding.ts";
import type { FloatImage, Image } from "../../assets/image.ts";
import type { Mesh, Model, MorphTarget, Skin } from "../../assets/model.ts";
import type { Probe } from "../../assets/probes.ts";
import { describeTexture, type Level, type Texture } from "../../assets/texture.ts";
import { Figure } from "../../figures/figure.ts";
import { notesOn } from "../../figures/sources.ts";
import type { Manifest } from "../../figures/set/manifest.ts";
import type { Change } from "../../scene/change.ts";
import type { Material } from "../../scene/material.ts";
import type { Origins } from "../../scene/origins.ts";
import { ProbeField } from "../../scene/probe_field.ts";
import type { WalkStep } from "../../scene/probe_walk.ts";
import type { Scene } from "../../scene/scene.ts";
import { MeasuredPoints } from "../../study/measured_points.ts";
import type { Point } from "../../study/points.ts";
import type { TermField } from "../../study/term_field.ts";
import type { TextureComparison } from "../../study/texture_comparison.ts";
import type { TwinCheck } from "../../study/twin_check.ts";
import { aq } from "../../support/libraries.ts";
import type { ShaderFiles } from "../../wgsl/modules.ts";
import { CapturedFrame } from "../captured_frame.ts";
import { Comparison } from "../comparison.ts";
import { Difference } from "../difference.ts";
import { Divergence } from "../divergence.ts";
import { Diagnosis, Factorial, Fit } from "../findings.ts";
import { Result } from "../result.ts";
import { Sweep } from "../sweep.ts";
import { type Blocks, type Bundle, bundleOf, heading, textOf } from "./blocks.ts";
import { changeBlocks, differenceBlocks } from "./changes.ts";
import * as pictures from "./pictures.ts";
import * as scenes from "./scenes.ts";
import * as studies from "./studies.ts";
import { captioned, facts, rowGrid } from "./table.ts";
import { isTermList, termBlocks } from "./terms.ts";
import { counted } from "./values.ts";

/** How some values show themselves. Where a form is missing, Deno's own is used. */
export interface Kind<T = object> {
  has(value: object): boolean;
  /** As a cell's value. */
  cell?(value: T): Bundle | Promise<Bundle>;
  /** In `console.log`, and inside other values. */
  text?(value: T): string;
}

type Test = Kind["has"];

const instanceOf = (type: { prototype: object }): Test => (value) =>
  Object.prototype.isPrototypeOf.call(type.prototype, value);

/** A plain object with these fields, at least. */
function shaped<T>(fields: (keyof T & string)[], more = (_: T): boolean => true): Test {
  return (value) =>
    Object.getPrototypeOf(value) === Object.prototype &&
    fields.every((field) => Object.hasOwn(value, field)) && more(value as T);
}

const listOf = (has: Test): Test => (value) =>
  Array.isArray(value) && value.length > 0 &&
  value.findIndex((item) => !(item instanceof Object && has(item))) < 0;

/** Blocks in a cell, and a line elsewhere. */
function shown<T>(has: Test, blocks: (value: T) => Blocks, text?: (value: T) => string): Kind<T> {
  return { has, cell: (value) => bundleOf(blocks(value)), text };
}

/** The same blocks in a cell and as text. */
function told<T>(has: Test, blocks: (value: T) => Blocks): Kind<T> {
  return shown(has, blocks, (value) => textOf(blocks(value)));
}

const line = <T>(has: Test, text: (value: T) => string): Kind<T> => ({ has, text });

const isTexture = shaped<Texture>(["format", "kind", "layers", "levels", "view"]);
const isField = shaped<TermField>(["label", "width", "height", "size", "values", "executed"]);
const isProbe = shaped<Probe>(["position", "rows"], ({ rows }) => rows?.length === 9);

/** By its descriptors, so that no getter of a stranger's object is run. */
function isPalette(given: object): boolean {
  const fields = Object.values(Object.getOwnPropertyDescriptors(given));
  return fields.length > 0 &&
    fields.every(({ value }) =>
      Array.isArray(value) && value.length === 16 && value.every(Number.isFinite)
    );
}

type MetricField = Awaited<ReturnType<Comparison["field"]>>;

function asTermField({ width, height, values }: MetricField): TermField {
  const executed = Uint8Array.from(values, (value) => Number(!Number.isNaN(value)));
  const numbers = Float64Array.from(values);
  return { label: "Field", width, height, size: 1, values: numbers, executed, covered: executed };
}

function probeBlocks(probes: readonly Probe[]): Blocks {
  const rows = probes.map(({ position, rows }, probe) => ({
    probe,
    position,
    "mean color": rows[0],
  }));
  return [heading(counted(probes.length, "probe")), rowGrid(rows)];
}

function captureLine({ color: { image, domain }, citation }: CapturedFrame): string {
  const files = citation.files.map(({ name }) => name).join(", ");
  const title = citation.planted ? "Planted capture" : "Capture";
  return `${title}: ${image.width}×${image.height}, ${domain}, from ${files}`;
}

const PICTURES = [
  {
    has: instanceOf(Figure),
    cell(figure) {
      // Apart from the picture, whose pixels are those that get exported.
      for (const note of notesOn(figure.sources)) console.warn(note);
      return figure.bundle();
    },
    text: ({ caption }) => `Figure: ${caption}`,
  } satisfies Kind<Figure>,
  {
    has: isTexture,
    cell: pictures.textureBundle,
    text: (texture) => `Texture: ${describeTexture(texture)}`,
  } satisfies Kind<Texture>,
  {
    has: shaped<TextureBinding>(["texture", "sampler", "uvSet"], (one) => isTexture(one.texture)),
    cell(binding) {
      const { sampler, mapping } = scenes.bindingSettings(binding);
      return pictures.textureBundle(binding.texture, [
        `Sampler: ${sampler}`,
        `Mapping: ${mapping}`,
      ]);
    },
    text: ({ texture }) => `Bound texture: ${describeTexture(texture)}`,
  } satisfies Kind<TextureBinding>,
  // A texture's mips are frozen. Their bytes may be as many as an image's, and mean something else.
  line<Level>(
    shaped<Level>(
      ["width", "height", "data"],
      (one) => Object.isFrozen(one) && one.data instanceof Uint8Array,
    ),
    ({ width, height, data }) => `Mip: ${width}×${height}, ${counted(data.length, "byte")}`,
  ),
  {
    has: shaped<Image | FloatImage>(
      ["width", "height", "data"],
      ({ width, height, data }) =>
        [Uint8Array, Uint8ClampedArray, Float32Array].some((type) => data instanceof type) &&
        data.length === 4 * width * height,
    ),
    cell: pictures.imageBundle,
    text: pictures.imageLine,
  } satisfies Kind<Image | FloatImage>,
  {
    has: isField,
    cell: (field) => pictures.fieldsBundle([field]),
    text: pictures.fieldLine,
  } satisfies Kind<TermField>,
  { has: listOf(isField), cell: pictures.fieldsBundle } satisfies Kind<TermField[]>,
  {
    has: shaped<MetricField>(
      ["width", "height", "values"],
      ({ width, height, values }) =>
        values instanceof Float32Array && values.length === width * height,
    ),
    cell: (field) => pictures.fieldsBundle([asTermField(field)]),
    text: ({ width, height }) => `Field: ${width}×${height}`,
  } satisfies Kind<MetricField>,
  {
    has: instanceOf(CapturedFrame),
    cell: (capture) => pictures.imageBundle(capture.color.image, captureLine(capture)),
    text: captureLine,
  } satisfies Kind<CapturedFrame>,
];

const SCENES = [
  shown(
    shaped<Scene>(["model", "parts", "shaders", "camera"]),
    scenes.sceneBlocks,
    scenes.sceneLine,
  ),
  shown(
    shaped<Model>(["nodes", "meshes", "materials", "skins", "notes"]),
    scenes.modelBlocks,
    scenes.modelLine,
  ),
  shown(
    shaped<Mesh>(["name", "positions", "indices", "uv1", "morphs"]),
    scenes.meshBlocks,
    scenes.meshLine,
  ),
  shown(
    shaped<Material>(["shade", "slots", "parameters", "state", "edits"]),
    scenes.materialBlocks,
    scenes.materialLine,
  ),
  shown(
    shaped<Change>(["name", "edits"], ({ edits }) => listOf(shaped(["kind"] as never))(edits)),
    changeBlocks,
    ({ name }: Change) => `Change: ${name}`,
  ),
  told(instanceOf(Difference), differenceBlocks),
  line<Animation>(
    shaped<Animation>(
      ["name", "duration", "tracks"],
      ({ tracks }) => tracks?.[0]?.times instanceof Float32Array,
    ),
    ({ name, duration, tracks }) =>
      `Animation: ${name}, ${duration.toFixed(2)} s, ${counted(tracks.length, "track")}`,
  ),
  line<Track>(
    shaped<Track>(["node", "property", "interpolation", "times", "values"]),
    ({ node, property, times }) =>
      `Track: ${property} of node ${node}, ${counted(times.length, "key")}`,
  ),
  line<Skin>(
    shaped<Skin>(["joints", "inverseBinds"]),
    ({ joints }) => `Skin: ${counted(joints.length, "joint")}`,
  ),
  line<MorphTarget>(
    shaped<MorphTarget>(
      ["name", "weight", "positions"],
      ({ positions }) => positions instanceof Float32Array,
    ),
    ({ name, weight }) => `Morph target: ${name}, weight ${weight}`,
  ),
  line<Origins>(
    shaped<Origins>(["guesses", "steps"]),
    () => "Origins: see lab.guesses and lab.trace",
  ),
  shown<ShaderFiles>(
    shaped<ShaderFiles>(["surface.wgsl", "passes/shade.wgsl"]),
    (
      files,
    ) => [
      rowGrid(
        Object.keys(files).sort().map((file) => ({
          file,
          lines: files[file].trimEnd().split("\n").length,
        })),
      ),
    ],
    (files) => `Shaders: ${counted(Object.keys(files).length, "file")}`,
  ),
  shown(
    shaped([], isPalette),
    (
      palette: object,
    ) => [heading(counted(Object.keys(palette).length, "matrix", "matrices")), facts(palette)],
  ),
  shown(instanceOf(ProbeField), ({ probes }: ProbeField) => probeBlocks(probes)),
  shown(listOf(isProbe), probeBlocks, (probes) => `Probes: ${probes.length}`),
  told<WalkStep[]>(listOf(shaped<WalkStep>(["time", "probe", "stepped", "eased"])), (steps) => [
    rowGrid(steps.map(({ stepped, eased, ...step }) => (
      { ...step, "stepped mean color": stepped[0], "eased mean color": eased[0] }
    ))),
  ]),
];

/** The fields by which the library's other lists of rows are known. */
const ROW_FIELDS = [
  ["point", "part"],
  ["name", "materialName", "material"],
  ["name", "parent", "translation", "rotation"],
  ["name", "baseColor", "metallic", "maps"],
];

const STUDIES = [
  told<ColumnTable>(
    (value) => "columnNames" in value && instanceOf(aq.ColumnTable)(value),
    (table) => isTermList(table) ? termBlocks(table) : captioned(table),
  ),
  told(instanceOf(Result), ({ summary }: Result) => captioned(summary)),
  told(instanceOf(Divergence), ({ summary }: Divergence) => captioned(summary)),
  told(instanceOf(Factorial), studies.factorialBlocks),
  told(instanceOf(Fit), studies.fitBlocks),
  told(instanceOf(Diagnosis), studies.diagnosisBlocks),
  shown(instanceOf(Sweep), ({ table }: Sweep) => captioned(table)),
  {
    has: instanceOf(Comparison),
    cell: async (comparison) => bundleOf(await studies.comparisonBlocks(comparison)),
    text: ({ table }) => textOf(captioned(table)),
  } satisfies Kind<Comparison>,
  shown(
    shaped<TwinCheck>(["coveredPixels", "visibilityMismatches", "medianError"]),
    studies.twinCheckBlocks,
  ),
  shown(shaped<TextureComparison>(["relation", "identicalBytes"]), studies.textureComparisonBlocks),
  shown(instanceOf(MeasuredPoints), studies.measuredBlocks, studies.measuredLine),
  shown(
    shaped<Manifest>(["format", "name", "adapter", "figures", "numbers"]),
    studies.manifestBlocks,
    studies.manifestLine,
  ),
  shown(listOf(shaped<Point>(["part", "triangle", "barycentrics"])), studies.pointBlocks),
  shown<ReturnType<Result["of"]>>(
    shaped<ReturnType<Result["of"]>>(["variant", "meanError", "rows"]),
    ({ rows, ...summary }) => [facts(summary), rowGrid(rows)],
  ),
  ...ROW_FIELDS.map((fields) =>
    shown<object[]>(listOf(shaped<Record<string, unknown>>(fields)), (rows) => [rowGrid(rows)])
  ),
];

/** The first that has a value shows it. */
export const KINDS = [...PICTURES, ...SCENES, ...STUDIES] as readonly Kind[];
