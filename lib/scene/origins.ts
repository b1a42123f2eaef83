// Where each of a part's values came from.

import type { TextureBinding } from "../assets/binding.ts";
import type { CitedFile } from "../assets/color_target.ts";
import type { ModelMaterial } from "../assets/model.ts";
import { identifyTexture, type Texture } from "../assets/texture.ts";
import { hashOf } from "../support/hash.ts";
import { familyLabel } from "./families/mod.ts";
import type { Guess } from "./guess/guesser.ts";
import type { Material } from "./material.ts";
import { type Part, selectParts } from "./parts.ts";
import type { Scene } from "./scene.ts";

/** One layer of a part's material: all of it as that layer left it, or the settings that an entry states. */
export type Step =
  | { readonly source: string; readonly material: Material }
  | { readonly source: string; readonly states: Readonly<Record<string, unknown>> }
  /** What the entries before it came to. It is the source of nothing. */
  | { readonly source?: undefined; readonly material: Material };

/** The files that a scene was loaded from. */
export interface LoadedFiles {
  readonly modelFile?: CitedFile;
  /** `contents` is a hash of what it says, whatever its comments and layout. */
  readonly materialFile?: CitedFile & { readonly contents: string };
}

/** How a scene's materials came about. It does not decide any frame. */
export interface Origins {
  readonly files?: LoadedFiles;
  readonly guesses: readonly Guess[];
  /** For each part, the earliest first. */
  readonly steps: readonly (readonly Step[])[];
}

export interface TraceRow {
  readonly part: string;
  readonly setting: string;
  readonly value: string;
  /** The last layer that set it. */
  readonly from: string;
  /** What earlier layers had set, in order, or null. */
  readonly earlier: string | null;
}

export function modelStep(source: ModelMaterial, material: Material): Step {
  return { source: `model: material ${JSON.stringify(source.name)}`, material };
}

/** A scene's origins after a change that gives it these parts. */
export function withStep(
  scene: Scene,
  parts: readonly Part[] | undefined,
  change: string,
): Origins {
  if (!parts) return scene.origins;
  const steps = parts.map(({ material }, i) => {
    const before = scene.origins.steps[i];
    const source = `change: ${change}`;
    return material === scene.parts[i].material ? before : [...before, { source, material }];
  });
  return { ...scene.origins, steps };
}

/** A slot's settings, from a binding or from a material file's entry. */
export function slotSettings(slot: string, { sampler, ...rest }: { sampler?: object }): object {
  return Object.fromEntries(
    Object.entries({ ...rest, ...sampler }).map(([key, value]) => [`slot ${slot} ${key}`, value]),
  );
}

/** Parameters and render state, from a material or from a material file's entry. */
export function plainSettings(
  { bone, parameters, state }: { bone?: string; parameters?: object; state?: object },
): object {
  const named = (kind: string, fields = {}) =>
    Object.entries(fields).map(([name, value]) => [`${kind} ${name}`, value]);
  return {
    bone,
    ...Object.fromEntries([...named("parameter", parameters), ...named("state", state)]),
  };
}

function settingsOf(material: Material): Record<string, unknown> {
  const bound = ([slot, { texture, isModelPacked: _, ...rest }]: [string, TextureBinding]) =>
    slotSettings(slot, {
      ...{ texture: { ...texture, view: "linear", axes: undefined } },
      ...{ colorSpace: texture.view, axes: texture.axes },
      ...rest,
    });
  const edits = material.edits.map((edit) => [
    `${edit.kind} ${edit.target}`,
    edit.kind === "term" ? edit.expression : edit.text,
  ]);
  return Object.assign(
    { family: familyLabel(material) },
    plainSettings(material),
    ...Object.entries(material.slots).map(bound),
    Object.fromEntries(edits),
  );
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  const texture = value as Texture;
  if (!texture.levels) return JSON.stringify(value);
  return identifyTexture(texture);
}

/** Every setting of some parts, with its final value and each layer that set it. */
export function traceParts(scene: Scene, names: string | readonly string[]): TraceRow[] {
  return selectParts(scene, names).flatMap((part) => {
    const sets = new Map<string, { source: string; value: unknown }[]>();
    let before: Record<string, unknown> = {};
    for (const step of scene.origins.steps[part]) {
      const isStated = "states" in step;
      const settings = isStated ? step.states : settingsOf(step.material);
      for (const [setting, value] of Object.entries(settings)) {
        if (!step.source || value === undefined) continue;
        if (!isStated && hashOf(value) === hashOf(before[setting])) continue;
        sets.set(setting, [...sets.get(setting) ?? [], { source: step.source, value }]);
      }
      if (!isStated) before = settings;
    }
    const { name, material } = scene.parts[part];
    return Object.entries(settingsOf(material)).filter(([, value]) => value !== undefined)
      .map(([setting, value]) => {
        const layers = sets.get(setting) ?? [];
        const earlier = layers.slice(0, -1).map((one) => `${textOf(one.value)} (${one.source})`);
        return {
          part: name,
          setting,
          value: textOf(value),
          from: layers.at(-1)?.source ?? "not recorded",
          earlier: earlier.join("; ") || null,
        };
      });
  });
}
