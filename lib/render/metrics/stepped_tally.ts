// Measures many steps that differ only in parameters, with a few dispatches for all of them.

import { planFrame, type Rectangle, sharedPass } from "../../scene/frame_plan.ts";
import type { Layers } from "../../scene/layers.ts";
import { type Parameter, parameterValue } from "../../scene/material.ts";
import type { Scene } from "../../scene/scene.ts";
import type { SteppedRun } from "../../scene/stepped_parts.ts";
import { frozen } from "../../support/hash.ts";
import { roundUp } from "../../wgsl/layout.ts";
import type { Batch, Readback } from "../batch.ts";
import type { Painter } from "../painter.ts";
import type { Renderer } from "../renderer.ts";
import { runUniform } from "../run_dispatch.ts";
import { COLOR_BYTES } from "../shading_pass.ts";
import { shadingInputs } from "../shared_inputs.ts";
import { BLOCK, dispatchMetric, tilesOf } from "./areas.ts";
import { regionsUnder } from "./sides.ts";
import { stepSamplesOf } from "./step_samples.ts";
import {
  joinTiles,
  type Measurement,
  nonFiniteOf,
  prepare,
  sumTile,
  type Tally,
  TALLY_BYTES,
} from "./tally.ts";

/** As in `steps.wgsl`. */
export const STEPS_AT_ONCE = 16;
/** The most steps in a span. With more blocks than this many fill, a span is as short as it can be. */
const [LONGEST_SPAN, MOST_BLOCKS] = [64, 8192];

/** A scene's light under some steps. The measurement's test is the scene before any. */
export interface SteppedMeasurement {
  readonly job: Measurement;
  readonly scene: Scene;
  readonly layers: Layers;
  readonly runs: readonly SteppedRun[];
  /** For each step, the value of each stepped parameter. */
  readonly values: readonly (readonly Parameter[])[];
}

/** What `tallyOf` gives for each step. Undefined if any colour is not finite, in a step or before them. */
export async function steppedTallies(
  renderer: Renderer,
  stepped: SteppedMeasurement,
): Promise<Tally[] | undefined> {
  const { result, painter } = await renderer.paint((painter) =>
    Promise.all(
      tilesOf(stepped.scene.size).map((tile) =>
        renderer.gpu.run((batch) => sumSteps(batch, painter, stepped, tile))
      ),
    )
  );
  const faults = [
    ...Object.values(nonFiniteOf(painter, stepped.job)),
    ...result.map(({ hasFault }) => new Uint32Array(hasFault.bytes)[0]),
  ];
  if (faults.some(Boolean)) return undefined;
  const tiles = result.map(({ tallies }) => tallies);
  return stepped.values.map((_, step) => joinTiles(tiles, step));
}

function sumSteps(
  batch: Batch,
  painter: Painter,
  { job, scene, layers, runs, values }: SteppedMeasurement,
  tile: Rectangle,
): { tallies: Readback; hasFault: Readback } {
  const plan = planFrame(scene);
  const { bindings, blockCount, slices } = stepSamplesOf(
    layers,
    plan,
    runs.flatMap(({ run }) => run.parts),
    tile,
  );
  const tallies = sumTile(batch, painter, job, tile);
  const lists = slices.some(({ blended }) => blended[1] > 0)
    ? regionsUnder(painter, scene, tile).map((region) => painter.draw(batch, scene, region))
      .map(({ region, colors, faces, fragments, heads }) => ({
        region,
        colors,
        faces: faces.view,
        fragments,
        heads,
      }))
    : [];
  const total = roundUp(values.length, STEPS_AT_ONCE);
  const span = blockCount > MOST_BLOCKS ? STEPS_AT_ONCE : LONGEST_SPAN;
  const rows = tile.height / BLOCK;
  const shared = {
    ...shadingInputs(batch, plan),
    ...prepare(batch, painter, job, tile, tile),
    ...bindings,
    tallies,
    stepColors: batch.scratch(
      COLOR_BYTES * span * Math.max(1, ...slices.map(({ samples }) => samples[1])),
      "steps",
    ),
    blockTallies: batch.scratch(TALLY_BYTES * span * Math.max(blockCount, 1), "blocks"),
    rowTallies: batch.scratch(TALLY_BYTES * span * rows, "rows"),
    stepTallies: batch.scratch(TALLY_BYTES * total, "tiles"),
    hasFault: batch.scratch(4, "fault"),
  };
  const own = runs.map(({ run, sources }) => ({
    ...run.bindings,
    run: frozen(runUniform(run)),
    heldParameters: run.bindings.parameters,
    stepParameters: Array.from(
      { length: total },
      (_, step) =>
        Object.fromEntries(
          Object.entries(sources).map((
            [name, source],
          ) => [name, parameterValue(values[Math.min(step, values.length - 1)][source])]),
        ),
    ),
  }));

  // A GPU's driver takes longer to compile many steps in one than they would save.
  // Older lavapipes silently end an invocation's loops after 65,535 turns, which the steps would share.
  const [entry, stepsEach] = batch.isSoftware && !runs.some(({ hasOwnLoop }) => hasOwnLoop)
    ? ["shadeManySteps", STEPS_AT_ONCE]
    : ["shadeOneStep", 1];
  batch.encoder.clearBuffer(shared.hasFault);
  for (let first = 0; first < total; first += span) {
    const steps = [first, Math.min(span, total - first)];
    const groups = steps[1] / STEPS_AT_ONCE;
    const sum = (entry: string, count: readonly [number, number], more = {}): void =>
      dispatchMetric(batch, `tally_steps::${entry}`, [shared, { steps }, more], count, [1, 1]);
    for (const slice of slices) {
      runs.forEach(({ pass }, i) =>
        batch.dispatch(
          pass(entry),
          [shared, own[i], { steps, slice }],
          Math.ceil(slice.samples[1] / 64),
          steps[1] / stepsEach,
        )
      );
      for (const drawn of slice.blended[1] > 0 ? lists : []) {
        const composite = sharedPass(scene, "passes::composite_steps::compositeSteps");
        batch.dispatch(composite, [shared, drawn, { steps, slice }], slice.blended[1], groups);
      }
      sum("sumBlockSteps", [slice.blocks[1], groups], { slice });
    }
    sum("sumRowSteps", [rows, groups]);
    sum("sumTileSteps", [groups, 1]);
  }
  return {
    tallies: batch.readBuffer(shared.stepTallies),
    hasFault: batch.readBuffer(shared.hasFault),
  };
}
