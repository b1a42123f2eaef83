import type { Run } from "../../scene/frame_plan.ts";
import { codeOf } from "../../scene/material_shader.ts";
import { hashOf } from "../../support/hash.ts";
import type { FrameTwin } from "../../twin/frame_twin.ts";
import type { Samples } from "../../wgsl/readout.ts";
import { membersRead, resourcesOf } from "../../wgsl/link.ts";
import type { Term } from "../../wgsl/terms.ts";
import type { Readings } from "../readings.ts";
import { errorOf } from "../twin_error.ts";
import { frameTrials, GPU_TRIALS } from "./allowance.ts";
import { Comparison, type Finding } from "./comparison.ts";
import type { Both } from "./pairing.ts";
import { type Observed, observeGpu } from "./gpu_traces.ts";
import { nameOfTerm, type Step, Steps, tracedShader } from "./steps.ts";
import { Tracer } from "./tracer.ts";

/** The GPU's built-ins have absolute errors near zero, as `sin` and `log2` do. Two twins have the same. */
const LEAST = { gpu: 1e-2, twin: 1e-30 };

/** The materials that the two sides give one surface. */
export class MaterialPair {
  readonly #steps: Steps;
  readonly #tracers: Both<Tracer>;
  readonly #shared: ReadonlySet<Term>;
  /** The terms that only one side's shader has, or has with that type. */
  readonly unshared: Both<readonly string[]>;
  /** Whether an edit, or another material, gives the two sides other WGSL. */
  readonly codeDiffers: boolean;
  #inputs?: string[];

  constructor(private readonly twins: Both<FrameTwin>, readonly runs: Both<Run>) {
    const [first, second] = runs.map(({ shader }) => tracedShader(shader).terms);
    const steps = this.#steps = new Steps(second);
    this.#tracers = [new Tracer(twins[0], runs[0], steps), new Tracer(twins[1], runs[1], steps)];
    const [code, otherCode] = runs.map(({ shader }) => codeOf(shader.program).join());
    this.codeDiffers = code !== otherCode;
    const matches = steps.match(first);
    this.#shared = new Set(matches.flatMap((index) => index === undefined ? [] : second[index]));
    this.unshared = [
      first.filter((_, i) => matches[i] === undefined).map(nameOfTerm),
      second.filter((term) => !this.#shared.has(term)).map(nameOfTerm),
    ];
  }

  /** Compares pairs of fragments. With `gpu`, the first side is read from there. */
  async compare(
    fragments: readonly Both<Samples>[],
    tolerance: number,
    gpu?: Readings,
  ): Promise<Comparison[]> {
    const [leader, follower] = this.#tracers;
    const [firsts, seconds] = [0, 1].map((side) => fragments.map((pair) => pair[side]));
    const free = seconds.map((fragment) => follower.trace(fragment));
    const { traces, covers }: Observed = gpu
      ? await observeGpu(gpu, leader.twin.plan.scene, leader.run, this.#steps, firsts, free)
      : {
        traces: firsts.map((fragment) => leader.trace(fragment)),
        covers: ({ term }) => this.#shared.has(term),
      };
    const isSurfaceSampled = leader.run.displacement?.reads.some((name) => name.endsWith("Map"));
    const rules = gpu
      ? { tolerance, least: LEAST.gpu, trials: GPU_TRIALS, isSurfaceSampled }
      : { tolerance, least: LEAST.twin, trials: frameTrials(follower.twin.gBuffer) };
    // Which corner is nearest follows from the displacement. Both sides are given the first's.
    const isCompared = (step: Step): boolean =>
      covers(step) && !(step.role === "displace" && step.kind === "surface");
    return seconds.map((fragment, i) =>
      new Comparison(traces[i], isCompared, follower, fragment, rules, free[i])
    );
  }

  /** The first step on which formulas that agree in float64 part in float32. */
  partingInFloat32(fragments: Both<Samples>, threshold: number): Finding | undefined {
    const [first, second] = this.#tracers
      .map((tracer, side) => tracer.trace(fragments[side], { precision: "float32" }));
    const step = second.keys().find((step) =>
      this.#shared.has(step.term) && errorOf(first.get(step), second.get(step)) > threshold
    );
    return step &&
      { kind: "magnified", step, excuse: "rounding", values: [first.get(step), second.get(step)] };
  }

  /** The uniforms, maps and samplers that both materials read, and that differ. */
  get differingInputs(): string[] {
    const [a, b] = this.twins.map((twin, side) => twin.inputsOf(this.runs[side]));
    const [{ shader: { program } }, { shader: { reads } }] = this.runs;
    const differ = (one: unknown, other: unknown): boolean =>
      one !== undefined && other !== undefined && one !== other && hashOf(one) !== hashOf(other);
    return this.#inputs ??= resourcesOf(program).flatMap((resource) => {
      const { name } = resource;
      if (!reads.includes(name) || !differ(a[name], b[name])) return [];
      const isRecord = resource.type.kind === "struct" && a[name]!.constructor === Object;
      if (!isRecord) return name;
      const [one, other] = [a[name], b[name]] as Record<string, unknown>[];
      return membersRead(program, resource)
        .filter((member) => differ(one[member], other[member]))
        .map((member) => `${name}.${member}`);
    });
  }
}
