import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../package.json" with { type: "json" };

const ROOT = dirname(import.meta.dirname!);
const SOURCES = [
  ...manifest.files.filter((path) => path !== "dist/"),
  "lib",
  "packaging",
  "package.json",
  "README.md",
  "LICENSE",
];

/** Copies what the package is built from, so that npm's work stays out of the checkout. */
export function copySources(folder: string): void {
  for (const path of SOURCES) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
}
