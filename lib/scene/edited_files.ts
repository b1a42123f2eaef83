// Scenes hold their shader text. This sets it against the files that it was read from.

import { frozen, hashOf } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { readShaderLibrary, rereadFiles, type ShaderFiles } from "../wgsl/modules.ts";
import type { Change } from "./change.ts";
import type { Material, ShaderSource } from "./material.ts";
import { withCurrentSource } from "./own_material.ts";
import type { Scene } from "./scene.ts";
import { filesOf, rereadSource } from "./shader_source.ts";

/** A scene with its WGSL files as they are now. It is the same object if none was edited. */
export function withCurrentFiles(scene: Scene, library: ShaderFiles): Scene {
  const shaders = rereadFiles(scene.shaders, library);
  const reread = memoByIdentity(rereadSource);
  const current = memoByIdentity((material: Material) => withCurrentSource(material, reread));
  const { parts, presets } = scene;
  if (shaders === scene.shaders && materialsOf(scene).every((one) => current(one) === one)) {
    return scene;
  }
  const named = Object.entries(presets.materials).map(([name, one]) => [name, current(one)]);
  return frozen({
    ...scene,
    shaders,
    parts: parts.map((part) => ({ ...part, material: current(part.material) })),
    presets: { ...presets, materials: Object.fromEntries(named) },
  });
}

/** A change whose materials have their files as they are now. */
export function withCurrentMaterials(change: Change): Change {
  // What is no change is refused where it is applied.
  if (!Array.isArray(change?.edits)) return change;
  const edits = change.edits.map((edit) =>
    edit.kind === "material" && typeof edit.material !== "string"
      ? { ...edit, material: withCurrentSource(edit.material) }
      : edit
  );
  return { ...change, edits };
}

/** A sentence on the WGSL files that are no longer as some scenes hold them, if there are any. */
export function editedFilesNote(scenes: readonly Scene[]): string[] {
  if (scenes.length === 0) return [];
  const library = readShaderLibrary();
  const sources = scenes.flatMap(({ parts }) => parts.flatMap((one) => one.material.source ?? []));
  const files = new Set([
    ...scenes.flatMap(({ shaders }) => differingFiles(shaders, rereadFiles(shaders, library))),
    ...[...new Set(sources)].flatMap(editedFilesOf),
  ]);
  if (files.size === 0) return [];
  return [
    `Made with an earlier version of ${[...files].join(", ")}. lab.render reads files again.`,
  ];
}

/** The names under which two sets of files hold other texts. */
export function differingFiles(a: ShaderFiles, b: ShaderFiles): string[] {
  return hashOf(a) === hashOf(b) ? [] : Object.keys({ ...a, ...b }).filter((n) => a[n] !== b[n]);
}

function editedFilesOf(source: ShaderSource): string[] {
  try {
    const now = rereadSource(source);
    return now ? differingFiles(filesOf(source), filesOf(now)) : [`${source.name} (now missing)`];
  } catch {
    // A file in the middle of an edit must not keep an earlier frame from being shown.
    return [`${source.name} (now faulty)`];
  }
}

function materialsOf({ parts, presets }: Scene): Material[] {
  return [...parts.map(({ material }) => material), ...Object.values(presets.materials)];
}
