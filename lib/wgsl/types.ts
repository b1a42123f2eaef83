import * as wesl from "wesl/core";
import { memoByIdentity } from "../support/memo.ts";

/** One level inside a composite type: a component, column, element or member. */
export interface Child {
  readonly type: wesl.Type;
  /** How WGSL selects it, such as `.x`, `[2]` or `.gate`. */
  readonly access: string;
}

/** A scalar or vector somewhere inside a value. */
export interface Leaf {
  readonly type: wesl.ScalarType | wesl.VectorType;
  readonly access: string;
}

/** The type that indexing gives, for a vector, matrix or array. */
export function elementType(type: wesl.Type): wesl.Type | undefined {
  if (type.kind === "matrix") return wesl.vecType(type.rows, type.elem);
  return type.kind === "vector" || type.kind === "array" ? type.elem : undefined;
}

/** The direct parts of a type. A scalar, a handle and a runtime-sized array have none. */
export const childrenOf: (type: wesl.Type) => readonly Child[] = memoByIdentity((type) => {
  switch (type.kind) {
    case "vector":
      return [..."xyzw".slice(0, type.size)].map((c) => ({ type: type.elem, access: `.${c}` }));
    case "struct":
      return type.members.map((member) => ({ type: member.type, access: `.${member.name}` }));
    case "matrix":
    case "array": {
      const element = elementType(type)!;
      const length = type.kind === "matrix" ? type.cols : type.count ?? 0;
      return Array.from({ length }, (_, i) => ({ type: element, access: `[${i}]` }));
    }
    default:
      return [];
  }
});

/** The scalars and vectors that make up a type, in order. */
export function leavesOf(type: wesl.Type): Leaf[] {
  if (type.kind === "scalar" || type.kind === "vector") return [{ type, access: "" }];
  return childrenOf(type).flatMap((child) =>
    leavesOf(child.type).map((leaf) => ({ ...leaf, access: child.access + leaf.access }))
  );
}

/** The scalars that make up a type, in order. */
export const scalarsOf: (type: wesl.Type) => readonly (Child & { type: wesl.ScalarType })[] =
  memoByIdentity((type) =>
    type.kind === "scalar"
      ? [{ type, access: "" }]
      : childrenOf(type).flatMap((child) =>
        scalarsOf(child.type).map((scalar) => ({ ...scalar, access: child.access + scalar.access }))
      )
  );

/** A type as WGSL that is valid in any module. */
export function typeText(type: wesl.Type): string {
  if (type.kind === "struct" && type.structElem) {
    return `${type.structElem.name.srcModule.modulePath}::${type.name}`;
  }
  if (type.kind === "array") return `array<${typeText(type.elem)}, ${type.count}>`;
  return wesl.typeToString(type);
}

/** A function's parameter types and its result type. */
export function signatureOf(
  fn: wesl.FnElem,
  context: wesl.TypeContext,
): { parameters: wesl.Type[]; result: wesl.Type } {
  return {
    parameters: fn.params.map(({ name }) => wesl.typeOfDecl(name.decl.ident, context)),
    result: fn.returnType ? wesl.resolveTypeRef(fn.returnType, context) : wesl.voidType,
  };
}

/** Such as `(f32, vec2<f32>) -> f32`. */
export function signatureText(fn: wesl.FnElem, context: wesl.TypeContext): string {
  const { parameters, result } = signatureOf(fn, context);
  return `(${parameters.map(wesl.typeToString).join(", ")}) -> ${wesl.typeToString(result)}`;
}
