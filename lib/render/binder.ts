import type { Sampler, Texture } from "../assets/texture.ts";
import { bytesOf, hashOf } from "../support/hash.ts";
import { RecentResults } from "../support/memo.ts";
import { pack, roundUp } from "../wgsl/layout.ts";
import type { Resource } from "../wgsl/link.ts";
import type { ResourceCache } from "./resource_cache.ts";

/** Values for a program's resources by name: plain data to upload, or GPU objects. */
export type Bindings = Readonly<Record<string, unknown>>;

/** Data up to this size travels in a shared buffer that each batch fills afresh. */
const SMALL_BYTES = 65536;
const ARENA_BYTES = 4 * SMALL_BYTES;
/** WebGPU's default alignment of a binding's offset. */
const ALIGNMENT = 256;

interface Arena {
  readonly buffer: GPUBuffer;
  readonly bytes: Uint8Array<ArrayBuffer>;
  used: number;
}

/** Turns plain values into GPU resources. */
export class Binder {
  readonly #arenas: Arena[] = [];
  readonly #samplers = new RecentResults<GPUSampler>(256);
  /** What this batch has placed in the arenas, so that draws share their uniforms. */
  readonly #placed = new Map<unknown, Map<string, GPUBufferBinding>>();

  constructor(private readonly device: GPUDevice, private readonly cache: ResourceCache) {}

  resource({ name, type, space }: Resource, value: unknown): GPUBindingResource {
    if (value === undefined) {
      throw new ReferenceError(`Cannot run the shader: nothing is bound to ${name}.`);
    }
    if (value instanceof GPUBuffer) return { buffer: value };
    if (value instanceof GPUTextureView) return value;
    if (space === "handle") {
      return type.kind === "sampler"
        ? this.#sampler(value as Sampler)
        : this.#texture(value as Texture);
    }

    const places = this.#placed.get(value) ?? this.#placed.set(value, new Map()).get(value)!;
    if (!places.has(name)) {
      const data = pack(type, value, name);
      places.set(
        name,
        data.byteLength <= SMALL_BYTES ? this.#place(data) : { buffer: this.upload(data) },
      );
    }
    return places.get(name)!;
  }

  /** A cached buffer with these contents. */
  upload(data: ArrayBufferView): GPUBuffer {
    return this.cache.get(`buffer ${hashOf(data)}`, (allocator) => {
      const buffer = allocator.buffer(data.byteLength);
      this.device.queue.writeBuffer(buffer, 0, bytesOf(data));
      return buffer;
    });
  }

  /** Sends the arenas. The queue orders this after every earlier batch's use of them. */
  flush(): void {
    for (const arena of this.#arenas) {
      if (arena.used > 0) {
        this.device.queue.writeBuffer(arena.buffer, 0, arena.bytes.subarray(0, arena.used));
      }
      arena.used = 0;
    }
    this.#placed.clear();
  }

  #place(data: ArrayBufferView): GPUBufferBinding {
    const size = data.byteLength;
    let arena = this.#arenas.find(({ used }) => used + size <= ARENA_BYTES);
    if (!arena) {
      const { UNIFORM, STORAGE, COPY_DST } = GPUBufferUsage;
      const buffer = this.device.createBuffer({
        size: ARENA_BYTES,
        usage: UNIFORM | STORAGE | COPY_DST,
      });
      this.#arenas.push(arena = { buffer, bytes: new Uint8Array(ARENA_BYTES), used: 0 });
    }
    const offset = arena.used;
    arena.bytes.set(bytesOf(data), offset);
    arena.used += roundUp(size, ALIGNMENT);
    return { buffer: arena.buffer, offset, size };
  }

  #texture(texture: Texture): GPUTextureView {
    return this.cache.get(`texture ${hashOf(texture)}`, (allocator) => {
      const { levels, format, view } = texture;
      const uploaded = allocator.texture({
        format: format === "rgba8unorm" && view === "srgb" ? "rgba8unorm-srgb" : format,
        width: levels[0].width,
        height: levels[0].height,
        mipLevelCount: levels.length,
        usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
      });
      levels.forEach(({ width, height, data }, mipLevel) =>
        this.device.queue.writeTexture({ texture: uploaded, mipLevel }, bytesOf(data), {
          bytesPerRow: data.byteLength / height,
        }, [width, height])
      );
      return uploaded.createView();
    });
  }

  #sampler(sampler: Sampler): GPUSampler {
    const { wrapU, wrapV, magFilter, minFilter, mipFilter } = sampler;
    return this.#samplers.get(hashOf(sampler), () =>
      this.device.createSampler({
        addressModeU: wrapU,
        addressModeV: wrapV,
        magFilter,
        minFilter,
        mipmapFilter: mipFilter === "none" ? "nearest" : mipFilter,
        // A clamp just above zero keeps the first level, and still lets minFilter apply.
        lodMaxClamp: mipFilter === "none" ? 0.25 : undefined,
      }));
  }
}
