export const LARGEST_HALF = 65504;

const asHalf = new Float16Array(1);
const asBits = new Uint16Array(asHalf.buffer);

/** The value of each of a half float's bit patterns. */
export const HALF_VALUES: Float32Array = new Float32Array(
  new Float16Array(new Uint16Array(65536).map((_, bits) => bits).buffer),
);

/** The bits of the nearest half float. A finite value stays finite. */
export function halfBits(value: number): number {
  asHalf[0] = Math.abs(value) > LARGEST_HALF && Number.isFinite(value)
    ? Math.sign(value) * LARGEST_HALF
    : value;
  return asBits[0];
}
