import type { Location } from "./mapped_text.ts";

/** A fault in shader text, reported with the line that its author wrote. */
export class ShaderError extends Error {
  /** What a traceback calls it. */
  override name = "ShaderError";

  constructor(problem: string, location?: Location) {
    super(location ? `${problem}\n${excerpt(location)}` : problem);
  }
}

function excerpt({ origin, start, end }: Location): string {
  const before = origin.text.slice(0, start).split("\n");
  const column = before.at(-1)!.length;
  const line = origin.text.split("\n")[before.length - 1].trimEnd();
  const marker = " ".repeat(column) +
    "^".repeat(Math.max(1, Math.min(end - start, line.length - column)));
  return `  at ${origin.name}:${before.length}:${column + 1}\n    ${line}\n    ${marker}`;
}
