import { BC6H_MODES } from "./bc6h_modes.ts";
import { type BlockDecoder, readBits } from "./codec.ts";
import { HALF_VALUES } from "./half.ts";
import { interpolate, PARTITIONS, readWeights } from "./partitions.ts";

/** RGB of each subset's two endpoints. */
const endpoints = new Int32Array(12);
const weights = new Uint8Array(16);

function signExtended(code: number, bits: number): number {
  return code << 32 - bits >> 32 - bits;
}

/** Stretches an endpoint's magnitude from `bits` to `fullBits`, with both extremes kept. */
export function stretch(magnitude: number, bits: number, fullBits: number): number {
  if (bits >= fullBits - 1 || magnitude === 0) return magnitude;
  if (magnitude >= (1 << bits) - 1) return (1 << fullBits) - 1;
  return (2 * magnitude + 1) << fullBits - 1 - bits;
}

export function bc6hDecoder(isSigned: boolean): BlockDecoder {
  return (bytes, at, texels) => {
    const mode = BC6H_MODES[bytes[at] & (bytes[at] & 2 ? 31 : 1)];
    if (!mode) {
      for (let i = 0; i < 64; i += 4) texels.fill(0, i, i + 3);
      return;
    }
    const { bits, laterBits, subsets, runs } = mode;
    let position = 8 * at + mode.codeBits;
    endpoints.fill(0);
    for (let i = 0; i < runs.length; i++) {
      const { field, shift, count } = runs[i];
      endpoints[field] |= readBits(bytes, position, count) << shift;
      position += count;
    }
    // Backwards, so that the first endpoint is still as stored when the others are added to it.
    for (let field = 6 * subsets - 1; field >= 0; field--) {
      let code = endpoints[field];
      if (field >= 3 && laterBits[0] < bits) {
        code = endpoints[field % 3] + signExtended(code, laterBits[field % 3]) & (1 << bits) - 1;
      }
      if (isSigned) code = signExtended(code, bits);
      const size = isSigned ? stretch(Math.abs(code), bits - 1, 15) : stretch(code, bits, 16);
      endpoints[field] = code < 0 ? -size : size;
    }

    const shapeBits = subsets === 2 ? 5 : 0;
    const partition = PARTITIONS[subsets - 1][readBits(bytes, position, shapeBits)];
    readWeights(bytes, position + shapeBits, 5 - subsets, partition, weights);
    const shift = isSigned ? 5 : 6;
    for (let i = 0; i < 16; i++) {
      for (let k = 0, e = 6 * partition.subsets[i]; k < 3; k++, e++) {
        const mixed = interpolate(endpoints[e], endpoints[e + 3], weights[i]);
        // The factor brings the full range down to that of a finite half's bits.
        texels[4 * i + k] =
          HALF_VALUES[mixed < 0 ? 0x8000 | -mixed * 31 >> shift : mixed * 31 >> shift];
      }
    }
  };
}
