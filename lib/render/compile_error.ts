import type { MappedText } from "../wgsl/mapped_text.ts";
import { ShaderError } from "../wgsl/shader_error.ts";

/**
 * Restates the GPU compiler's report at the line that its author wrote. Only the report's text has
 * the true lines, as numbered excerpts.
 */
export function compileError(report: string, source: MappedText): ShaderError {
  const lines = report.split("\n").map((line) => line.trim());
  const unmangled = (text: string): string => text.replaceAll(/_g\d+\b/g, "");
  const headline = lines.find((line) => line.includes("error:"))?.split("error:")[1].trim() ??
    report;
  const notes = lines.filter((line) => line.startsWith("= ")).map((line) => line.slice(2));

  const starts = [0];
  for (const line of source.text.split("\n")) starts.push(starts.at(-1)! + line.length + 1);
  const quoted = [...report.matchAll(/^ *(\d+) │(.*)$/gm)].map(([, number, rest]) => ({
    location: source.locate(starts[Number(number) - 1], starts[Number(number)] - 1),
    // Some reports quote the whole function inside a bracket, and underline the culprit.
    isUnderlined: report.split(`${number} │${rest}\n`)[1]?.split("\n")[0].includes(" ^"),
  }));
  const culprit = quoted.find(({ location }) => location?.origin.isEdit) ??
    quoted.findLast(({ isUnderlined }) => isUnderlined) ?? quoted[0];
  return new ShaderError(
    unmangled([`The GPU cannot compile the shader: ${headline}`, ...notes].join("\n  ")),
    culprit?.location,
  );
}
