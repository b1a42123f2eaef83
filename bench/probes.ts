// Times reading, indexing and walking probe fields. They have no peer, so this is no row of the task.

import { decodeProbes, encodeProbes, ProbeField, type Vec3, walkProbes } from "@twinshade/lab";

const SPACING = 3;
const ROUNDS = 5;
const PATH = Array.from({ length: 10_000 }, (_, i) => ({
  time: i / 60,
  position: [i / 30, 1, i / 40] as const,
}));

/** The median, in milliseconds. */
function time(work: () => unknown): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1]);
}

console.table([17_500, 200_000].map((count) => {
  const side = Math.ceil(Math.sqrt(count));
  const probes = Array.from({ length: count }, (_, i) => ({
    position: [SPACING * (i % side), i % 4, SPACING * Math.floor(i / side)] as const,
    rows: Array<Vec3>(9).fill([0.1, 0.2, i / count]),
  }));
  const bytes = encodeProbes(probes);
  const read = decodeProbes(bytes);
  const field = new ProbeField(read);
  return {
    probes: count,
    "read (ms)": time(() => decodeProbes(bytes)),
    "index (ms)": time(() => new ProbeField(read)),
    "walk 10,000 frames (ms)": time(() => walkProbes(field, PATH)),
  };
}));
