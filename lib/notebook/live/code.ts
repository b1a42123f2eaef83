// A live view's changes and points as TypeScript.

import type { Change } from "../../scene/change.ts";
import { describeEdit, type Edit } from "../../scene/edit.ts";
import type { Point } from "../../study/points.ts";

/** Declares `changes` and, if there are any, `points`. Every number keeps all its digits. */
export function codeOf(changes: readonly Change[], points: readonly Point[]): string {
  const list = (lines: readonly string[]): string =>
    lines.length === 0 ? "[]" : `[\n${lines.map((line) => `  ${line},\n`).join("")}]`;
  return [
    `const changes = ${list(changes.flatMap(({ edits }) => edits).map(callOf))};`,
    ...points.length > 0 ? [`const points = ${list(points.map(literal))} as const;`] : [],
  ].join("\n");
}

function callOf(edit: Edit): string {
  const given = argumentsOf(edit);
  // Pasted code must not run without it.
  if (!given) {
    return `undefined /* write here: ${literal(describeEdit(edit)).replaceAll("*/", "* /")} */`;
  }
  const options = {
    ...edit.kind === "term" && { parameters: edit.parameters },
    ..."parts" in edit && edit.parts !== undefined && { parts: edit.parts },
  };
  const all = Object.keys(options).length > 0 ? [...given, options] : given;
  return `change.${edit.kind}(${all.map(literal).join(", ")})`;
}

/** Undefined for an edit that holds more than can be written down. */
function argumentsOf(edit: Edit): readonly unknown[] | undefined {
  switch (edit.kind) {
    case "texture":
    case "palette":
      return undefined;
    case "material":
      return typeof edit.material === "string" ? [edit.material] : undefined;
    case "function":
      return [edit.text];
    case "size":
      return edit.size;
    case "term":
      return [edit.target, edit.expression];
    default: {
      // Each of the rest holds one value, after its target if it has one.
      const { kind: _, parts: _parts, isFitted: _isFitted, target, ...value } = edit as Record<
        string,
        unknown
      >;
      return [...target === undefined ? [] : [target], ...Object.values(value)];
    }
  }
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value)
    .map(([key, entry]) =>
      `${/^[a-z]\w*$/i.test(key) ? key : JSON.stringify(key)}: ${literal(entry)}`
    );
  return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
}
