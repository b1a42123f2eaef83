import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { FAMILIES } from "@twinshade/lab";
import { inTempFolder } from "./support/lab.ts";
import { typeErrors } from "./support/type_check.ts";

const ROOT = new URL("../", import.meta.url);
const PAGES = [
  "README.md",
  ...[...Deno.readDirSync(new URL("docs", ROOT))].map(({ name }) => `docs/${name}`),
];
const EXAMPLE = /```ts\n(.*?)```/gs;

Deno.test("every example in the manual type-checks", async () => {
  const examples = PAGES.flatMap((page) =>
    [...Deno.readTextFileSync(new URL(page, ROOT)).matchAll(EXAMPLE)]
      .map(([, code], i) => [{ name: `${page}, example ${i + 1}`, code }])
  );
  const errors = await typeErrors(examples);
  assert(errors.length === 0, errors.join("\n\n"));
});

Deno.test("every example in the manual runs, and every link leads somewhere", () =>
  inTempFolder(async (folder) => {
    Deno.env.set("TWINSHADE_FIGURES", folder);
    let examples = 0;
    const start = Deno.cwd();
    Deno.chdir(folder);
    try {
      for (const page of PAGES) {
        const url = new URL(page, ROOT);
        const text = await Deno.readTextFile(url);
        for (const [, link] of text.matchAll(/\]\(([^)#]+)/g)) {
          assert(existsSync(new URL(link, url)), `${page}: ${link}`);
        }
        for (const [, code] of text.matchAll(EXAMPLE)) {
          await import(
            `data:text/typescript,${
              encodeURIComponent(code.replaceAll('"./data/', `"${ROOT}data/`))
            }`
          );
          examples++;
        }
      }
    } finally {
      Deno.chdir(start);
      Deno.env.delete("TWINSHADE_FIGURES");
    }
    assert(examples >= 4 && existsSync(`${folder}/n1/detail.png`));
  }));

Deno.test("each family's page has its provenance, and names its every slot and parameter", () => {
  const read = (page: string) => Deno.readTextFileSync(new URL(`docs/${page}`, ROOT));
  const index = read("material-files.md").split("## Families")[1];
  for (const [name, { slots, parameters }] of Object.entries(FAMILIES)) {
    const text = read(index.match(new RegExp(`\`${name}\`.*\\]\\(([^)#]+)`))![1]);
    const names = [name, ...Object.keys(slots), ...Object.keys(parameters)];
    assert.deepEqual(names.filter((one) => !text.includes(`\`${one}\``)), [], name);
    assert.match(text, /Provenance/, name);
  }
});
