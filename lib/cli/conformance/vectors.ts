import type { Lab } from "../../notebook/lab.ts";
import type { PlainValue } from "../../wgsl/values.ts";
import { type Check, mismatches } from "./check.ts";

type Fields = Readonly<Record<string, PlainValue>>;

/** The contents of `vectors.json`: cases for each formula. */
export type Vectors = Readonly<Record<string, readonly { in: Fields; out: Fields }[]>>;

/** How a formula's cases map on to a function of the shader library. */
interface Formula {
  readonly fn: string;
  args(input: Fields): PlainValue[];
  outputs(result: PlainValue): Fields;
}

const TOLERANCES = { twin: 1e-5, GPU: 2e-3 };

/** The vectors have Z up. */
function toYUp(direction: PlainValue): number[] {
  const [x, y, z] = direction as number[];
  return [x, z, -y];
}

const FORMULAS: Readonly<Record<string, Formula>> = {
  "cloth.rampCoordinates": {
    fn: "clothRampCoordinates",
    args: ({ normal, axisE, axisQ }) => [normal, axisE, axisQ],
    outputs: (result) => ({ uE: (result as number[])[0], uQ: (result as number[])[1] }),
  },
  "cloth.endpoints": {
    fn: "clothEndpoints",
    args: ({ diffuse, rampE, rampQ, packedB, shadow }) => [diffuse, rampE, rampQ, packedB, shadow],
    outputs: (result) => result as Fields,
  },
  "cloth.environment": {
    fn: "clothEnvironment",
    args: ({ normal, gate }) => [toYUp(normal), gate],
    outputs: (factor) => ({ factor }),
  },
  "body.directSpecular": {
    fn: "clothSpecular",
    args: (
      { normal, view, environmentAxis, projectedCamera, roughness, metallic, gate },
    ) => [normal, view, environmentAxis, projectedCamera, roughness, metallic, gate],
    outputs: (result) => result as Fields,
  },
  "body.reflection": {
    fn: "clothReflection",
    args: ({ normal, view, roughness, gate }) => [normal, view, roughness, gate],
    outputs: (result) => result as Fields,
  },
  "body.environmentBrdf": {
    fn: "environmentBrdf",
    args: ({ f0, roughness, noV }) => [f0, roughness, noV],
    outputs: (response) => ({ response }),
  },
};

/** Checks each case on the float64 twin and on the GPU. */
export function vectorChecks(lab: Lab, vectors: Vectors): Check[] {
  const shader = lab.shader();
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
