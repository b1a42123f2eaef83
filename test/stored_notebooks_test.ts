import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { typeErrors } from "./support/type_check.ts";

const ROOT = new URL("../", import.meta.url);
const STORED = readdirSync(new URL("notebooks", ROOT)).filter((name) => name.endsWith(".ipynb"))
  .map((name) => `notebooks/${name}`);
const STARTER = "lib/cli/starter.ipynb";
const LARGEST_BYTES = 2_000_000;

/** Cells are checked as without `noImplicitAny` and `strictNullChecks`, which the library needs. */
const UNANNOTATED = /^TS70\d\d /;
const MAYBE_NULL = /^TS(1804[789]|253[123]) |[Tt]ype '(null|undefined)' (is not assignable|cannot)/;

interface StoredCell {
  cell_type: string;
  source: string | string[];
  execution_count: number | null;
  outputs: { output_type: string }[];
}

function codeCellsOf(path: string): StoredCell[] {
  const { cells } = JSON.parse(Deno.readTextFileSync(new URL(path, ROOT)));
  return cells.filter(({ cell_type }: StoredCell) => cell_type === "code");
}

async function errorsIn(notebooks: Record<string, string[]>) {
  const errors = await typeErrors(
    Object.entries(notebooks).map(([path, cells]) =>
      cells.map((code, i) => ({ name: `${path}, code cell ${i + 1}`, code }))
    ),
  );
  return errors.filter((error) => !UNANNOTATED.test(error) && !MAYBE_NULL.test(error));
}

Deno.test("every notebook's cells type-check", async () => {
  const errors = await errorsIn(Object.fromEntries(
    [...STORED, STARTER].map((path) => [
      path,
      codeCellsOf(path).map(({ source }) => [source].flat().join("")),
    ]),
  ));
  assert(errors.length === 0, errors.join("\n\n"));
});

Deno.test("a cell may declare and import a name again, and its errors cite it", async () => {
  const errors = await errorsIn({
    "a.ipynb": [
      'import {\n  change,\n  type Table,\n} from "@twinshade/lab";\nconst x = 1;',
      'import { change } from "@twinshade/lab";\nconst x = "two";\nconst rows = (t: Table) => t.objects()[0].y',
      "[x.toUpperCase()];\nchange.size(x, 1);",
      "change.colour(later);",
      "const later = 3;",
    ],
  });
  assert.deepEqual(errors.map((error) => error.match(/^TS\d+|(?<= at )a\.ipynb.*/g)), [
    ["TS2345", "a.ipynb, code cell 3, line 2"],
    ["TS2339", "a.ipynb, code cell 4, line 1"],
    ["TS2304", "a.ipynb, code cell 4, line 1"],
  ]);
  const [syntax] = await errorsIn({ "b.ipynb": ["1;", "2;\nconst = 3;"] });
  assert.match(syntax, /b\.ipynb, code cell 2, line 2/);
});

Deno.test("every stored notebook carries the outputs of one run from the top, with no error", () => {
  for (const path of STORED) {
    const cells = codeCellsOf(path);
    assert.deepEqual(cells.map((cell) => cell.execution_count), cells.map((_, i) => i + 1), path);
    const types = cells.flatMap(({ outputs }) => outputs.map(({ output_type }) => output_type));
    assert(types.length > 0 && !types.includes("error"), path);
  }
});

Deno.test("every stored notebook is under 2 MB", () => {
  const sizes = STORED.map((path) => ({ path, bytes: Deno.statSync(new URL(path, ROOT)).size }));
  assert.deepEqual(sizes.filter(({ bytes }) => bytes >= LARGEST_BYTES), []);
});
