// A user's WGSL file, with the files beside it that it imports.

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as wesl from "wesl/core";
import { messageOf } from "../support/checked.ts";
import { frozen } from "../support/hash.ts";
import { MappedText } from "../wgsl/mapped_text.ts";
import { readShaderLibrary } from "../wgsl/modules.ts";
import { findAll, parseModule } from "../wgsl/program.ts";
import { ShaderError } from "../wgsl/shader_error.ts";
import type { ShaderSource } from "./material.ts";
import { OWN_MODULE } from "./own_module.ts";

/** The files of the modules that are written for each material. */
const GENERATED = ["inputs.wgsl", "material.wgsl", "own_material.wgsl"];

/** Kept beside the sources, so that no path enters a hash or a manifest. */
const places = new WeakMap<ShaderSource, { path: string; admit: (path: string) => string }>();

/** Reads a file and its imports. `admit` gives the path to open for each, or refuses it. */
export function readSource(given: string, admit = (path: string): string => path): ShaderSource {
  const path = resolve(given);
  const [name, text] = [basename(path), readText(admit(path), given)];
  const library = readShaderLibrary();
  const imports: Record<string, string> = {};
  const follow = (importer: string, importerText: string, from: string[]): void => {
    for (const file of filesNamedIn(importer, importerText, from)) {
      const beside = join(dirname(path), file);
      if (file in imports || !existsSync(beside)) continue;
      const found = readText(admit(beside), file);
      if (found === library[file]) continue;
      if (file in library || GENERATED.includes(file)) {
        throw new ShaderError(
          `Cannot tell which ${file} ${importer} imports: yours, or the library's. Rename yours.`,
        );
      }
      follow(file, imports[file] = found, file.split("/").slice(0, -1));
    }
  };
  follow(name, text, []);
  const source = frozen({ name, text, ...Object.keys(imports).length > 0 && { imports } });
  places.set(source, { path, admit });
  return source;
}

/** A source as its files are now: itself if it was typed in a cell, and undefined if its file is gone. */
export function rereadSource(source: ShaderSource): ShaderSource | undefined {
  const place = places.get(source);
  if (!place) return source;
  return existsSync(place.path) ? readSource(place.path, place.admit) : undefined;
}

/** The texts of a source and its imports, by their names. */
export function filesOf({ name, text, imports }: ShaderSource): Record<string, string> {
  return { ...imports, [name]: text };
}

function readText(path: string, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Deno.readFileSync(path));
  } catch (cause) {
    throw new Error(`Cannot read ${name} as WGSL in UTF-8: ${messageOf(cause)}`, { cause });
  }
}

/** The files that a text's imports and qualified names could mean. It lies in the folder `from`. */
function filesNamedIn(name: string, text: string, from: readonly string[]): string[] {
  const { moduleElem } = parseModule(OWN_MODULE, MappedText.of({ name, text }));
  const imported = wesl.declsOfKind(moduleElem, "import").flatMap(({ imports }) =>
    pathsIn(imports)
  );
  const qualified = [
    ...findAll(moduleElem, "ref").map(({ ident }) => ident),
    ...findAll(moduleElem, "type").map(({ name }) => name),
  ].map(({ originalName }) => originalName.split("::"));
  return [...imported, ...qualified].flatMap((path) => {
    const ups = path.lastIndexOf("super") + 1;
    if (path[0] !== "package" && (ups === 0 || ups > from.length + 1)) return [];
    const steps = ups
      ? [...from.slice(0, from.length + 1 - ups), ...path.slice(ups)]
      : path.slice(1);
    // The last step is a declaration, or else a whole module.
    return [steps.slice(0, -1), steps].filter(({ length }) => length > 0)
      .map((module) => `${module.join("/")}.wgsl`);
  });
}

function pathsIn({ segments, finalSegment: last }: wesl.ImportStatement): string[][] {
  const start = segments.map(({ name }) => name);
  const ends = last.kind === "import-item" ? [[last.name]] : last.subtrees.flatMap(pathsIn);
  return ends.map((end) => [...start, ...end]);
}
