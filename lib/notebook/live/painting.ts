// The pictures of a live view, and the numbers behind them. Both are taken at pixel centres.

import type { Image } from "../../assets/image.ts";
import { FIGURE_SUPERSAMPLE } from "../../figures/figure.ts";
import { displayNote } from "../../figures/frame_figure.ts";
import { formatNumber } from "../../figures/markup.ts";
import { termPanel, termRange } from "../../figures/term_figure.ts";
import { applyChanges } from "../../scene/apply.ts";
import { change } from "../../scene/change.ts";
import { differencesBetween } from "../../scene/differences.ts";
import { planFrame } from "../../scene/frame_plan.ts";
import type { Scene } from "../../scene/scene.ts";
import { draw } from "../../study/drawing.ts";
import type { Readings } from "../../study/readings.ts";
import { expansionsIn } from "../../study/resources.ts";
import { readTermFields, type TermField } from "../../study/term_field.ts";
import { messageOf } from "../../support/checked.ts";
import { hashOf } from "../../support/hash.ts";
import { unknownName } from "../../support/names.ts";
import { gradeOf, matchTerm } from "../../wgsl/terms.ts";
import type { Picture, Side, TermChoice } from "./protocol.ts";
import type { LiveState } from "./state.ts";

/** Each pixel's numbers, as text. */
type Reader = (pixel: number) => string[];

interface Sides extends Pick<Picture, "domain" | "valueDomain" | "legend"> {
  readonly images: readonly Image[];
  readers(): Promise<Reader[]>;
  /** The images anti-aliased, where that is possible. */
  smoothed?(): Promise<Image[]>;
}

/** A picture for each side that shows. */
export interface Painting extends Pick<Sides, "images" | "readers" | "smoothed"> {
  readonly picture: Omit<Picture, "revision">;
}

/** Draws the state as it is at the call, with each side `reduction` times shorter than the frame's. */
export async function paintSides(
  readings: Readings,
  state: LiveState,
  reduction = 1,
): Promise<Painting> {
  const { sides, term } = state;
  const [width, height] = state.welcome.size.map((side) => Math.ceil(side / reduction));
  const scenes = sides.map((side) => state.sceneOf(side))
    .map((scene) => reduction > 1 ? applyChanges(scene, change.size(width, height)) : scene);
  const [faults, { images, readers, smoothed, ...labels }] = await Promise.all([
    Promise.all(scenes.map((scene) => draw(readings.renderer, scene))),
    term ? paintTerm(readings, scenes, sides, term) : paintFrames(readings, scenes, sides),
  ]);
  const [a, b] = scenes;
  return {
    images,
    readers,
    smoothed,
    picture: {
      type: "picture",
      sides,
      width,
      height,
      isDraft: reduction > 1,
      ...labels,
      differences: b &&
        [
          ...differencesBetween(a, b),
          ...hashOf(a.display) === hashOf(b.display) ? [] : ["display"],
        ],
      faults: faults.flatMap((own, i) => own.map((fault) => `${sides[i]} is invalid: ${fault}.`)),
      notes: [
        ...new Set(scenes.flatMap((scene) => [
          ...expansionsIn(readings.renderer.gpu, scene),
          ...planFrame(scene).notes,
        ])),
      ],
    },
  };
}

async function paintFrames(
  readings: Readings,
  scenes: readonly Scene[],
  sides: readonly Side[],
): Promise<Sides> {
  const notes = scenes.map(({ display }) => displayNote(display));
  const read = (supersample: number): Promise<Image[]> =>
    Promise.all(scenes.map((scene) => readings.renderer.readPicture(scene, supersample)));
  return {
    images: await read(1),
    smoothed: () => read(FIGURE_SUPERSAMPLE),
    domain: new Set(notes).size === 1
      ? `${notes[0]}.`
      : notes.map((note, i) => `${sides[i]}: ${note}.`).join(" "),
    valueDomain: "scene-linear RGB",
    readers: () =>
      Promise.all(scenes.map(async (scene): Promise<Reader> => {
        const { data } = await readings.linear(scene);
        return (pixel) => [0, 1, 2].map((k) => formatNumber(data[4 * pixel + k]));
      })),
  };
}

async function paintTerm(
  readings: Readings,
  scenes: readonly Scene[],
  sides: readonly Side[],
  { name, channel, range }: TermChoice,
): Promise<Sides> {
  const offered = await Promise.all(scenes.map(async (scene, i) => {
    const fields = await readTermFields(readings, scene, name).catch((cause) => {
      throw sides[i] === "B" ? cause : new RangeError(`Side A: ${messageOf(cause)}`, { cause });
    });
    return channelsOf(fields);
  }));
  const channels = offered.at(-1)!.map(({ label }) => label);
  channel ??= channels[0];
  if (!channels.includes(channel)) throw unknownName("channel", channel, channels);
  // Materials that share a term name it differently, so channels are paired by their order.
  const chosen = offered.map((own) => own[channels.indexOf(channel)]);
  if (offered[0].length !== channels.length) {
    throw new TypeError(`Cannot show "${name}" on both sides: its types differ.`);
  }
  // One range for both, or equal colours would not be equal numbers.
  const ends = range ?? chosen.flatMap(({ field, components }) => termRange(field, components));
  const shared = [Math.min(...ends), Math.max(...ends)];
  const panels = chosen.map(({ field, components }) => termPanel(field, components, shared));
  const sentences = new Set(panels.flatMap(({ note }) => note.split(/(?<=\.) /)));
  const grades = scenes.flatMap((scene) => planFrame(scene).runs)
    .flatMap(({ shader }) => matchTerm(shader.terms, name) ?? []).map(({ owner }) =>
      gradeOf(owner)
    );
  return {
    images: panels.map(({ image }) => image),
    domain: ["No exposure or display transform.", ...sentences].join(" "),
    valueDomain: "as the shader holds it",
    legend: {
      channel,
      channels,
      range: shared,
      strip: [...panels[0].legend!.strip.data],
      provenance: [...new Set(grades.map(({ provenance }) => provenance))].join(", "),
      basis: [...new Set(grades.flatMap(({ basis }) => basis ?? []))].join("\n"),
    },
    readers: () =>
      Promise.resolve(
        chosen.map(({ field: { size, values, executed }, components }) => (pixel) =>
          executed[pixel] ? components.map((k) => formatNumber(values[pixel * size + k])) : ["–"]
        ),
      ),
  };
}

/** Each colour or direction of a term as a whole, and each of its numbers alone. */
function channelsOf(
  fields: readonly TermField[],
): { label: string; field: TermField; components: number[] }[] {
  return fields.flatMap((field) => {
    const { size, label } = field;
    const groups = Array.from({ length: size }, (_, k) => [k]);
    return [...size >= 3 ? [[0, 1, 2]] : [], ...groups].map((components) => ({
      label: label.slice(label.lastIndexOf("/") + 1) +
        (components.length === size ? "" : `.${components.map((k) => "xyzw"[k]).join("")}`),
      field,
      components,
    }));
  });
}
