// Pictures that are asked for together are shared out among threads, if there is enough to share.

import { ImageUtils } from "@gltf-transform/core";
import { adoptHash } from "../../support/hash.ts";
import { decodeWithHalvings, type Picture, type PictureJob } from "./pictures.ts";

interface Request extends PromiseWithResolvers<Picture> {
  readonly job: PictureJob;
  readonly texels: number;
}

/** These take about as long to decode as a thread takes to start. */
const TEXELS_FOR_A_THREAD = 2 ** 22;
/** Each start also holds up this thread. */
const MOST_THREADS = 8;
/** For a file whose header is not read. */
const USUAL_TEXELS_PER_BYTE = 8;

const waiting: Request[] = [];

/** `decodeWithHalvings`. The work begins once the code that is now running awaits. */
export function decodePicture(job: PictureJob): Promise<Picture> {
  waiting.push({ ...Promise.withResolvers(), job, texels: texelsIn(job) });
  queueMicrotask(() => shareOut(waiting.splice(0)));
  return waiting.at(-1)!.promise;
}

function texelsIn({ bytes, type }: PictureJob): number {
  try {
    const [width, height] = ImageUtils.getSize(bytes, type)!;
    return width * height;
  } catch {
    return bytes.length * USUAL_TEXELS_PER_BYTE;
  }
}

function shareOut(requests: Request[]): void {
  const worth = Math.floor(
    requests.reduce((sum, { texels }) => sum + texels, 0) / TEXELS_FOR_A_THREAD,
  );
  if (worth < 2) {
    for (const { job, resolve } of requests) resolve(decodeWithHalvings(job));
    return;
  }
  const length = Math.min(worth, requests.length, navigator.hardwareConcurrency, MOST_THREADS);
  const shares = Array.from({ length }, () => ({ texels: 0, requests: [] as Request[] }));
  for (const request of requests.sort((a, b) => b.texels - a.texels)) {
    const least = shares.reduce((a, b) => b.texels < a.texels ? b : a);
    least.texels += request.texels;
    least.requests.push(request);
  }
  for (const share of shares) decodeInThread(share.requests);
}

/** The thread ends with its work, which frees the decoders' memory too. */
function decodeInThread(requests: Request[]): void {
  const worker = new Worker(new URL("./picture_worker.ts", import.meta.url), { type: "module" });
  // A view would take all of its buffer along, and that may be a whole GLB.
  worker.postMessage(requests.map(({ job }) => ({ ...job, bytes: new Uint8Array(job.bytes) })));
  worker.onmessage = ({ data }: MessageEvent<{ picture: Picture; hashes: string[] } | Error>) => {
    const { resolve, reject } = requests.shift()!;
    if (requests.length === 0) worker.terminate();
    if (data instanceof Error) return reject(data);
    data.picture.levels.forEach((level, mip) => adoptHash(level.data, data.hashes[mip]));
    resolve(data.picture);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    worker.terminate();
    for (const { reject } of requests) reject(new Error(event.message));
  };
}
