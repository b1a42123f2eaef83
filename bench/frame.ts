import { applyChanges, change, type Frame, type Lab, type Scene } from "@twinshade/lab";
import { quat } from "gl-matrix";
import { type Row, timeInTurns } from "./row.ts";
import { openThree } from "./three_peer.ts";

/** Whole frames at 1080p with a 2048² shadow map, each in a pose that was never drawn before. */
export async function benchFrame(lab: Lab, start: Scene): Promise<Row> {
  const isSoftware = lab.adapter.includes("software");
  const count = isSoftware ? 20 : 200;
  const scene = applyChanges(start, change.size(1920, 1080), change.light({ shadowMapSize: 2048 }));
  const three = await openThree(scene);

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

  let [ourStep, peerStep] = [0, 0];
  const [ours, peer] = (await timeInTurns(
    () => Promise.all(Array.from({ length: count }, () => drawOurs(++ourStep))),
    () => {
      for (let i = 0; i < count; i++) three.draw(node, turned(++peerStep));
      return three.finish();
    },
  )).map((time) => time / count);

  const pictures: ArrayLike<number>[][] = [];
  for (const step of [-1.5, 1.5]) {
    three.draw(node, turned(step));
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
  return {
    name: "1080p frame, pose changed, beside three.js (ms)",
    ours,
    peer,
    ratio: peer / ours,
    target: isSoftware ? 1 : 2,
  };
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
