import { applyChanges, change, type Frame, type Lab, type Scene } from "@twinshade/lab";
import { IN_SOFTWARE } from "../lib/render/adapter.ts";
import { timeRounds } from "./row.ts";
import { openThree, type ThreePeer } from "./three_peer.ts";

/** One scene in both renderers, at 1080p with a 2048² shadow map. */
export interface Stage {
  readonly lab: Lab;
  readonly isSoftware: boolean;
  readonly scene: Scene;
  readonly frame: Frame;
  readonly three: ThreePeer;
}

/** With no model, the sample. Any other is left unguessed, so that it has the meshes of its file alone. */
export async function openStage(lab: Lab, model?: string): Promise<Stage> {
  const start =
    await (model ? lab.load(model, { size: [1920, 1080], guess: false }) : lab.sample());
  const scene = applyChanges(start, change.size(1920, 1080), change.light({ shadowMapSize: 2048 }));
  const isSoftware = lab.adapter.endsWith(IN_SOFTWARE);
  return { lab, isSoftware, scene, frame: await lab.render(scene), three: await openThree(scene) };
}

/** Jobs of `count` items each. In software one round takes long enough, after `few` items to warm up. */
export async function timeLongJobs(
  { isSoftware }: Stage,
  { count, few }: { count: number; few: number },
  ...jobs: ((count: number) => unknown)[]
): Promise<number[]> {
  const withCount = (items: number): (() => unknown)[] => jobs.map((job) => () => job(items));
  await timeRounds(1, withCount(isSoftware ? few : count));
  return await timeRounds(isSoftware ? 1 : 7, withCount(count));
}
