import { z } from "zod";

/** Validates what a user passed, and names the action and each wrong field if it fails. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, action: string): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new TypeError(`Cannot ${action}:\n${z.prettifyError(result.error)}`);
  return result.data;
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
