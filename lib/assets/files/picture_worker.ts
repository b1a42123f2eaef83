// A thread of `picture_pool.ts`. It imports little, so that it starts soon.

import { hashOf } from "../../support/hash.ts";
import { decodeWithHalvings, type PictureJob } from "./pictures.ts";

self.onmessage = async ({ data: jobs }: MessageEvent<PictureJob[]>) => {
  for (const job of jobs) {
    try {
      const picture = await decodeWithHalvings(job);
      // A texture that is drawn is hashed, and here that is done in parallel.
      const hashes = picture.levels.map(({ data }) => hashOf(data));
      const transfer = picture.levels.map(({ data }) => data.buffer);
      self.postMessage({ picture, hashes }, { transfer });
    } catch (error) {
      self.postMessage(error instanceof Error ? error : new Error(String(error)));
    }
  }
};
