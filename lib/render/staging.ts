/** Room in a shared staging buffer. `bytes` resolves once that buffer has come back. */
export interface Reservation {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly bytes: Promise<ArrayBuffer>;
}

/** Readbacks of up to this size share a buffer. */
export const SMALL_READBACK_BYTES = 2048;
const BUFFER_BYTES = 32768;
const [MOST_IDLE, LARGEST_IDLE_BYTES] = [4, 2 ** 22];

interface Shared {
  readonly buffer: GPUBuffer;
  readonly contents: PromiseWithResolvers<ArrayBuffer>;
  used: number;
}

/** Brings many batches' counters back in one mapping, since mapping a buffer is slow. */
export class SmallReadbacks {
  #open: Shared[] = [];

  constructor(private readonly staging: StagingBuffers) {}

  reserve(size: number): Reservation {
    let shared = this.#open.at(-1);
    if (!shared || shared.used + size > BUFFER_BYTES) {
      shared = {
        buffer: this.staging.take(BUFFER_BYTES),
        contents: Promise.withResolvers(),
        used: 0,
      };
      this.#open.push(shared);
    }
    const offset = (shared.used += size) - size;
    const bytes = shared.contents.promise.then((all) => all.slice(offset, offset + size));
    // A batch that fails never asks for its bytes.
    bytes.catch(() => {});
    return { buffer: shared.buffer, offset, bytes };
  }

  /** Maps what has been reserved. Every batch that writes there must have been submitted. */
  fetch(): void {
    for (const { buffer, contents } of this.#open) {
      contents.resolve(this.staging.read(buffer));
    }
    this.#open = [];
  }
}

/** Buffers that bring bytes back from the GPU. The last few small ones are used again. */
export class StagingBuffers {
  readonly #idle: GPUBuffer[] = [];

  constructor(private readonly device: GPUDevice) {}

  take(size: number): GPUBuffer {
    const index = this.#idle.findIndex((buffer) => buffer.size === size);
    if (index >= 0) return this.#idle.splice(index, 1)[0];
    return this.device.createBuffer({
      size,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
  }

  /** Waits for one, and gives it up for its bytes. */
  async read(buffer: GPUBuffer): Promise<ArrayBuffer> {
    await buffer.mapAsync(GPUMapMode.READ);
    // Deno's mapping is a copy already.
    const bytes = buffer.getMappedRange().transfer();
    buffer.unmap();
    if (buffer.size > LARGEST_IDLE_BYTES) buffer.destroy();
    else if (this.#idle.push(buffer) > MOST_IDLE) this.#idle.shift()!.destroy();
    return bytes;
  }
}
