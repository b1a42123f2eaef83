import type { Run } from "./frame_plan.ts";
import { isBlended, type RenderState } from "./render_state.ts";

/** One drawing of a run into the depth buffer, and unless it only primes that, into the faces. */
export interface Draw extends Run {
  readonly recordsFace: boolean;
  /** Whether its fragments must pass an alpha test or a stencil test. */
  readonly isTested: boolean;
  readonly depthTest: RenderState["depthTest"];
  readonly depthWrite: boolean;
}

/** The order in which the GPU and the twin both rasterise a frame. */
export interface DrawOrder {
  /** The faces that these leave give each pixel its stencil value. */
  readonly first: readonly Draw[];
  readonly second: readonly Draw[];
  readonly blended: readonly Run[];
}

export function drawOrder(runs: readonly Run[]): DrawOrder {
  const groups = Object.groupBy(
    runs,
    ({ state }) => isBlended(state) ? "blended" : state.stencilTest === "off" ? "first" : "second",
  );
  // A test that always passes has done its work once it has chosen the group.
  const [first, second, blended] = [groups.first, groups.second, groups.blended].map((some = []) =>
    some.map((run): Run =>
      run.state.stencilTest === "always"
        ? { ...run, state: { ...run.state, stencilTest: "off" } }
        : run
    )
  );
  const isTested = ({ alpha, stencilTest }: RenderState): boolean =>
    alpha !== "opaque" || stencilTest !== "off";
  const primings = (some: Run[]): Draw[] =>
    some.filter(({ state }) => state.depthPrepass).map((run) => ({
      ...run,
      recordsFace: false,
      isTested: isTested(run.state),
      depthTest: "nearerOrEqual",
      depthWrite: true,
    }));
  const drawings = (some: Run[]): Draw[] =>
    some.map((run) => ({
      ...run,
      recordsFace: true,
      isTested: isTested(run.state),
      depthTest: run.state.depthTest,
      depthWrite: run.state.depthWrite,
    }));
  return {
    first: [...primings(first), ...drawings(first)],
    second: [...primings(second), ...drawings(second), ...primings(blended)],
    blended,
  };
}

/** The `stencilSpans` buffer of the shaders: first face, count and value. It is never empty. */
export function stencilSpansOf(runs: readonly Run[]): Uint32Array {
  const marked = runs.filter(({ state }) => state.stencil > 0 && state.stencilTest === "off");
  return Uint32Array.from([
    [0, 0, 0],
    ...marked.map((run) => [2 * run.firstTriangle, 2 * run.triangleCount, run.state.stencil]),
  ].flat());
}

/** The runs that fill the G-buffer. Stamps follow, and each lies over those before it. */
export function targetOrder(runs: readonly Run[]): { surfaces: Run[]; stamps: Run[] } {
  const { surfaces = [], stamps = [] } = Object.groupBy(
    runs.filter(({ shader }) => shader.roles.includes("targets")),
    ({ state }) => state.alpha === "stamp" ? "stamps" : "surfaces",
  );
  return { surfaces, stamps };
}
