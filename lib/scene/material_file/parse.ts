import * as jsonc from "jsonc-parser";
import { z } from "zod";
import { MATERIAL_FILE_SCHEMA, type ParsedFile } from "./schema.ts";

/** A material file's contents. It is JSON, and may have comments and trailing commas. */
export function parseMaterialFile(text: string): ParsedFile {
  const keys: Set<string>[] = [];
  const refuse = (problem: string, line: number, column: number): never => {
    throw new SyntaxError(`${problem} at line ${line + 1}, column ${column + 1}`);
  };
  jsonc.visit(text, {
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    // A parser keeps the last of two, and would lose the first without a word.
    onObjectProperty: (key, _offset, _length, line, column) => {
      if (keys.at(-1)!.has(key)) refuse(`a second ${JSON.stringify(key)}`, line, column);
      keys.at(-1)!.add(key);
    },
    onError: (code, _offset, _length, line, column) =>
      refuse(`it is not UTF-8 JSON (${jsonc.printParseErrorCode(code)})`, line, column),
  }, { allowTrailingComma: true });

  const result = MATERIAL_FILE_SCHEMA.safeParse(jsonc.parse(text));
  if (!result.success) throw new TypeError(`\n${z.prettifyError(result.error)}`);
  return result.data;
}
