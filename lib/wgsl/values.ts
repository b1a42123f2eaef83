import * as wesl from "wesl/core";
import { childrenOf, scalarsOf } from "./types.ts";

/** A WGSL value in JavaScript. Vectors and column-major matrices are flat lists of numbers. */
export type PlainValue =
  | number
  | boolean
  | ArrayLike<number>
  | readonly PlainValue[]
  | { readonly [member: string]: PlainValue };

/** Appends a value's scalars to `out`. `label` names the value if it does not fit the type. */
export function flatten(
  type: wesl.Type,
  value: unknown,
  label: string,
  out: number[] = [],
): number[] {
  const refuse = (): never => {
    const given = Deno.inspect(value, { breakLength: Infinity, iterableLimit: 16 });
    throw new TypeError(`Cannot use ${given} as ${label}: it must be ${wesl.typeToString(type)}.`);
  };
  if (type.kind === "scalar") {
    if (type.scalar === "bool" ? typeof value !== "boolean" : typeof value !== "number") refuse();
    if (type.scalar === "i32" && value !== (Number(value) | 0)) refuse();
    if (type.scalar === "u32" && value !== Number(value) >>> 0) refuse();
    out.push(Number(value));
  } else if (typeof value !== "object" || value === null) {
    refuse();
  } else if (type.kind === "struct") {
    for (const { name, type: member } of type.members) {
      flatten(member, (value as Record<string, unknown>)[name], `${label}.${name}`, out);
    }
  } else {
    const items = value as ArrayLike<unknown>;
    const parts = type.kind === "matrix" ? scalarsOf(type) : childrenOf(type);
    if (items.length !== parts.length) refuse();
    parts.forEach((part, i) => flatten(part.type, items[i], label + part.access, out));
  }
  return out;
}

/** Rebuilds a value from its scalars, which start at `start`. */
export function unflatten(type: wesl.Type, scalars: ArrayLike<number>, start = 0): PlainValue {
  if (type.kind === "scalar") return type.scalar === "bool" ? scalars[start] !== 0 : scalars[start];
  const parts = (type.kind === "matrix" ? scalarsOf(type) : childrenOf(type)).map((part) => {
    const value = unflatten(part.type, scalars, start);
    start += scalarsOf(part.type).length;
    return value;
  });
  if (type.kind !== "struct") return parts;
  return Object.fromEntries(type.members.map(({ name }, i) => [name, parts[i]]));
}

/** Appends the scalars of one call's arguments to `out`. */
export function flattenArguments(
  fn: wesl.FnElem,
  types: readonly wesl.Type[],
  args: readonly unknown[],
  out: number[] = [],
): number[] {
  const names = fn.params.map(({ name }) => name.decl.ident.originalName);
  if (args.length !== types.length) {
    const callee = `${fn.name.ident.originalName}(${names.join(", ")})`;
    throw new TypeError(`Cannot call ${callee} with ${args.length} arguments.`);
  }
  types.forEach((type, i) => flatten(type, args[i], names[i], out));
  return out;
}
