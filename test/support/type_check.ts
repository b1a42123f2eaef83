// Type-checks code that `deno check` does not read: notebooks' cells, and the manual's examples.

import { join } from "node:path";

/** A cell or an example. Its name is what an error cites. */
export interface Cell {
  name: string;
  code: string;
}

const CONFIG = join(import.meta.dirname!, "../../deno.json");
const IMPORT = /^import\s+(type\s+)?([\w\s$,*{}]+?)\s*from\s*("[^"]+"(?:\s*with\s*{[^}]*})?);?/gm;
const DIAGNOSTIC = /^TS\d+ \[ERROR\]: \S.*?\n +at \S+:\d+:\d+$/gms;

const UNUSED = /^TS(6133|6192|6196|6198) /;

/** One statement for each name that an import binds, so that two cells may import the same. */
function importsOf([, type = "", clause, from]: RegExpExecArray): string[] {
  const [plain, named = ""] = clause.split(/[{}]/);
  const names = (list: string) => list.split(",").map((name) => name.trim()).filter(Boolean);
  return [...names(plain), ...names(named).map((name) => `{ ${name} }`)]
    .map((binding) => `import ${type}${binding} from ${from};`);
}

/** Cells as one module. Each is a block inside the last, so that it may declare a name again. */
function moduleOf(cells: Cell[]): { text: string; origin: string }[] {
  const imports = new Map<string, string>();
  const lines = cells.flatMap(({ name, code }) => {
    for (const text of [...code.matchAll(IMPORT)].flatMap(importsOf)) {
      if (!imports.has(text)) imports.set(text, name);
    }
    const body = code.replace(IMPORT, (statement) => statement.replace(/.+/g, ""));
    return [
      { text: ";{", origin: name },
      ...body.split("\n").map((text, i) => ({ text, origin: `${name}, line ${i + 1}` })),
    ];
  });
  return [
    ...[...imports].map(([text, origin]) => ({ text, origin })),
    ...lines,
    { text: `${"}".repeat(cells.length)} export {};`, origin: cells.at(-1)!.name },
  ];
}

/** The type errors of some programs, each a list of cells that run in one scope. A name may go unused. */
export async function typeErrors(programs: Cell[][]): Promise<string[]> {
  const modules = new Map(programs.map((cells, i) => [`program_${i}.ts`, moduleOf(cells)]));
  const folder = await Deno.makeTempDir();
  try {
    for (const [file, lines] of modules) {
      await Deno.writeTextFile(join(folder, file), lines.map(({ text }) => text).join("\n"));
    }
    const { success, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["check", "--quiet", "--config", CONFIG, ...modules.keys()],
      cwd: folder,
      env: { NO_COLOR: "1" },
    }).output();
    const printed = new TextDecoder().decode(stderr);
    const cite = (text: string) =>
      text.replace(
        /file:\S*?(program_\d+\.ts):(\d+):\d+/g,
        (_, file, line) => modules.get(file)![line - 1].origin,
      );
    const found = [...printed.matchAll(DIAGNOSTIC)];
    if (!success && found.length === 0) return [cite(printed)];
    return found.map(([text]) => cite(text)).filter((error) => !UNUSED.test(error));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
