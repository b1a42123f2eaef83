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
  const misfit = append(type, value, out);
  if (!misfit) return out;
  const given = Deno.inspect(misfit.value, { breakLength: Infinity, iterableLimit: 16 });
  throw new TypeError(
    `Cannot use ${given} as ${label}${misfit.path}: it must be ${wesl.typeToString(misfit.type)}.`,
  );
}

/** The first part of a value that does not fit its type. */
interface Misfit {
  readonly type: wesl.Type;
  readonly value: unknown;
  readonly path: string;
}

function append(type: wesl.Type, value: unknown, out: number[]): Misfit | undefined {
  if (type.kind === "scalar") {
    if (!isScalar(type, value)) return { type, value, path: "" };
    out.push(Number(value));
    return undefined;
  }
  if (typeof value !== "object" || value === null) return { type, value, path: "" };
  const items = value as Record<string | number, unknown>;
  if (type.kind === "struct") {
    for (const { name, type: member } of type.members) {
      const misfit = append(member, items[name], out);
      if (misfit) return { ...misfit, path: `.${name}${misfit.path}` };
    }
    return undefined;
  }
  const parts = type.kind === "matrix" ? scalarsOf(type) : childrenOf(type);
  if (items.length !== parts.length) return { type, value, path: "" };
  for (let i = 0; i < parts.length; i++) {
    const misfit = append(parts[i].type, items[i], out);
    if (misfit) return { ...misfit, path: parts[i].access + misfit.path };
  }
}

function isScalar({ scalar }: wesl.ScalarType, value: unknown): boolean {
  if (typeof value !== "number") return scalar === "bool" && typeof value === "boolean";
  return scalar === "i32"
    ? value === (value | 0)
    : scalar === "u32"
    ? value === value >>> 0
    : scalar !== "bool";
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
