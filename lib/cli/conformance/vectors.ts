import type { Lab } from "../../notebook/lab.ts";
import type { PlainValue } from "../../wgsl/values.ts";
import { type Check, mismatches } from "./check.ts";
import { COMPOSITIONS, type Fields, FORMULAS } from "./formulas.ts";

/** The contents of `vectors.json`: cases for each formula. */
export type Vectors = Readonly<Record<string, readonly { in: Fields; out: Fields }[]>>;

const TOLERANCES = { twin: 1e-5, GPU: 2e-3 };

/** Checks each case on the float64 twin and on the GPU. */
export function vectorChecks(lab: Lab, vectors: Vectors): Check[] {
  const shader = lab.shader(COMPOSITIONS);
  return Object.entries(vectors).flatMap(([group, cases]) => {
    const formula = Object.hasOwn(FORMULAS, group) ? FORMULAS[group] : undefined;
    let onGpu: Promise<PlainValue[]> | undefined;
    return cases.map((vector, i): Check => ({
      group,
      name: `${group}[${i}]`,
      run: formula && (async () => {
        onGpu ??= shader.gpu(formula.fn, cases.map((other) => formula.args(other.in)));
        const results = {
          twin: shader.twin(formula.fn)(...formula.args(vector.in)),
          GPU: (await onGpu)[i],
        };
        return (["twin", "GPU"] as const).flatMap((side) => {
          const outputs = formula.outputs(results[side]);
          return Object.keys({ ...outputs, ...vector.out })
            .flatMap((name) =>
              mismatches(
                `${name} on the ${side}`,
                outputs[name],
                vector.out[name],
                TOLERANCES[side],
              )
            );
        });
      }),
    }));
  });
}
