// What BC6H and BC7 share. The tables are those of the Khronos Data Format Specification.

import { readBits } from "./codec.ts";

/** How a block's texels are split into subsets, each with its own pair of endpoints. */
export interface Partition {
  readonly subsets: Uint8Array;
  /** 1 for the one texel of each subset whose index is stored without its top bit. */
  readonly anchors: Uint8Array;
}

/** For each shape: every texel's subset in one bit, then the anchor of the second subset. */
const TWO_SUBSETS = `
  cccc:f 8888:f eeee:f ecc8:f c880:f feec:f fec8:f ec80:f
  c800:f ffec:f fe80:f e800:f ffe8:f ff00:f fff0:f f000:f
  f710:f 008e:2 7100:8 08ce:2 008c:2 7310:8 3100:8 8cce:f
  088c:2 3110:8 6666:2 366c:2 17e8:8 0ff0:8 718e:2 399c:2
  aaaa:f f0f0:f 5a5a:6 33cc:8 3c3c:2 55aa:8 9696:f a55a:f
  73ce:2 13c8:8 324c:2 3bdc:2 6996:2 c33c:f 9966:f 0660:6
  0272:6 04e4:2 4e40:6 2720:8 c936:f 936c:f 39c6:2 639c:2
  9336:f 9cc6:f 817e:f e718:f ccf0:f 0fcc:2 7744:2 ee22:f`;

/** The same in two bits, then the anchors of the second and third subsets. */
const THREE_SUBSETS = `
  aa685050:3f 6a5a5040:38 5a5a4200:f8 5450a0a8:f3 a5a50000:8f a0a05050:3f 5555a0a0:f3 5a5a5050:f8
  aa550000:8f aa555500:8f aaaa5500:6f 90909090:6f 94949494:6f a4a4a4a4:5f a9a59450:3f 2a0a4250:38
  a5945040:3f 0a425054:38 a5a5a500:8f 55a0a0a0:f3 a8a85454:3f 6a6a4040:38 a4a45000:6f 1a1a0500:a8
  0050a4a4:53 aaa59090:8f 14696914:86 69691400:6a a08585a0:8f aa821414:5f 50a4a450:fa 6a5a0200:f8
  a9a58000:8f 5090a0a8:f3 a8a09050:3f 24242424:5a 00aa5500:6a 24924924:a8 24499224:89 50a50a50:fa
  500aa550:f6 aaaa4444:3f 66660000:f8 a5a0a5a0:5f 50a050a0:f3 69286928:f6 44aaaa44:f6 66666600:f8
  aa444444:3f 54a854a8:f3 95809580:5f 96969600:5f a85454a8:5f 80959580:8f aa141414:5f 96960000:af
  aaaa1414:5f a05050a0:af a0a5a5a0:8f 96000000:df 40804080:f3 a9a8a9a8:cf aaaaaa44:3f 2a4a5254:38`;

function parse(table: string, bits: number): Partition[] {
  return table.trim().split(/\s+/).map((entry) => {
    const [pattern, anchors] = entry.split(":");
    const texels = new Uint8Array(16);
    return {
      subsets: texels.map((_, i) => parseInt(pattern, 16) >>> bits * i & (1 << bits) - 1),
      anchors: texels.map((_, i) => Number(i === 0 || anchors.includes(i.toString(16)))),
    };
  });
}

/** By the number of subsets less one, then by shape. */
export const PARTITIONS: readonly (readonly Partition[])[] = [
  parse("0:", 1),
  parse(TWO_SUBSETS, 1),
  parse(THREE_SUBSETS, 2),
];

/** The second endpoint's share of 64, by an index's number of bits and then its value. */
export const WEIGHTS: readonly Uint8Array[] = [0, 1, 2, 3, 4].map((bits) =>
  new Uint8Array(2 ** bits).map((_, index) => Math.round(64 * index / (2 ** bits - 1)))
);

/** Reads a block's 16 indices as weights, and returns the bit position after them. */
export function readWeights(
  bytes: Uint8Array,
  position: number,
  bits: number,
  { anchors }: Partition,
  weights: Uint8Array,
): number {
  const table = WEIGHTS[bits];
  for (let i = 0; i < 16; i++) {
    const count = bits - anchors[i];
    weights[i] = table[readBits(bytes, position, count)];
    position += count;
  }
  return position;
}

export function interpolate(first: number, second: number, weight: number): number {
  return first * (64 - weight) + second * weight + 32 >> 6;
}
