import { readdirSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { WeslStream } from "wesl/core";
import { frozen } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { MappedText } from "./mapped_text.ts";

/** WGSL files by their path, such as `cloth/endpoints.wgsl`. */
export type ShaderFiles = Readonly<Record<string, string>>;

/** Module texts by their import path, such as `package::cloth::endpoints`. */
export type Modules = Readonly<Record<string, MappedText>>;

const FOLDER = fileURLToPath(new URL("../shaders", import.meta.url));
const EXTENSION = ".wgsl";

let lastRead: ShaderFiles | undefined;
let nextRead: Promise<ShaderFiles> | undefined;

/** What each set of files was made from: a reading of the library, and the texts laid over it. */
const layers = new WeakMap<ShaderFiles, { library: ShaderFiles; given: ShaderFiles }>();

/** The library's shaders as they are on disk now. It is the same object until one is edited. */
export function readShaderLibrary(): ShaderFiles {
  const paths = readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(EXTENSION) && !basename(path).startsWith("."));
  const files = Object.fromEntries(
    paths.map((path) => [path.replaceAll(sep, "/"), Deno.readTextFileSync(join(FOLDER, path))]),
  );
  return lastRead = isDeepStrictEqual(files, lastRead) ? lastRead! : frozen(files);
}

/** The same, in one reading for all who ask together. */
export function shaderLibrarySoon(): Promise<ShaderFiles> {
  return nextRead ??= Promise.resolve().then(() => {
    nextRead = undefined;
    return readShaderLibrary();
  });
}

/** The library as it was last read, for work that is repeated too often to read it each time. */
export function lastShaderLibrary(): ShaderFiles {
  return lastRead ?? readShaderLibrary();
}

/** The library with some texts added to it, or in place of its own. */
export function libraryWith(given: ShaderFiles = {}, library = readShaderLibrary()): ShaderFiles {
  const files = frozen({ ...library, ...given });
  layers.set(files, { library, given: { ...given } });
  return files;
}

/** Files from `libraryWith`, over a later reading of the library. Any others are their maker's, and stay. */
export function rereadFiles(files: ShaderFiles, library: ShaderFiles): ShaderFiles {
  const made = layers.get(files);
  return !made || made.library === library ? files : libraryWith(made.given, library);
}

/** Whether WGSL allows a name. It reserves many ordinary words, such as `target` and `filter`. */
export function isIdentifier(name: string): boolean {
  return /^\p{XID_Start}\p{XID_Continue}*$/u.test(name) &&
    new WeslStream(name).nextToken()?.kind === "word";
}

function modulePathOf(file: string): string {
  const steps = file.slice(0, -EXTENSION.length).split("/");
  if (file.endsWith(EXTENSION) && steps.every(isIdentifier)) {
    return ["package", ...steps].join("::");
  }
  throw new RangeError(
    `Cannot import ${file}: name it and its folders as WGSL names, such as my_toon.wgsl.`,
  );
}

/** The modules that a set of files defines. */
export const modulesOf: (files: ShaderFiles) => Modules = memoByIdentity((files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      modulePathOf(name),
      MappedText.of({ name, text }),
    ]),
  )
);

/** A module that the library writes itself. */
export function generatedModule(...lines: string[]): MappedText {
  return MappedText.of({ name: "generated code", text: lines.join("\n") });
}
