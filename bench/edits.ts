import { type Change, change, type Frame } from "@twinshade/lab";
import { type Row, timeRounds, timeRow } from "./row.ts";
import type { Stage } from "./stage.ts";
import type { Subject } from "./subject.ts";

/** On a GPU, a parameter's change may take this much longer than a wait for nothing. */
const ALLOWANCE_MILLISECONDS = 2;

/** One change and a reading of its pixels, to a parameter, to a promoted literal and to a term's code. */
export async function benchEdits(stage: Stage, subject: Subject): Promise<Row[]> {
  const { frame, three, isSoftware } = stage;
  const { parts, name } = subject;
  const tintPeer = (value: number): void => three.tint(parts, [value, value, value]);
  const promoted = await frame.with(subject.scaled("benchGain", { benchGain: 1 }));
  const uniformRow = async (
    job: string,
    start: Frame,
    edit: (value: number) => Change,
  ): Promise<Row> => {
    const [ours, peer, wait] = await timeEdits(
      stage,
      subject,
      isSoftware ? 21 : 41,
      start,
      edit,
      tintPeer,
    );
    const target = isSoftware ? 2 : peer / (wait + ALLOWANCE_MILLISECONDS);
    return timeRow(`${job} changed, pixels read, beside three.js`, [ours, peer], target);
  };
  const rows = [
    await uniformRow("parameter", frame, (value) => subject.tinted([value, value, value])),
    await uniformRow(
      "promoted literal",
      promoted,
      (value) => change.parameter("benchGain", value, { parts: name }),
    ),
  ];
  const times = await timeEdits(
    stage,
    subject,
    isSoftware ? 5 : 11,
    frame,
    (value) => subject.scaled(value.toFixed(7)),
    (value) => three.recompile(parts, value),
  );
  return [
    ...rows,
    timeRow("term edited, pixels read, beside three.js", times, isSoftware ? null : 1),
  ];
}

/** Our time, the peer's, and that of a wait for nothing. */
async function timeEdits(
  { three }: Stage,
  { area }: Subject,
  rounds: number,
  start: Frame,
  edit: (value: number) => Change,
  editPeer: (value: number) => void,
): Promise<number[]> {
  const seen: ArrayLike<number>[][] = [[], []];
  // A value that no run has used defeats the drivers' caches on disk. Dark and bright take turns.
  const valueFor = (side: number): number =>
    0.3 + 0.4 * (seen[side].length % 2) + 0.2 * Math.random();
  const jobs = [
    async () => seen[0].push((await start.patch(edit(valueFor(0)))).colors),
    async () => {
      editPeer(valueFor(1));
      three.draw();
      seen[1].push(await three.read(area));
    },
    () => three.finish(),
  ];
  await timeRounds(2, jobs);
  const times = await timeRounds(rounds, jobs);
  for (const sums of seen.map((readings) => readings.map(sumOf))) {
    if (!sums.slice(1).every((sum, i) => i % 2 === 0 ? sum > sums[i] : sum < sums[i])) {
      throw new Error("An edit did not make the pixels darker and brighter in turn.");
    }
  }
  return times;
}

function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}
