// A thread of `picture_pool.ts`. It imports little, so that it starts soon.

import { decodeWithHalvings, type PictureJob } from "./pictures.ts";

self.onmessage = async ({ data: jobs }: MessageEvent<PictureJob[]>) => {
  for (const job of jobs) {
    try {
      const picture = await decodeWithHalvings(job);
      self.postMessage(picture, { transfer: picture.levels.map(({ data }) => data.buffer) });
    } catch (error) {
      self.postMessage(error instanceof Error ? error : new Error(String(error)));
    }
  }
};
