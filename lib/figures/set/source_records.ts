// A manifest's records of the frames and captures behind a figure.

import { contentHash, describeTexture } from "../../assets/texture.ts";
import { planFrame } from "../../scene/frame_plan.ts";
import { type Scene, sceneId } from "../../scene/scene.ts";
import type { Drawing } from "../../study/drawing.ts";
import { boundTextures } from "../../study/resources.ts";
import { isForeign, type Source } from "../../study/source.ts";
import { hashOf } from "../../support/hash.ts";
import type { FrameRecord, Manifest } from "./manifest.ts";
import { shaderHashes } from "./shader_hashes.ts";

/** Adds a source to a manifest, once, and gives its id. */
export function recordSource(manifest: Manifest, figure: string, source: Source): string {
  if (isForeign(source)) return filed(manifest.captures, source.citation);
  if (source.faults.length > 0) {
    throw new Error(
      `Cannot export ${figure}: it comes from an invalid frame, in which ${
        source.faults.join(" and ")
      }.`,
    );
  }
  const id = sceneId(source.scene);
  manifest.frames[id] ??= frameRecord(manifest, source);
  return id;
}

function filed<T>(table: Record<string, T>, entry: T): string {
  const id = hashOf(entry);
  table[id] = entry;
  return id;
}

function frameRecord(
  manifest: Manifest,
  { scene, faults, expansions, fallbacks }: Drawing,
): FrameRecord {
  const { size, target, display: { exposure, transform } } = scene;
  return {
    inputs: filed(manifest.inputs, { model: hashOf(scene.model), ...scene.origins.files }),
    textures: filed(manifest.textures, texturesOf(scene)),
    shaders: filed(manifest.shaders, shaderHashes(scene)),
    settings: settingsHash(scene),
    size,
    target,
    display: { exposure, transform },
    changes: scene.history.map(({ change, edit }) => ({ name: change, edit })),
    valid: faults.length === 0,
    expansions,
    fallbacks,
  };
}

function texturesOf(scene: Scene): Record<string, string> {
  const bound = boundTextures(scene).filter(({ texture }) => texture);
  const byHash = Map.groupBy(bound, ({ texture }) => contentHash(texture!).slice(0, 16));
  return Object.fromEntries([...byHash].map(([hash, uses]) => [
    hash,
    [...new Set(uses.map(({ slot, texture }) => `${slot}: ${describeTexture(texture!)}`))].join(
      "; ",
    ),
  ]));
}

function settingsHash(scene: Scene): string {
  const { pose, camera, light, localLights, size, target, display } = scene;
  const parts = planFrame(scene).runs.flatMap(({ parts }) => parts).map((index) => {
    const { material: { source: _text, slots, ...material }, ...part } = scene.parts[index];
    const bindings = Object.entries(slots).map((
      [slot, { texture: { view, axes }, ...binding }],
    ) => (
      { slot, view, axes, ...binding }
    ));
    return { ...part, ...material, bindings };
  });
  return hashOf([parts, pose, camera, light, localLights, size, target, display]);
}
