// Shader code as its author wrote it, for people to read.

import type * as wesl from "wesl/core";
import { spanWithComments } from "./clone.ts";
import type { Program, Span } from "./program.ts";

/** A stretch of a file, or of the text of a change. */
export interface Passage {
  readonly file: string;
  /** Of its start, counted from 1. */
  readonly line: number;
  readonly text: string;
}

/** What was written for a span of a function. Edits to other terms leave no trace in it. */
export function passageOf(program: Program, fn: wesl.FnElem, span: Span): Passage {
  const source = program.sourceOf(fn.name.ident);
  const { origin, start, end } = source.locate(span.start, span.end)!;
  const line = origin.text.slice(0, start).split("\n").length;
  return { file: origin.name, line, text: origin.text.slice(start, end) };
}

/** A function with the comments above it. */
export function functionPassage(program: Program, fn: wesl.FnElem): Passage {
  return passageOf(program, fn, spanWithComments(fn));
}
