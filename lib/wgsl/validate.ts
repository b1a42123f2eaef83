import * as wesl from "wesl/core";
import { calleeIdent, findAll, nameOf, type Program } from "./program.ts";
import { scalarsOf, signatureOf, signatureText } from "./types.ts";

const NEIGHBOURS = "the surface's gradients, such as surface.uvDx and surface.uvDy";

/** What to use in place of each built-in that needs neighbouring fragments. */
const REPLACEMENTS: Readonly<Record<string, string>> = {
  textureSample: "textureSampleGrad or textureSampleLevel",
  textureSampleBias: "textureSampleGrad, with the gradients scaled by exp2(bias)",
  textureSampleCompare: "textureLoad and a comparison",
  ...Object.fromEntries(
    ["dpdx", "dpdy", "fwidth"].flatMap((name) =>
      ["", "Fine", "Coarse"].map((suffix) => [name + suffix, NEIGHBOURS])
    ),
  ),
};

/** Refuses implicit derivatives and `discard`, which a compute shader does not have. */
export function refuseFragmentOnly(program: Program): void {
  for (const owner of program.globals) {
    for (const statement of findAll(owner.declElem!, "discard")) {
      const problem = "Cannot use discard: shading runs in compute. Give opacity in fn coverage.";
      throw program.errorAt(owner, statement, problem);
    }
    for (const call of findAll(owner.declElem!, "call-expression")) {
      const name = calleeIdent(call).originalName;
      if (!Object.hasOwn(REPLACEMENTS, name) || program.calleeOf(call)) continue;
      const problem = `Cannot use ${name}: shading runs in compute. Use ${REPLACEMENTS[name]}.`;
      throw program.errorAt(owner, call, problem);
    }
  }
}

/** Refuses the innermost operation in `root` whose operands do not fit it. */
export function refuseUntyped(
  program: Program,
  owner: wesl.DeclIdent,
  root: wesl.AbstractElem,
): void {
  for (const child of wesl.childElems(root)) refuseUntyped(program, owner, child);
  const misfit = (what: string, operands: wesl.ExpressionElem[]): void => {
    const operation = root as wesl.ExpressionElem;
    if (wesl.typeOfExpr(operation, program).kind !== "unknown") return;
    const types = operands.map((operand) => wesl.typeToString(wesl.typeOfExpr(operand, program)));
    throw program.errorAt(
      owner,
      operation,
      `Cannot apply ${what} to ${types.join(", ") || "nothing"}.`,
    );
  };
  switch (root.kind) {
    case "binary-expression":
      return misfit(root.operator.value, [root.left, root.right]);
    case "call-expression":
      refuseWrongArguments(program, owner, root);
      return misfit(calleeIdent(root).originalName, root.arguments);
    case "component-member-expression":
      return misfit(`.${root.access.name}`, [root.base]);
    case "component-expression":
      return misfit("an index", [root.base]);
  }
}

function refuseWrongArguments(
  program: Program,
  owner: wesl.DeclIdent,
  call: wesl.FunctionCallExpression,
): void {
  const callee = program.calleeOf(call);
  if (!callee) return;
  const { parameters } = signatureOf(callee, program);
  const given = call.arguments.map((argument) => wesl.typeOfExpr(argument, program));
  const fits = (type: wesl.Type, i: number): boolean =>
    type.kind === "ptr" || wesl.convertible(given[i], type);
  if (given.length === parameters.length && parameters.every(fits)) return;
  const [takes, has] = [parameters, given].map((types) => types.map(wesl.typeToString).join(", "));
  throw program.errorAt(owner, call, `${nameOf(callee)} takes (${takes}), but is given (${has}).`);
}

/** Refuses a first entry that cannot be called with, and answer in, plain values. */
export function refuseOpaqueSignature(program: Program): void {
  const [fn] = program.entries;
  const { parameters, result } = signatureOf(fn, program);
  const opaque = [...parameters, result].find((type) => scalarsOf(type).length === 0);
  if (!opaque) return;
  const problem = `Cannot call ${nameOf(fn)} from TypeScript: ${
    wesl.typeToString(opaque)
  } is not plain data.`;
  throw program.errorAt(fn.name.ident, fn.name, problem);
}

export function refuseOtherSignature(program: Program, fn: wesl.FnElem, expected: string): void {
  if (signatureText(fn, program) === expected) return;
  throw program.errorAt(
    fn.name.ident,
    fn.name,
    `${nameOf(fn)} must have the signature ${expected}.`,
  );
}
