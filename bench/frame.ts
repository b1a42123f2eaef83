import { change, type Frame } from "@twinshade/lab";
import { quat } from "gl-matrix";
import { type Row, timeRow } from "./row.ts";
import { type Stage, timeLongJobs } from "./stage.ts";

const FRAMES = 200;

/** Draws the stage with the whole model turned. No two steps have one pose. */
export function turners(
  { lab, scene, three }: Stage,
): { drawOurs(step: number): Promise<Frame>; drawPeer(step: number): void } {
  const { nodes, skins, meshes } = scene.model;
  const node = skins[0]?.joints[0] ?? meshes[0].node;
  const turned = (step: number): [number, number, number, number] =>
    [...quat.rotateY([], nodes[node].rotation, 0.1 * Math.sin(step))] as [
      number,
      number,
      number,
      number,
    ];
  const drawOurs = (step: number): Promise<Frame> =>
    lab.render(scene, change.pose({ nodes: { [nodes[node].name]: { rotation: turned(step) } } }));
  const drawPeer = (step: number): void => {
    three.turn(node, turned(step));
    three.draw();
  };
  return { drawOurs, drawPeer };
}

/** Whole frames, each in a pose that was never drawn before. */
export async function benchFrame(stage: Stage): Promise<Row> {
  const { three, isSoftware } = stage;
  const { drawOurs, drawPeer } = turners(stage);
  let [ourStep, peerStep] = [0, 0];
  const times = await timeLongJobs(
    stage,
    { count: FRAMES, few: 8 },
    (count) => Promise.all(Array.from({ length: count }, () => drawOurs(++ourStep))),
    (count) => {
      for (let i = 0; i < count; i++) drawPeer(++peerStep);
      return three.finish();
    },
  );

  const pictures: ArrayLike<number>[][] = [];
  for (const step of [-1.5, 1.5]) {
    drawPeer(step);
    pictures.push([(await (await drawOurs(step)).linear()).data, await three.read()]);
  }
  const [[ourLeft, peerLeft], [ourRight, peerRight]] = pictures;
  const disagreement = Math.max(
    outlineDifference(ourLeft, peerLeft),
    outlineDifference(ourRight, peerRight),
  );
  const movement = Math.min(
    outlineDifference(ourLeft, ourRight),
    outlineDifference(peerLeft, peerRight),
  );
  if (!(disagreement < 0.01 && movement > 2 * disagreement)) {
    throw new Error(
      `The renderers did not draw the same moving model: their outlines differ by ${disagreement}, and the poses by ${movement}.`,
    );
  }
  drawPeer(0);
  return timeRow(
    "frame, pose changed, beside three.js",
    times.map((time) => time / FRAMES),
    isSoftware ? 1 : 2,
  );
}

/** Of the pixels that either RGBA image covers, the share that only one does. */
function outlineDifference(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let [either, one] = [0, 0];
  for (let at = 0; at < a.length; at += 4) {
    const [inA, inB] = [a[at + 3] > 0, b[at + 3] > 0];
    either += Number(inA || inB);
    one += Number(inA !== inB);
  }
  return one / either;
}
