import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { texelsOf, type Texture } from "@twinshade/lab";
import { decodeImage } from "dds-ktx-parser";
import { type Row, timeInTurns } from "./row.ts";

const SIDE = 512;

/** Decoding BC7 on one core, beside `dds-ktx-parser`. The blocks are noise, in all eight modes. */
export async function benchBlocks(): Promise<Row> {
  const noise = createHash("shake128", { outputLength: SIDE * SIDE }).digest();
  const data = new Uint8Array(noise).map((byte, i) =>
    i % 16 === 0 ? (byte << 1 | 1) << i / 16 % 8 : byte
  );
  const shape = { width: SIDE, height: SIDE };
  const texture: Texture = {
    format: "bc7-rgba-unorm",
    kind: "2d",
    layers: 1,
    view: "linear",
    levels: [{ ...shape, data }],
  };
  const decodeOurs = (): Float32Array => texelsOf(texture).data;
  const decodePeer = (): Uint8Array =>
    decodeImage(Buffer.from(data), "BC7", { offset: 0, length: data.length, shape });

  const [ours, peer] = await timeInTurns(decodeOurs, decodePeer);
  const expected = decodePeer();
  if (!decodeOurs().every((value, i) => Math.round(255 * value) === expected[i])) {
    throw new Error("The two BC7 decoders did not give the same texels.");
  }
  return {
    name: "BC7, 512×512, decoded, beside dds-ktx-parser (ms)",
    ours,
    peer,
    ratio: peer / ours,
    target: 2,
  };
}
