import { z } from "zod";
import { suggestion } from "./names.ts";

/** Validates what a user passed, and names the action and each wrong field if it fails. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, action: string): T {
  const result = schema.safeParse(value, { error: hintFor });
  if (!result.success) throw new TypeError(`Cannot ${action}:\n${z.prettifyError(result.error)}`);
  return result.data;
}

/** The mend for the two commonest slips in a cell. Other issues keep zod's own words. */
function hintFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input instanceof Promise) return "This is a promise. Is an await missing?";
  if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
  const known = Object.keys(issue.inst.shape);
  return issue.keys.map((key) => `Unrecognized key: "${key}". ${suggestion(key, known)}`).join(" ");
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
