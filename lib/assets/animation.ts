import { quat } from "gl-matrix";

/** The keyframes of one property of one node, as glTF stores them. */
export interface Track {
  readonly node: number;
  readonly property: "translation" | "rotation" | "scale" | "weights";
  readonly interpolation: "STEP" | "LINEAR" | "CUBICSPLINE";
  /** In seconds, rising. */
  readonly times: Float32Array;
  /** For a spline each key has an incoming tangent, a value and an outgoing tangent. */
  readonly values: Float32Array;
}

/** A model's keyframed tracks, which `change.animation` samples. */
export interface Animation {
  readonly name: string;
  /** In seconds. */
  readonly duration: number;
  readonly tracks: readonly Track[];
}

/** A track's value at a time. Before its first key and after its last, it holds still. */
export function sampleTrack(
  { property, interpolation, times, values }: Track,
  time: number,
): number[] {
  const perKey = interpolation === "CUBICSPLINE" ? 3 : 1;
  const width = values.length / times.length / perKey;
  const entry = (key: number, offset = 0): number[] => {
    const start = (key * perKey + (perKey >> 1) + offset) * width;
    return [...values.subarray(start, start + width)];
  };
  // Keys are float32, so a time that is typed as a key's must be rounded as that was.
  const key = times.findLastIndex((keyTime) => keyTime <= Math.fround(time));
  if (key < 0 || key === times.length - 1 || interpolation === "STEP") {
    return entry(Math.max(key, 0));
  }

  const span = times[key + 1] - times[key];
  const t = Math.max((time - times[key]) / span, 0);
  const [from, to] = [entry(key), entry(key + 1)];
  if (interpolation === "LINEAR") {
    // Quantised rotations are not of unit length, which the angle between them relies on.
    return property === "rotation"
      ? [...quat.slerp([], quat.normalize([], from), quat.normalize([], to), t)]
      : from.map((value, i) => value + (to[i] - value) * t);
  }
  const [leaving, arriving] = [entry(key, 1), entry(key + 1, -1)];
  return from.map((value, i) =>
    value + (to[i] - value) * t * t * (3 - 2 * t) +
    span * t * (1 - t) * (leaving[i] * (1 - t) - arriving[i] * t)
  );
}
