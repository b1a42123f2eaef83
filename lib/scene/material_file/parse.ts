import * as jsonc from "jsonc-parser";
import { z } from "zod";
import { MATERIAL_FILE_SCHEMA, type ParsedFile } from "./schema.ts";

/** Of a value that fits no alternative, Zod says only that it is invalid. */
function unionMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_union") return undefined;
  const types = issue.errors.flat().flatMap((one) => "expected" in one ? one.expected : []);
  return `Invalid input: expected ${[...new Set(types)].join(" or ")}, received ${
    JSON.stringify(issue.input)
  }`;
}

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
      refuse(`it is not JSON (${jsonc.printParseErrorCode(code)})`, line, column),
  }, { allowTrailingComma: true });

  const result = MATERIAL_FILE_SCHEMA.safeParse(jsonc.parse(text), { error: unionMessage });
  if (result.success) return result.data;
  // What else is wrong in a file of another version follows from that.
  const version = result.error.issues.find(({ path }) => path[0] === "version");
  throw new TypeError(version?.message ?? `\n${z.prettifyError(result.error)}`);
}
