import type { Sampler, Texture } from "../assets/texture.ts";
import { bytesOf, hashOf } from "../support/hash.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { pack, roundUp } from "../wgsl/layout.ts";
import type { Bindings, Resource } from "../wgsl/link.ts";
import type { ResourceCache } from "./resource_cache.ts";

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

let lastId = 0;
const idOf = memoByIdentity((_: object) => ++lastId);
const packedOnce = memoByIdentity(({ type, name }: Resource) =>
  memoByIdentity((value: object) => pack(type, value, name))
);

/** Turns plain values into GPU resources. */
export class Binder {
  readonly #arenas: Arena[] = [];
  readonly #groups = new RecentResults<GPUBindGroup>(1024);
  readonly #samplers = new RecentResults<GPUSampler>(256);
  /** What this batch has placed in the arenas, so that draws share their uniforms. */
  readonly #placed = new Map<unknown, Map<string, GPUBufferBinding>>();

  constructor(private readonly device: GPUDevice, private readonly cache: ResourceCache) {}

  /** Later bindings take precedence. Frames reuse memory, so an equal group has often been made. */
  group(
    layout: GPUBindGroupLayout,
    resources: readonly Resource[],
    bindings: readonly Bindings[],
  ): GPUBindGroup {
    let key = `${idOf(layout)}`;
    const entries = resources.map((wanted, binding) => {
      const resource = this.#resource(
        wanted,
        bindings.findLast((group) => Object.hasOwn(group, wanted.name))?.[wanted.name],
      );
      key += "buffer" in resource
        ? ` ${idOf(resource.buffer)}+${resource.offset}+${resource.size}`
        : ` ${idOf(resource)}`;
      return { binding, resource };
    });
    return this.#groups.get(key, () => this.device.createBindGroup({ layout, entries }));
  }

  #resource(resource: Resource, value: unknown): GPUBindingResource {
    const { name, type, space } = resource;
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
      const isFixed = typeof value === "object" && Object.isFrozen(value);
      const data = isFixed ? packedOnce(resource)(value!) : pack(type, value, name);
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
        this.device.queue.writeTexture({ texture: uploaded.texture, mipLevel }, bytesOf(data), {
          bytesPerRow: data.byteLength / height,
        }, [width, height])
      );
      return uploaded.view;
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
