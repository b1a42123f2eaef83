import { existsSync } from "node:fs";

/** From the root, from a drive, on a network share, or as a file's URL. */
const PATH =
  /(?<![\p{L}\p{N}_./\\~)\]])(?:(\/[^\s/"']+)\/(?!\s)|[A-Z]:[\\/](?!\s)|\\\\[\w.-]+\\|file:\/\/)[^\s"',]*/giu;

/** A set is published, and a path would tell of its author's machine and differ on any other. */
export function refuseAbsolutePaths(what: string, value: unknown): void {
  if (Array.isArray(value)) return value.forEach((one) => refuseAbsolutePaths(what, one));
  if (typeof value === "object" && value !== null) {
    return refuseAbsolutePaths(what, Object.entries(value));
  }
  if (typeof value !== "string" || !(value.includes("/") || value.includes("\\"))) return;
  // Arithmetic, such as `x /2.0/y`, starts with no folder of this machine's.
  const [path] = value.matchAll(PATH).find(([, top]) => !top || existsSync(top)) ?? [];
  if (path === undefined) return;
  throw new RangeError(
    `Cannot export ${what}: its text holds the absolute path ${path}. Give the file's name, or a relative path.`,
  );
}
