// Everything in a scene that a live view can move.

import type { Vec3 } from "../../assets/model.ts";
import { type Change, change } from "../../scene/change.ts";
import type { Parameter } from "../../scene/material.ts";
import type { Scene } from "../../scene/scene.ts";
import {
  type Freed,
  type FreeParameter,
  freeParameters,
  parametersOf,
  sharedValue,
} from "../../study/free_parameters.ts";
import { anglesOf, directionAt } from "./camera_moves.ts";
import type { ControlFace } from "./protocol.ts";

type Numbers = readonly number[];
type Range = readonly [number, number];

/** Names of parameters, or under each label a range, or what a fit takes. */
export type Sliders = readonly string[] | Readonly<Record<string, Range | FreeParameter>>;

/** Some numbers that one change sets. */
export interface Control extends ControlFace {
  readonly start: Numbers;
  /** Whether both sides of a comparison follow it. */
  readonly isShared: boolean;
  /** Undefined where the scene cannot say. */
  valueIn(scene: Scene): Numbers | undefined;
  changeTo(numbers: Numbers): Change;
}

export interface Controls {
  readonly all: readonly Control[];
  /** Position and target. It has no sliders. */
  readonly camera: Control;
  /** Azimuth and elevation. */
  readonly light: Control;
  /** Those that the user asked for. */
  readonly given: readonly Control[];
  /** Those that have sliders at first. */
  readonly shown: readonly Control[];
}

const SCENE = "Scene";
const LAMP_FIELDS = [
  "intensity",
  "color",
  "position",
  "range",
  "power",
  "fill",
  "rim",
  "rimWidth",
  "albedoShare",
] as const;
const LAMP_RANGES: Readonly<Record<string, Range>> = { rimWidth: [0, 1], albedoShare: [0, 1] };

/** With no `sliders`, those shown are the parameters that changes' expressions brought in. */
export function controlsOf(scene: Scene, sliders?: Sliders): Controls {
  const shared = (label: string, ...rest: Parameters<typeof sceneValue>): Control =>
    controlOf(SCENE, { label, ...sceneValue(...rest) }, true);
  const camera = shared(
    "camera",
    scene,
    ({ camera }) => [...camera.position, ...camera.target],
    ([x, y, z, u, v, w]) => change.camera({ position: [x, y, z], target: [u, v, w] }),
  );
  const light: Control = {
    ...shared(
      "light direction, degrees",
      scene,
      ({ light }) => anglesOf(light.direction),
      (angles) => change.light({ direction: directionAt(angles) }),
    ),
    components: ["azimuth", "elevation"],
    ranges: [[-180, 180], [-90, 90]],
  };
  const usual = [
    light,
    shared(
      "light intensity",
      scene,
      ({ light }) => light.intensity,
      (intensity) => change.light({ intensity }),
    ),
    shared(
      "exposure, EV",
      scene,
      ({ display }) => display.exposure,
      (exposure) => change.display({ exposure }),
      [-6, 6],
    ),
  ];
  const others = [
    shared(
      "light color",
      scene,
      ({ light }) => light.color,
      (color: Vec3) => change.light({ color }),
    ),
    shared(
      "field of view, degrees",
      scene,
      ({ camera }) => camera.fieldOfView,
      (fieldOfView) => change.camera({ fieldOfView }),
      [1, 120],
    ),
    ...lampControls(scene),
  ];
  const materials = materialControls(scene);
  const given = givenParameters(scene, sliders ?? []).map((one) => controlOf("", one));
  const promoted = scene.parts.flatMap(({ material }) => material.edits)
    .flatMap((edit) => edit.kind === "term" ? edit.promoted : []);
  const brought = [...new Set(sliders ? [] : promoted)]
    .flatMap((name) => materials.find(({ label }) => label === name) ?? []);
  return {
    all: [camera, ...usual, ...others, ...materials, ...given],
    camera,
    light,
    given,
    shown: [...given, ...brought, ...usual],
  };
}

function givenParameters(scene: Scene, sliders: Sliders): Freed[] {
  if (Array.isArray(sliders)) return freeParameters(scene, sliders, "slide");
  const inFull = Object.entries(sliders)
    .map(([label, one]) => [label, Array.isArray(one) ? { range: one } : one]);
  return freeParameters(scene, Object.fromEntries(inFull), "slide");
}

function sceneValue(
  scene: Scene,
  valueIn: (scene: Scene) => Parameter | undefined,
  // deno-lint-ignore no-explicit-any
  changeTo: (value: any) => Change,
  range?: Range,
): Omit<Freed, "label"> {
  return { start: valueIn(scene)!, valueIn, changeTo, range };
}

function lampControls(scene: Scene): Control[] {
  return Object.keys(scene.localLights).flatMap((name) =>
    LAMP_FIELDS.map((field) =>
      controlOf(`Light: ${name}`, {
        label: field,
        ...sceneValue(
          scene,
          ({ localLights }) => localLights[name]?.[field],
          (value) => change.localLight(name, { [field]: value }),
          LAMP_RANGES[field],
        ),
      }, true)
    )
  );
}

/** For all parts, each material and each part: the parameters that have one value there. */
function materialControls(scene: Scene): Control[] {
  const materials = new Set(scene.parts.map(({ materialName }) => materialName));
  const groups: [string, string?][] = [
    ["All parts"],
    ...[...materials].map((name): [string, string] => [`Material: ${name}`, name]),
    ...scene.parts.filter(({ name }) => !materials.has(name))
      .map(({ name }): [string, string] => [`Part: ${name}`, name]),
  ];
  return groups.flatMap(([group, parts]) => {
    const all = parametersOf(scene, parts);
    const free = [...new Set(all.flatMap(Object.keys))]
      .filter((name) => sharedValue(all, name) !== undefined).map((name) => [name, { parts }]);
    return freeParameters(scene, Object.fromEntries(free), "slide")
      .map((one) => controlOf(group, one));
  });
}

function controlOf(group: string, free: Freed, isShared = false): Control {
  const start = [free.start].flat();
  const letters = start.length > 4 ? "" : /tint|colou?r/i.test(free.label) ? "rgba" : "xyzw";
  return {
    group,
    label: free.label,
    components: start.map((_, k) => start.length === 1 ? "" : letters[k] ?? String(k)),
    ranges: start.map(() => free.range ?? rangeAround(start)),
    start,
    isShared,
    valueIn(scene) {
      const value = free.valueIn(scene);
      return value === undefined ? undefined : [value].flat();
    },
    changeTo: (numbers) =>
      free.changeTo(typeof free.start === "number" ? numbers[0] : [...numbers]),
  };
}

/** A round range that leaves room on both sides. Most parameters under 1 are shares. */
function rangeAround(values: Numbers): Range {
  const most = Math.max(...values.map(Math.abs));
  const power = Math.floor(Math.log10(2 * most));
  const high = most === 0 || (most >= 0.05 && most < 1)
    ? 1
    : [1, 2, 5, 10].map((lead) => Number(`${lead}e${power}`)).find((x) => x >= 2 * most)!;
  return [values.some((x) => x < 0) ? -high : 0, high];
}
