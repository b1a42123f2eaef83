// Plants single faults in the sample, and counts how often diagnosis ranks the true one first.

import { type Change, change, type Frame, openLab } from "@twinshade/lab";
import { scramble } from "../lib/support/statistics.ts";

const FAULTS = 30;
/** A fault that alters fewer pixels than this by 1% is drawn again: nothing could find it. */
const FEWEST_PIXELS = 100;

const lab = await openLab();
const frame = await lab.render(await lab.sample({ size: [480, 480] }));
const elsewhere = await frame.with(change.camera({ position: [-0.5, 0.62, 1.5] }));
const folder = await Deno.makeTempDir();
const reference = await lab.capture(await elsewhere.plant({ folder }));
await Deno.remove(folder, { recursive: true });
const right = (await frame.linear()).data;

function faultOf(seed: number): Change | undefined {
  const oneOf = <T>(items: readonly T[], k: number): T =>
    items[scramble(7, seed, k) % items.length];
  const materials = Map.groupBy(frame.scene.parts, ({ materialName }) => materialName);
  const [parts, [{ material }]] = oneOf([...materials], 0);
  if (Object.keys(material.slots).length === 0) return undefined;
  const [slot, { texture, sampler, flipGreen }] = oneOf(Object.entries(material.slots), 1);
  const mipFilter = sampler.mipFilter === "linear" ? "nearest" : "linear";
  return oneOf([
    change.mapping(slot, { flipGreen: !flipGreen }, { parts }),
    change.mapping(slot, { transform: [1, 0, 0, -1, 0, 1] }, { parts }),
    change.view(slot, texture.view === "srgb" ? "linear" : "srgb", { parts }),
    change.sampler(slot, { mipFilter: oneOf([mipFilter, "none"] as const, 3) }, { parts }),
    change.sampler(slot, { bias: sampler.bias + oneOf([-2, -1, 1, 2], 3) }, { parts }),
    change.axes(slot, oneOf(["+x +y +z", "-x +z +y", "+z -y +x"], 3), { parts }),
  ], 2);
}

async function alteredPixels(other: Frame): Promise<number> {
  const { data } = await other.linear();
  return right.filter((green, at) => at % 4 === 1 && Math.abs(data[at] - green) > 0.01 * green)
    .length;
}

const rows: { fault: string; reference: boolean; own: boolean }[] = [];
for (let seed = 0; rows.length < FAULTS; seed++) {
  const fault = faultOf(seed);
  // Not every fault applies to every slot: a 2D map has no axes.
  const baseline = fault && await frame.with(fault).catch(() => undefined);
  if (!baseline || rows.some((row) => row.fault === fault.name)) continue;
  if (await alteredPixels(baseline) < FEWEST_PIXELS) continue;
  const isFound = async (camera: "reference" | "own"): Promise<boolean> => {
    const { changes: [first] } = await lab.diagnose({ reference, baseline, camera });
    return await alteredPixels(await baseline.with(first)) === 0;
  };
  const found = { reference: await isFound("reference"), own: await isFound("own") };
  rows.push({ fault: fault.name, ...found });
}
console.table(rows);
for (const camera of ["reference", "own"] as const) {
  console.log(`camera: "${camera}": ${rows.filter((row) => row[camera]).length} of ${FAULTS}`);
}
console.log(`On ${lab.adapter}`);
