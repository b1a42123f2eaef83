import type { Lab } from "../../notebook/lab.ts";
import type { PlainValue } from "../../wgsl/values.ts";
import { type Check, mismatches } from "./check.ts";
import { EYE } from "./formulas/eye.ts";
import type { Fields } from "./formulas/formula.ts";
import { PROBE } from "./formulas/probe.ts";
import { STYLIZED } from "./formulas/stylized.ts";
import { TOON } from "./formulas/toon.ts";

/** The contents of `vectors.json`: cases for each formula. */
export type Vectors = Readonly<Record<string, readonly { in: Fields; out: Fields }[]>>;

const TOLERANCES = { twin: 1e-5, GPU: 2e-3 };

/** Checks each case on the float64 twin and on the GPU. */
export function vectorChecks(lab: Lab, vectors: Vectors): Check[] {
  const formulas = new Map([STYLIZED, EYE, TOON, PROBE].flatMap(({ compositions, byName }) => {
    const shader = lab.shader(compositions);
    return Object.entries(byName).map(([name, formula]) => [name, { ...formula, shader }]);
  }));
  return Object.entries(vectors).flatMap(([group, cases]) => {
    const formula = formulas.get(group);
    let onGpu: Promise<PlainValue[]> | undefined;
    return cases.map((vector, i): Check => ({
      group,
      name: `${group}[${i}]`,
      run: formula && (async () => {
        onGpu ??= formula.shader.gpu(formula.fn, cases.map((other) => formula.args(other.in)));
        const results = {
          twin: formula.shader.twin(formula.fn)(...formula.args(vector.in)),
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
