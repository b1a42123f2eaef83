// Makes `dist/` from `lib/`, since Deno runs no TypeScript under node_modules. npm runs this as
// `prepare`, in a copy of the sources that has its dependencies installed.
//
// The two folders are at one depth, so every path that is relative to a module stays true.

import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "./run.ts";

const ROOT = dirname(import.meta.dirname!);
const [LIB, DIST] = [join(ROOT, "lib"), join(ROOT, "dist")];
const QUOTED_MODULE = /(?<=")(\.\.?\/[^"\n]+)\.ts(?=")/g;

rmSync(DIST, { recursive: true, force: true });
await run(ROOT, "node", "node_modules/typescript/bin/tsc", "-p", "packaging/tsconfig.build.json");

// The compiler renames modules in imports, but not in declarations, nor in the `new URL(…)` that
// starts a worker or a process.
for (const file of readdirSync(DIST, { recursive: true, encoding: "utf8" })) {
  if (!/\.[jt]s$/.test(file)) continue;
  const path = join(DIST, file);
  const text = Deno.readTextFileSync(path).replace(
    QUOTED_MODULE,
    (quoted, stem) => existsSync(join(dirname(path), `${stem}.js`)) ? `${stem}.js` : quoted,
  );
  Deno.writeTextFileSync(path, text);
}

cpSync(LIB, DIST, { recursive: true, filter: (path) => !path.endsWith(".ts") });
