import type * as wesl from "wesl/core";
import type { Sampler } from "../assets/sampler.ts";
import type { Texture } from "../assets/texture.ts";
import { memoByIdentity } from "../support/memo.ts";
import { unknownName } from "../support/names.ts";
import { pack, wordViews } from "../wgsl/layout.ts";
import type { Bindings, Resource } from "../wgsl/link.ts";
import type { Program } from "../wgsl/program.ts";
import type { Term } from "../wgsl/terms.ts";
import type { Dynamic } from "../support/types.ts";
import { scalarsOf, signatureOf } from "../wgsl/types.ts";
import { refuseFragmentOnly, refuseOpaqueSignature } from "../wgsl/validate.ts";
import { flattenArguments, type PlainValue, unflatten } from "../wgsl/values.ts";
import { Arithmetic } from "./arithmetic.ts";
import { Code, type Precision } from "./code.ts";
import { Inliner, ITERATION_LIMIT, resourceName } from "./inliner.ts";
import { LocalPlace } from "./places.ts";
import { compileScript } from "./runtime.ts";
import type { Watcher } from "./lookup.ts";
import { TwinTexture } from "./sampler.ts";
import { twinSamplerOf } from "./sampler_state.ts";
import type { Sampling } from "./sampling.ts";
import { FUEL } from "./statements.ts";
import { TAP, type Tap, TermTapper, UNPACK_TAP } from "./term_tapper.ts";

/** A WGSL function that runs on the CPU. */
export interface Twin {
  (...args: PlainValue[]): Dynamic;
  /** Many calls at once. `inputs` holds each call's scalars in turn, and the result likewise. */
  batch(inputs: Float64Array, outputs?: Float64Array): Float64Array;
  /** One call, from scalars to scalars. Only their number is checked, so it is quicker than a plain call. */
  scalars(...inputs: number[]): number[];
}

/** How the twin computes. */
export interface TwinOptions {
  /** `float32` rounds after every step, as a GPU does. The default is `float64`. */
  readonly precision?: Precision;
  /** Whose filter weights it uses. By default, the adapter's. */
  readonly sampling?: Sampling;
}

/** A twin that still needs its resources. */
export type TwinFactory = (
  bindings?: Bindings,
  sampling?: Sampling,
  watcher?: Watcher,
  tap?: Tap,
) => Twin;

type Kernel = (inputs: Float64Array, i: number, outputs: Float64Array, o: number) => void;

const UNTAPPED: readonly Term[] = [];

const compilerFor = (precision: Precision) =>
  memoByIdentity((program: Program) =>
    memoByIdentity((tapped: readonly Term[]) => compile(program, precision, tapped))
  );

const compiled = { float64: compilerFor("float64"), float32: compilerFor("float32") };

/** A program's first entry as straight-line JavaScript, compiled once. With `tapped` terms it needs a `Tap`. */
export function twinOf(
  program: Program,
  precision: Precision = "float64",
  tapped = UNTAPPED,
): TwinFactory {
  if (Object.hasOwn(compiled, precision)) return compiled[precision](program)(tapped);
  throw unknownName("precision", precision, Object.keys(compiled));
}

function compile(program: Program, precision: Precision, tapped: readonly Term[]): TwinFactory {
  refuseFragmentOnly(program);
  refuseOpaqueSignature(program);
  const [fn] = program.entries;
  const { parameters, result } = signatureOf(fn, program);

  const isTapped = tapped !== UNTAPPED;
  const code = new Code(precision, isTapped ? `${TAP}.round` : undefined);
  const inliner = new Inliner(program, code, isTapped ? new TermTapper(code, tapped) : undefined);
  let inputSize = 0;
  const read = ({ type }: { type: wesl.ScalarType }): string =>
    new Arithmetic(code, type).of(
      `$inputs[$i + ${inputSize++}]${type.scalar === "bool" ? " !== 0" : ""}`,
    );
  const args = parameters.map((type) =>
    LocalPlace.constant(code, { type, atoms: scalarsOf(type).map(read) })
  );
  const { atoms } = inliner.inline(fn, args);
  atoms.forEach((atom, i) => code.emit(`$outputs[$o + ${i}] = +${atom};`));

  const unpacking = inliner.resources.map(({ space }, i) => {
    const name = resourceName(i);
    const pattern = space === "handle"
      ? name
      : `{ f32: ${name}f32, i32: ${name}i32, u32: ${name}u32 }`;
    return `var ${pattern} = $resources[${i}];\n`;
  }).join("");
  const body =
    `${UNPACK_TAP}${unpacking}return function kernel($inputs, $i, $outputs, $o) {\nvar ${FUEL} = ${ITERATION_LIMIT};\n${code}\n};`;
  const instantiate = compileScript(["$resources", "$errors", TAP], body);

  return (bindings = {}, sampling = "exact", watcher, tap) => {
    const resources = inliner.resources.map((resource) =>
      bind(resource, bindings, sampling, watcher)
    );
    const kernel = instantiate(resources, inliner.errors, tap) as Kernel;
    const batch = (inputs: Float64Array, outputs?: Float64Array): Float64Array => {
      const count = inputSize === 0 ? 1 : inputs.length / inputSize;
      if (!Number.isInteger(count)) {
        throw new RangeError(`Cannot split ${inputs.length} numbers into calls of ${inputSize}.`);
      }
      outputs ??= new Float64Array(count * atoms.length);
      for (let n = 0; n < count; n++) kernel(inputs, n * inputSize, outputs, n * atoms.length);
      return outputs;
    };
    const call = (...values: PlainValue[]): PlainValue =>
      unflatten(result, batch(new Float64Array(flattenArguments(fn, parameters, values))));
    const [given, found] = [new Float64Array(inputSize), new Float64Array(atoms.length)];
    const scalars = (...inputs: number[]): number[] => {
      if (inputs.length !== inputSize) {
        throw new RangeError(`Cannot make a call of ${inputSize} numbers from ${inputs.length}.`);
      }
      for (let k = 0; k < inputSize; k++) given[k] = inputs[k];
      kernel(given, 0, found, 0);
      const outputs = [];
      for (let k = 0; k < found.length; k++) outputs.push(found[k]);
      return outputs;
    };
    return Object.assign(call, { batch, scalars });
  };
}

function bind(
  { name, type, space }: Resource,
  bindings: Bindings,
  sampling: Sampling,
  watcher?: Watcher,
): unknown {
  const value = bindings[name];
  if (value === undefined) {
    throw new ReferenceError(`Cannot run the twin: nothing is bound to ${name}.`);
  }
  if (space !== "handle") return wordViews(pack(type, value, name));
  return type.kind === "sampler"
    ? twinSamplerOf(value as Sampler)
    : new TwinTexture(value as Texture, sampling, name, watcher);
}
