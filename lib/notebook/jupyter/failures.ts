// Errors as a cell shows them.

import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";

/** The content of Jupyter's `error` message. */
export type Failure = {
  readonly ename: string;
  readonly evalue: string;
  readonly traceback: readonly string[];
};

const LIBRARY = new URL("../../", import.meta.url).href;

const NOT_USERS = [LIBRARY, "ext:", "node:", "/node_modules/", "/npm/", "(<anonymous>)", "(index "];

export function failureOf(ename: string, evalue: string): Failure {
  return { ename, evalue, traceback: evalue.split("\n") };
}

/** Keeps the message and the user's own frames. Of the library's, only the one that threw stays. */
export function readable(failure: Failure): Failure {
  const isFrame = (line: string): boolean => /^ {4}at /.test(stripVTControlCharacters(line));
  const thrower = failure.traceback.findIndex(isFrame);
  const traceback = failure.traceback
    .filter((line, i) =>
      i === thrower || !isFrame(line) || !NOT_USERS.some((mark) => line.includes(mark))
    )
    .map((line) => line.replaceAll(LIBRARY, "twinshade/"));
  return traceback.some(Boolean)
    ? { ...failure, traceback }
    : failureOf(failure.ename, failure.evalue);
}

/** The kernel gives no reason for code that it cannot parse, so the formatter is asked for one. */
export async function syntaxFailure(code: string): Promise<Failure> {
  const formatter = new Deno.Command(Deno.execPath(), {
    args: ["fmt", "--no-config", "--ext", "ts", "-"],
    env: { NO_COLOR: "1", RUST_BACKTRACE: "0" },
    stdin: "piped",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  await new Response(code).body!.pipeTo(formatter.stdin);
  const [complaint] = await Promise.all([text(formatter.stderr), formatter.status]);
  return complaint
    ? failureOf(
      "SyntaxError",
      complaint.replace(/^error: /, "").replace(/file:\S*_stdin\.ts/, "cell").trim(),
    )
    : failureOf(
      "Error",
      "The cell waits for a promise that can never settle, or cannot be parsed.",
    );
}
