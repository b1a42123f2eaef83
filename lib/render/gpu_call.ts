import * as wesl from "wesl/core";
import { bytesOf } from "../support/hash.ts";
import { qualifiedName } from "../wgsl/clone.ts";
import { viewName, wordViews } from "../wgsl/layout.ts";
import type { Bindings } from "../wgsl/link.ts";
import { generatedModule } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import { scalarsOf, signatureOf, typeText } from "../wgsl/types.ts";
import { refuseFragmentOnly, refuseOpaqueSignature } from "../wgsl/validate.ts";
import { flattenArguments, type PlainValue, unflatten } from "../wgsl/values.ts";
import type { Gpu } from "./gpu.ts";

/** Calls a program's first entry on the GPU, once for each list of arguments. */
export async function callOnGpu(
  gpu: Gpu,
  program: Program,
  calls: readonly (readonly PlainValue[])[],
  bindings: Bindings = {},
): Promise<PlainValue[]> {
  refuseFragmentOnly(program);
  refuseOpaqueSignature(program);
  if (calls.length === 0) return [];
  const [fn] = program.entries;
  const { parameters, result } = signatureOf(fn, program);
  const [inputs, outputs] = [parameters.flatMap(scalarsOf), scalarsOf(result)];

  const numbers: number[] = [];
  for (const args of calls) flattenArguments(fn, parameters, args, numbers);
  const words = wordViews(new Uint32Array(Math.max(numbers.length, 1)));
  numbers.forEach((x, i) => words[viewName(inputs[i % inputs.length].type)][i] = x);

  const kernel = generatedModule(...kernelFor(qualifiedName(fn), parameters, result));
  const caller = new Program({ ...program.modules, "package::gpu_call": kernel }, [
    "package::gpu_call::callEach",
  ]);
  // Uploads are cached by content, so they must not see an array that its owner may write to.
  const copies = Object.fromEntries(
    Object.entries(bindings).map((
      [name, value],
    ) => [name, ArrayBuffer.isView(value) ? bytesOf(value).slice() : value]),
  );
  const { bytes } = await gpu.run((batch) => {
    const size = calls.length * outputs.length * 4;
    const callResults = batch.scratch(size);
    batch.dispatch(
      caller,
      [copies, { callArguments: words.u32, callResults }],
      Math.ceil(calls.length / 64),
    );
    return batch.readBuffer(callResults);
  });

  const results = wordViews(new Uint32Array(bytes));
  const scalars = Array.from(
    results.u32,
    (_, i) => results[viewName(outputs[i % outputs.length].type)][i],
  );
  return calls.map((_, i) => unflatten(result, scalars, i * outputs.length));
}

function kernelFor(callee: string, parameters: readonly wesl.Type[], result: wesl.Type): string[] {
  const inputs = parameters.flatMap((type, p) =>
    scalarsOf(type).map((scalar) => ({ ...scalar, access: `argument${p}${scalar.access}` }))
  );
  const outputs = scalarsOf(result);
  return [
    "var<storage> callArguments: array<u32>;",
    "var<storage, read_write> callResults: array<u32>;",
    "@compute @workgroup_size(64) fn callEach(@builtin(global_invocation_id) id: vec3u) {",
    `if (id.x + 1u) * ${outputs.length}u > arrayLength(&callResults) { return; }`,
    ...parameters.map((type, p) => `var argument${p}: ${typeText(type)};`),
    ...inputs.map(({ type, access }, i) => {
      const word = `callArguments[id.x * ${inputs.length}u + ${i}u]`;
      return `${access} = ${type.scalar === "bool" ? "bool" : `bitcast<${type.scalar}>`}(${word});`;
    }),
    `let result = ${callee}(${parameters.map((_, p) => `argument${p}`).join(", ")});`,
    ...outputs.map(({ type, access }, i) =>
      `callResults[id.x * ${outputs.length}u + ${i}u] = ${
        wesl.isFloatScalar(type) ? "bitcast<u32>" : "u32"
      }(result${access});`
    ),
    "}",
  ];
}
