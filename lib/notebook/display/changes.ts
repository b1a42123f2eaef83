import { structuredPatch } from "diff";
import { html } from "../../figures/markup.ts";
import { editedShader } from "../../scene/apply_material.ts";
import type { Change } from "../../scene/change.ts";
import { describeEdit, type Edit } from "../../scene/edit.ts";
import { FAMILIES } from "../../scene/families/mod.ts";
import { type ShaderDifference, shaderDifferences } from "../../scene/shader_differences.ts";
import { readShaderLibrary } from "../../wgsl/modules.ts";
import { ShaderError } from "../../wgsl/shader_error.ts";
import type { Difference } from "../difference.ts";
import { type Block, type Blocks, heading, paragraph } from "./blocks.ts";
import { facts, grid } from "./table.ts";
import { counted } from "./values.ts";

const CONTEXT_LINES = 2;
const PARTS_NAMED = 4;
const MOST_LINES = 200;
/** Translucent, so that they suit a light page and a dark one. */
const TINTS: Readonly<Record<string, string>> = { "-": "#d55e0038", "+": "#0072b238" };

/** Each edit. One to a term or a function is shown against the library's families. */
export function changeBlocks({ name, edits }: Change): Blocks {
  const isGroup = edits.length !== 1 || name !== describeEdit(edits[0]);
  return [
    isGroup && heading(name, `: a change of ${counted(edits.length, "edit")}`),
    ...edits.flatMap(editBlocks),
  ];
}

export function differenceBlocks({ shaders, table }: Difference): Blocks {
  if (shaders.length + table.numRows() === 0) return [paragraph("Nothing differs.")];
  return [
    ...shaders.flatMap((one) => diffBlocks(one, onParts(one.parts))),
    table.numRows() > 0 && grid(table),
  ];
}

/** Lines of WGSL. One that starts with `-` or `+` is tinted. */
export function listing(lines: readonly string[]): Block {
  const shown = lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `… ${counted(lines.length - MOST_LINES, "more line")}`]
    : lines;
  const spans = shown.map((line) =>
    Object.hasOwn(TINTS, line[0])
      ? html("span", { style: `display:block;background-color:${TINTS[line[0]]}` }, `${line}\n`)
      : `${line}\n`
  );
  const style = "margin:.3em 0 .8em;white-space:pre-wrap;word-break:normal";
  return { element: html("pre", { style }, ...spans), text: shown.join("\n") };
}

function onParts(names: readonly string[]): string {
  if (names.length === 0) return "";
  const more = names.length - PARTS_NAMED;
  return ` on ${
    more > 1 ? `${names.slice(0, PARTS_NAMED).join(", ")} and ${more} more parts` : names.join(", ")
  }`;
}

function editBlocks(edit: Edit): Blocks {
  const where = onParts("parts" in edit ? [edit.parts ?? []].flat() : []);
  if (edit.kind !== "term" && edit.kind !== "function") {
    if (edit.kind === "parameter" && !edit.isFitted) {
      return [heading("parameter", where), facts({ [edit.target]: edit.value })];
    }
    const fields = "fields" in edit && typeof edit.fields === "object" && edit.fields;
    const title = `${edit.kind}${"target" in edit ? ` ${edit.target}` : ""}`;
    return fields ? [heading(title, where), facts(fields)] : [paragraph(describeEdit(edit))];
  }
  const found = inFamilies(edit);
  const values = edit.kind === "term" && Object.keys(edit.parameters).length > 0 &&
    facts(edit.parameters);
  if (found.length > 0) {
    return [
      ...found.flatMap(([one, families]) =>
        diffBlocks(one, `${where}, in the library's ${families.join(", ")}`)
      ),
      values,
    ];
  }
  const text = edit.kind === "term" ? edit.expression : edit.text;
  return [
    heading(`${edit.kind} ${edit.target}`, where),
    listing(text.trim().split(/\r?\n/).map((line) => `+ ${line}`)),
    values,
    paragraph(
      "It fits no family of the library. frame.diff(change) shows it in a scene, or says why not.",
    ),
  ];
}

/** What an edit does to the library's WGSL, and the families in which it does so. */
function inFamilies(edit: Edit & { kind: "term" | "function" }): [ShaderDifference, string[]][] {
  const shaders = readShaderLibrary();
  const found = Object.entries(FAMILIES).flatMap(([family, material]) => {
    try {
      const edited = editedShader(shaders, material, edit) ?? material;
      return shaderDifferences({ shaders, material }, { shaders, material: edited })
        .map((one) => ({ one, family }));
    } catch (error) {
      // An edit need not suit a family that it was not written for.
      if (error instanceof ShaderError || error instanceof RangeError) return [];
      throw error;
    }
  });
  return [...Map.groupBy(found, ({ one }) => one.file + one.after).values()].map((group) => {
    const { one } = group[0];
    const subject = group.length > 1 ? `${edit.kind} ${edit.target}` : one.subject;
    return [{ ...one, subject }, group.map(({ family }) => family)];
  });
}

/** A unified diff. The lines of `before` have their numbers in its file. */
function diffBlocks(
  { subject, file, line, before, after }: ShaderDifference,
  where: string,
): Blocks {
  const [old, now] = [before, after].map((text) =>
    text.replaceAll("\r\n", "\n").replace(/(?<=[^\n])$/, "\n")
  );
  const { hunks } = structuredPatch(file, file, old, now, "", "", { context: CONTEXT_LINES });
  if (hunks.length === 0) return [heading(subject, `${where}: the lines of ${file} read the same`)];
  const lines = hunks.flatMap(({ oldStart, lines }, i) => {
    let number = line + oldStart - 1;
    const numbered = lines.map((text) =>
      `${text[0]}${String(text[0] === "+" ? "" : number++).padStart(4)}  ${text.slice(1)}`
    );
    return i === 0 ? numbered : ["    ⋮", ...numbered];
  });
  const first = line + hunks[0].oldStart - 1 + hunks[0].lines.findIndex((text) => text[0] !== " ");
  return [heading(subject, `${where}, at ${file}:${first}`), listing(lines)];
}
