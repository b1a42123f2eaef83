import { readdirSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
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

/** The library's shaders as they are on disk now. */
export function readShaderLibrary(): ShaderFiles {
  const paths = readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(EXTENSION) && !basename(path).startsWith("."));
  return frozen(Object.fromEntries(
    paths.map((path) => [path.replaceAll(sep, "/"), Deno.readTextFileSync(join(FOLDER, path))]),
  ));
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
