import * as wesl from "wesl/core";
import { memoByIdentity } from "../support/memo.ts";
import { childrenOf, elementType, scalarsOf } from "./types.ts";
import { flatten } from "./values.ts";

/** How a type lies in a buffer. All figures count 32-bit words. */
export interface Layout {
  readonly size: number;
  readonly alignment: number;
  /** Where each of `childrenOf(type)` starts. */
  readonly offsets: readonly number[];
}

/** The same memory as each 32-bit scalar type. */
export interface WordViews {
  readonly f32: Float32Array;
  readonly i32: Int32Array;
  readonly u32: Uint32Array;
}

export function wordViews({ buffer, byteOffset, byteLength }: ArrayBufferView): WordViews {
  return {
    f32: new Float32Array(buffer, byteOffset, byteLength / 4),
    i32: new Int32Array(buffer, byteOffset, byteLength / 4),
    u32: new Uint32Array(buffer, byteOffset, byteLength / 4),
  };
}

/** Which of the word views holds a scalar type. Booleans travel as `u32`. */
export function viewName({ scalar }: wesl.ScalarType): keyof WordViews {
  return scalar === "f32" || scalar === "i32" ? scalar : "u32";
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** The memory layout that the WGSL specification gives a type. */
export const layoutOf: (type: wesl.Type) => Layout = memoByIdentity((type) => {
  if (type.kind === "scalar" || type.kind === "atomic") {
    return { size: 1, alignment: 1, offsets: [] };
  }
  if (type.kind === "struct" && type.structElem?.members.some((m) => m.attributes?.length)) {
    throw new TypeError(`Cannot lay out ${type.name}: @size and @align are not supported.`);
  }
  let size = 0;
  let alignment = type.kind === "array" ? layoutOf(type.elem).alignment : 1;
  const offsets = childrenOf(type).map((child) => {
    const inner = layoutOf(child.type);
    const offset = roundUp(size, inner.alignment);
    size = offset + inner.size;
    alignment = Math.max(alignment, inner.alignment);
    return offset;
  });
  if (type.kind === "vector") return { size, alignment: size === 2 ? 2 : 4, offsets };
  return { size: roundUp(size, alignment), alignment, offsets };
});

/** The words from one element of an array, matrix or vector to the next. */
export function strideOf(type: wesl.Type): number {
  const { size, alignment } = layoutOf(elementType(type)!);
  return roundUp(size, alignment);
}

/** The word at which each of `scalarsOf(type)` lies. */
export const scalarOffsets: (type: wesl.Type) => readonly number[] = memoByIdentity((type) =>
  type.kind === "scalar"
    ? [0]
    : childrenOf(type).flatMap((child, i) =>
      scalarOffsets(child.type).map((offset) => offset + layoutOf(type).offsets[i])
    )
);

function spread(
  source: ArrayLike<number>,
  width: number,
  target: WordViews[keyof WordViews],
  stride: number,
  count: number,
): void {
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < width; k++) target[i * stride + k] = source[i * width + k];
  }
}

/** An array of structs of scalars and vectors, given as one flat list of numbers for each member. */
export class Columns {
  #packed?: Uint32Array;

  constructor(readonly count: number, readonly members: Record<string, ArrayLike<number>>) {}

  /** The columns interleaved. A buffer cannot be empty, so there is always one element. */
  pack(type: wesl.Type): Uint32Array {
    if (this.#packed) return this.#packed;
    const struct = elementType(type) as wesl.StructType;
    const stride = strideOf(type);
    const views = wordViews(new Uint32Array(Math.max(this.count, 1) * stride));
    struct.members.forEach((member, m) => {
      const source = this.members[member.name];
      const scalars = scalarsOf(member.type);
      const target = views[viewName(scalars[0].type)].subarray(layoutOf(struct).offsets[m]);
      spread(source, scalars.length, target, stride, this.count);
    });
    return this.#packed = views.u32;
  }
}

/** Views of a small array's own buffer would cost more than filling it. */
const ONE_WORD = wordViews(new Uint32Array(1));

/** A buffer's bytes. A typed array given for a runtime-sized array is taken as it is. */
export function pack(type: wesl.Type, value: unknown, label: string): ArrayBufferView {
  if (value instanceof Columns) return value.pack(type);
  if (type.kind === "array" && type.count === undefined) {
    if (ArrayBuffer.isView(value)) return value;
    type = wesl.arrayType(type.elem, Array.isArray(value) ? value.length : 1);
  }
  const words = new Uint32Array(layoutOf(type).size);
  const [scalars, offsets, values] = [
    scalarsOf(type),
    scalarOffsets(type),
    flatten(type, value, label),
  ];
  for (let i = 0; i < values.length; i++) {
    ONE_WORD.f32[0] = values[i];
    words[offsets[i]] = scalars[i].type.scalar === "f32" ? ONE_WORD.u32[0] : values[i];
  }
  return words;
}
