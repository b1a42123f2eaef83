// Rewrites that keep WGSL's meaning where Deno's shader compiler or a driver loses it.

import * as wesl from "wesl/core";
import { MappedText, type Splice } from "./mapped_text.ts";
import { findAll, type Program, type Span } from "./program.ts";

/** A `var` with no initialiser is zeroed once for a call, and not for each turn of a loop. */
export function explicitZeroSplices(
  program: Program,
  fn: wesl.FnElem,
  renames: readonly Splice[],
): Splice[] {
  return findAll(fn, "var").flatMap(({ init, name: { typeRef } }) => {
    if (init || !typeRef) return [];
    return {
      start: typeRef.end,
      end: typeRef.end,
      text: MappedText.join([" = ", copyOf(program, fn, typeRef, renames), "()"]),
    };
  });
}

function copyOf(
  program: Program,
  fn: wesl.FnElem,
  span: Span,
  splices: readonly Splice[],
): MappedText {
  const inside = splices.filter(({ start, end }) => start >= span.start && end <= span.end);
  return program.sourceOf(fn.name.ident).slice(span.start, span.end, inside);
}

/**
 * Vulkan leaves `%` undefined for negative integers, and NVIDIA's driver gives −4 % 8 as 4. These
 * splices call helpers that divide instead, which are added to `helpers`.
 */
export function signedRemainderSplices(
  program: Program,
  fn: wesl.FnElem,
  renames: readonly Splice[],
  helpers: Set<string>,
): Splice[] {
  const splices: Splice[] = [];
  function route(
    typed: wesl.ExpressionElem,
    [start, end]: readonly number[],
    right: wesl.ExpressionElem,
    target?: MappedText,
  ): void {
    const type = wesl.concretize(wesl.typeOfExpr(typed, program));
    if (wesl.elemScalar(type)?.scalar !== "i32") return;
    const name = type.kind === "vector" ? `vec${type.size}i` : "i32";
    const [open, between] = [`remainder_${name}(${name}(`, `), ${name}(`];
    helpers.add(
      `fn remainder_${name}(a: ${name}, b: ${name}) -> ${name} { return select(a - a / b * b, ${name}(), b == ${name}()); }\n`,
    );
    if (!target) splices.push({ start: typed.start, end: typed.start, text: open });
    splices.push({
      start,
      end,
      text: target ? MappedText.join(["= ", open, target, between]) : between,
    });
    splices.push({ start: right.end, end: right.end, text: "))" });
  }

  const constants = [...findAll(fn, "const"), ...findAll(fn, "assert")];
  for (const operation of findAll(fn, "binary-expression")) {
    if (operation.operator.value !== "%" || wesl.evalConstExpr(operation, program)) continue;
    if (constants.some(({ start, end }) => start <= operation.start && operation.end <= end)) {
      continue;
    }
    route(operation, operation.operator.span, operation.right);
  }
  for (const { lhs, op, rhs } of findAll(fn, "assign")) {
    if (op.value !== "%=" || lhs.kind === "phony") continue;
    route(lhs, op.span, rhs, copyOf(program, fn, lhs, [...renames, ...splices]));
  }
  return splices;
}
