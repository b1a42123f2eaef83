import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import config from "../deno.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };
import type { Dynamic } from "../lib/support/types.ts";
import { run } from "../packaging/run.ts";

const ROOT = join(import.meta.dirname!, "..");
const LIB = join(ROOT, "lib");

Deno.test("package.json pins the packages that the library uses, and deno.json only the others", () => {
  const code = readdirSync(LIB, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => Deno.readTextFileSync(join(LIB, file))).join("\n");
  const isUsed = (name: string) => new RegExp(`(from |import |\\(\\s*)["\`]${name}["/]`).test(code);
  assert.deepEqual(Object.keys(config.imports).filter(isUsed), [], "move these to package.json");
  for (const [name, version] of Object.entries(manifest.dependencies)) {
    assert(isUsed(name), `lib/ does not use ${name}`);
    assert.match(version, /^\d+\.\d+\.\d+$/, name);
  }
});

interface Declared {
  name: string;
  accessibility?: string;
  jsDoc?: { doc?: string };
  location: { filename: string };
}

/** The fields that a constructor declares. `deno doc` drops their comments, so read the source. */
function fieldsOf({ params, location }: Dynamic): Declared[] {
  const source = Deno.readTextFileSync(new URL(location.filename));
  return params.filter(({ readonly }: Dynamic) => readonly).map((field: Dynamic) => {
    const { name } = field.left ?? field;
    const [, doc] = source.match(new RegExp(`(\\*/)\\s+readonly ${name}\\b`)) ?? [];
    return { ...field, name, location, jsDoc: { doc } };
  });
}

/** An export, and the members that users reach on it: a class's, or an object's such as `change`. */
function withMembers(name: string, { kind, def, ...declaration }: Dynamic): Declared[] {
  const members: Declared[] = kind === "class"
    ? [def.methods, def.properties, def.constructors?.flatMap(fieldsOf)].flatMap((all) => all ?? [])
    : kind === "variable"
    ? def.tsType?.value?.methods ?? []
    : [];
  return [
    { ...declaration, name },
    // Symbols, such as that by which a value shows itself, are not called by users.
    ...members.filter(({ name, accessibility = "public" }) =>
      accessibility === "public" && /^\w/.test(name)
    ).map((member) => ({ ...member, name: `${name}.${member.name}` })),
  ];
}

Deno.test("every public export, method and property has a doc comment", async () => {
  const { nodes } = JSON.parse(await run(ROOT, Deno.execPath(), "doc", "--json", "lib/mod.ts"));
  const [{ symbols }] = Object.values<{ symbols: { name: string; declarations: object[] }[] }>(
    nodes,
  );
  const declared = symbols.flatMap(({ name, declarations }) =>
    declarations.flatMap((declaration) => withMembers(name, declaration))
  );
  assert(["Frame.with", "change.term"].every((name) => declared.some((one) => one.name === name)));
  // Overloads share one comment.
  const bare = [...Map.groupBy(declared, ({ name }) => name).values()]
    .filter((overloads) => !overloads.some(({ jsDoc }) => jsDoc?.doc))
    .map(([{ name, location }]) => `${relative(ROOT, fileURLToPath(location.filename))}: ${name}`);
  assert(bare.length === 0, `These have none:\n${bare.join("\n")}`);
});
