import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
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
    .filter((path) => path.endsWith(EXTENSION));
  return frozen(Object.fromEntries(
    paths.map((path) => [path.replaceAll(sep, "/"), Deno.readTextFileSync(join(FOLDER, path))]),
  ));
}

/** The modules that a set of files defines. */
export const modulesOf: (files: ShaderFiles) => Modules = memoByIdentity((files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      `package::${name.slice(0, -EXTENSION.length).replaceAll("/", "::")}`,
      MappedText.of({ name, text }),
    ]),
  )
);

/** A module that the library writes itself. */
export function generatedModule(...lines: string[]): MappedText {
  return MappedText.of({ name: "generated code", text: lines.join("\n") });
}
