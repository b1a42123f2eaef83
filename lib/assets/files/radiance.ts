import { Buffer } from "node:buffer";
import { bytesOf } from "../../support/hash.ts";
import { singleImage, type Texture } from "../texture.ts";

export async function decodeRadiance(bytes: Uint8Array): Promise<Texture> {
  const { readHdr } = await import("hdrify");
  // The library leaves missing rows black. Zeros are no valid run, so it reports them if some follow.
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = file.indexOf("\n", file.indexOf("\n\n") + 2) + 1;
  const hasRuns = file[start] === 2 && file[start + 1] === 2;
  const padded = hasRuns ? Buffer.concat([bytes, new Uint8Array(256)]) : bytes;
  const { width, height, data } = readHdr(padded, { headerStrict: false });
  for (let i = 0; i < data.length; i++) if (i % 4 < 3 && data[i] > 0) data[i] = asStored(data[i]);
  return singleImage("rgba32float", { width, height, data: bytesOf(data) });
}

/** The library gives (m + ½) · 2^e / 255. Engines read m · 2^e / 256, which keeps 0 and 1 exact. */
function asStored(value: number): number {
  const unit = 2 ** (Math.floor(Math.log2(510.1 * value)) - 8);
  // This is 2m + 1 with zeros after it, so its lowest set bit is the half.
  const odd = Math.round(510 * value / unit);
  return (odd & odd - 1) * unit / 512;
}
