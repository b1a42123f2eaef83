/** Room in a shared staging buffer. `bytes` resolves once that buffer has come back. */
export interface Reservation {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly bytes: Promise<ArrayBuffer>;
}

/** Readbacks of up to this size share a buffer. */
export const SMALL_READBACK_BYTES = 2048;
const BUFFER_BYTES = 32768;

interface Shared {
  readonly buffer: GPUBuffer;
  readonly contents: PromiseWithResolvers<ArrayBuffer>;
  used: number;
}

/** Brings many batches' counters back in one mapping, since mapping a buffer is slow. */
export class SmallReadbacks {
  #open: Shared[] = [];

  constructor(private readonly device: GPUDevice) {}

  reserve(size: number): Reservation {
    let shared = this.#open.at(-1);
    if (!shared || shared.used + size > BUFFER_BYTES) {
      shared = {
        buffer: stagingBuffer(this.device, BUFFER_BYTES),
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
      contents.resolve(readStaged(buffer, (mapped) => mapped.transfer()));
    }
    this.#open = [];
  }
}

export function stagingBuffer(device: GPUDevice, size: number): GPUBuffer {
  return device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
}

/** Waits for a staging buffer, takes its bytes, and frees it. Deno's mapping is a copy already, so it can be transferred. */
export async function readStaged(
  buffer: GPUBuffer,
  copy: (mapped: ArrayBuffer) => ArrayBuffer,
): Promise<ArrayBuffer> {
  try {
    await buffer.mapAsync(GPUMapMode.READ);
    const bytes = copy(buffer.getMappedRange());
    buffer.unmap();
    return bytes;
  } finally {
    buffer.destroy();
  }
}
