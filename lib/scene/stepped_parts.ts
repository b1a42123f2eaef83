// A material's shader, remade so that some parameters come from a list of steps.

import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { membersRead, resourcesOf } from "../wgsl/link.ts";
import { generatedModule } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import { isTargetMap } from "./drawn_textures.ts";
import type { FramePlan, Run } from "./frame_plan.ts";
import { type Parameter, parameterType } from "./material.ts";
import type { MaterialShader } from "./material_shader.ts";
import { INPUTS } from "./own_module.ts";
import { stretchesOf } from "./runs.ts";

/** A parameter that changes from step to step, in some parts. */
export interface SteppedParameter {
  readonly name: string;
  /** Those that have it. */
  readonly parts: readonly number[];
}

/** Consecutive parts of one run, which take the same parameters from the steps. */
export interface SteppedRun {
  readonly run: Run;
  /** An entry of `shade_steps.wgsl` for its material. */
  readonly pass: (entry: string) => Program;
  /** Whether a user has written a loop in it, which may be of any length. */
  readonly hasOwnLoop: boolean;
  /** By name, which of the stepped parameters each is. */
  readonly sources: Readonly<Record<string, number>>;
}

/** It reads JSON, where line breaks are escapes. A match in a comment only costs time. */
const LOOP = /for\s*\(|while\b|loop\s*[{\\]/;

/** Undefined if a parameter can alter more than its own parts' shading, so that each step needs a frame. */
export function steppedRuns(
  plan: FramePlan,
  stepped: readonly SteppedParameter[],
): SteppedRun[] | undefined {
  const found: SteppedRun[] = [];
  for (const run of plan.runs) {
    const sourcesOf = (part: number): Record<string, number> =>
      Object.fromEntries(
        stepped.flatMap(({ name, parts }, i) => parts.includes(part) ? [[name, i]] : []),
      );
    for (const parts of stretchesOf(run.parts, (part) => JSON.stringify(sourcesOf(part)))) {
      const sources = sourcesOf(parts[0]);
      const names = Object.keys(sources);
      if (names.length === 0) continue;
      if (!altersOnlyColor(run, names)) return undefined;
      const [first, last] = [parts[0], parts.at(-1)!].map((part) => plan.geometry.ranges[part]);
      const { firstTriangle } = first;
      const triangleCount = last.firstTriangle + last.triangleCount - firstTriangle;
      const { parameters, source, edits } = plan.scene.parts[parts[0]].material;
      const pass = (entry: string): Program => steppedProgram(run.shader, entry, names, parameters);
      found.push({
        run: { ...run, parts, firstTriangle, triangleCount },
        pass,
        sources,
        hasOwnLoop: LOOP.test(JSON.stringify([source, edits])),
      });
    }
  }
  return found;
}

function altersOnlyColor(
  { shader, coverage, displacement }: Run,
  names: readonly string[],
): boolean {
  const readsAny = (entry: string): boolean => {
    const program = shader.pass(entry);
    return resourcesOf(program).some((resource) =>
      resource.name === "parameters" &&
      membersRead(program, resource).some((name) => names.includes(name))
    );
  };
  // One step would leave its private variables to the next.
  const hasState = shader.program.globals.some(({ declElem }) =>
    declElem?.kind === "gvar" && declElem.template?.[0].name === "private"
  );
  return !hasState && !shader.roles.includes("targets") && !shader.reads.some(isTargetMap) &&
    !(coverage && readsAny("raster::passesAlphaTest")) &&
    !(displacement && readsAny("displace::displaceVertex"));
}

const programs = memoByIdentity((_: MaterialShader) => new RecentResults<Program>(8));

/** It binds the material's own values as `heldParameters`, and the steps' as `stepParameters`. */
function steppedProgram(
  shader: MaterialShader,
  entry: string,
  names: readonly string[],
  parameters: Readonly<Record<string, Parameter>>,
): Program {
  return programs(shader).get(`${entry} ${names}`, () => {
    const { modules } = shader.pass("shade::shadeRun");
    const inputs = generatedModule(
      modules[INPUTS].text.replace("var<uniform> parameters", "var<uniform> heldParameters"),
      "var<private> parameters: Parameters;",
      `struct StepParameters { ${
        names.map((name) => `${name}: ${parameterType(parameters[name])}`)
      } }`,
      "var<storage> stepParameters: array<StepParameters>;",
      "fn takeStep(step: u32) {",
      "parameters = heldParameters;",
      ...names.map((name) => `parameters.${name} = stepParameters[step].${name};`),
      "}",
    );
    return new Program({ ...modules, [INPUTS]: inputs }, [
      `package::passes::shade_steps::${entry}`,
    ]);
  });
}
