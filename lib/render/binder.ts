import { effectiveSampler, type Sampler } from "../assets/sampler.ts";
import type { Texture } from "../assets/texture.ts";
import { bytesOf, hashOf } from "../support/hash.ts";
import { memoByIdentity, RecentResults } from "../support/memo.ts";
import { pack, roundUp, wordViews } from "../wgsl/layout.ts";
import type { Bindings, Resource } from "../wgsl/link.ts";
import type { ResourceCache, ViewedTexture } from "./resource_cache.ts";
import { uploadTexture } from "./texture_upload.ts";

/** Data up to this size travels in a shared buffer that each batch fills afresh. */
const SMALL_BYTES = 65536;
const ARENA_BYTES = 4 * SMALL_BYTES;
/** WebGPU's default alignment of a binding's offset. */
const ALIGNMENT = 256;
/** The passes that are redone in place. The others fill from the first arena. */
const FIRST_ARENAS = { shading: 1, store: 2, metrics: 3 };

interface Arena {
  readonly buffer: GPUBuffer;
  readonly words: Uint32Array<ArrayBuffer>;
  used: number;
}

/** A GPU resource, and a number that is the same whenever the resource is. */
interface Bound {
  readonly resource: GPUBindingResource;
  readonly id: number;
}

/** Bind groups by the ids of their layout and resources, one level for each. */
interface GroupTree {
  readonly below: Map<number, GroupTree>;
  group?: GPUBindGroup;
}

/** With so many, the tree starts afresh. */
const MOST_GROUPS = 2048;

let lastId = 0;
const idOf = memoByIdentity((_: object) => ++lastId);
const packedOnce = memoByIdentity(({ type, name }: Resource) =>
  memoByIdentity((value: object) => pack(type, value, name))
);

const textureKey = memoByIdentity((texture: Texture) => `texture ${hashOf(texture)}`);

function whole(given: GPUBuffer | GPUTextureView | GPUSampler): Bound {
  return { resource: given instanceof GPUBuffer ? { buffer: given } : given, id: idOf(given) };
}

function branchOf({ below }: GroupTree, id: number): GroupTree {
  return below.get(id) ?? below.getOrInsert(id, { below: new Map() });
}

function valueOf(name: string, bindings: readonly Bindings[]): unknown {
  for (let i = bindings.length - 1; i >= 0; i--) {
    const value = bindings[i][name];
    if (value !== undefined) return value;
  }
  throw new ReferenceError(`Cannot run the shader: nothing is bound to ${name}.`);
}

/** Turns plain values into GPU resources. */
export class Binder {
  readonly #arenas: Arena[] = [];
  readonly #groups: GroupTree = { below: new Map() };
  readonly #samplers = new RecentResults<GPUSampler>(256);
  /** What this section of the batch has made of each value, by name, so that draws share their uniforms. */
  readonly #bound = new Map<string, Map<unknown, Bound>>();
  /** The arena from which this section of the batch fills. */
  #firstArena = 0;
  /** How many bind groups have been made. */
  groupsMade = 0;

  constructor(private readonly device: GPUDevice, private readonly cache: ResourceCache) {}

  /** Later bindings take precedence. Frames reuse memory, so an equal group has often been made. */
  group(
    layout: GPUBindGroupLayout,
    resources: readonly Resource[],
    bindings: readonly Bindings[],
  ): GPUBindGroup {
    let node = branchOf(this.#groups, idOf(layout));
    for (const wanted of resources) node = branchOf(node, this.#find(wanted, bindings).id);
    if (node.group) return node.group;
    if (++this.groupsMade % MOST_GROUPS === 0) this.#groups.below.clear();
    const entries = resources.map((wanted, binding) => ({
      binding,
      resource: this.#find(wanted, bindings).resource,
    }));
    return node.group = this.device.createBindGroup({ layout, entries });
  }

  /** Takes the room in the arenas that `group` would. */
  reserve(resources: readonly Resource[], bindings: readonly Bindings[]): void {
    for (const wanted of resources) if (wanted.space !== "handle") this.#find(wanted, bindings);
  }

  #find(resource: Resource, bindings: readonly Bindings[]): Bound {
    const value = valueOf(resource.name, bindings);
    const known = this.#bound.get(resource.name) ??
      this.#bound.getOrInsert(resource.name, new Map());
    return known.get(value) ?? known.getOrInsert(value, this.#make(resource, value));
  }

  #make(resource: Resource, value: unknown): Bound {
    const { name, type, space } = resource;
    if (value instanceof GPUBuffer || value instanceof GPUTextureView) return whole(value);
    if (space === "handle") {
      return whole(
        type.kind === "sampler"
          ? this.#sampler(value as Sampler)
          : this.texture(value as Texture).view,
      );
    }
    const isFixed = typeof value === "object" && Object.isFrozen(value);
    const data = isFixed ? packedOnce(resource)(value!) : pack(type, value, name);
    return data.byteLength <= SMALL_BYTES ? this.#place(data) : whole(this.upload(data));
  }

  /** A cached buffer with these contents. */
  upload(data: ArrayBufferView): GPUBuffer {
    return this.cache.get(`buffer ${hashOf(data)}`, (allocator) => {
      const buffer = allocator.buffer(data.byteLength);
      this.write(buffer, data);
      return buffer;
    });
  }

  /** Fills a buffer before any of this batch's work runs. */
  write(buffer: GPUBuffer, data: ArrayBufferView): void {
    this.device.queue.writeBuffer(buffer, 0, bytesOf(data));
  }

  /** Places what follows in an arena of its own, so that it lies alike whichever passes came before. */
  startSection(section: keyof typeof FIRST_ARENAS): void {
    this.#firstArena = FIRST_ARENAS[section];
    this.#bound.clear();
  }

  /** Sends the arenas. The queue orders this after every earlier batch's use of them. */
  flush(): void {
    for (const arena of this.#arenas) {
      if (arena.used > 0) {
        this.device.queue.writeBuffer(arena.buffer, 0, arena.words.subarray(0, arena.used / 4));
      }
      arena.used = 0;
    }
    this.#firstArena = 0;
    this.#bound.clear();
  }

  #place(data: ArrayBufferView): Bound {
    const size = data.byteLength;
    const find = (): Arena | undefined =>
      this.#arenas.find(({ used }, i) => i >= this.#firstArena && used + size <= ARENA_BYTES);
    let arena = find();
    for (; !arena; arena = find()) {
      const { UNIFORM, STORAGE, COPY_DST } = GPUBufferUsage;
      const buffer = this.device.createBuffer({
        size: ARENA_BYTES,
        usage: UNIFORM | STORAGE | COPY_DST,
      });
      this.#arenas.push({ buffer, words: new Uint32Array(ARENA_BYTES / 4), used: 0 });
    }

    const offset = arena.used;
    arena.words.set(data instanceof Uint32Array ? data : wordViews(data).u32, offset / 4);
    arena.used += roundUp(size, ALIGNMENT);
    return {
      resource: { buffer: arena.buffer, offset, size },
      id: -((this.#arenas.indexOf(arena) * SMALL_BYTES + size) * ARENA_BYTES / ALIGNMENT +
        offset / ALIGNMENT),
    };
  }

  /** The cached GPU texture with this one's contents. */
  texture(texture: Texture): ViewedTexture {
    return this.cache.get(
      textureKey(texture),
      (allocator) => uploadTexture(this.device, allocator, texture),
    );
  }

  #sampler(sampler: Sampler): GPUSampler {
    return this.#samplers.get(hashOf(sampler), () => {
      const { wrapU, wrapV, magFilter, minFilter, mipFilter, minLod, maxLod, anisotropy } =
        effectiveSampler(sampler);
      return this.device.createSampler({
        addressModeU: wrapU,
        addressModeV: wrapV,
        magFilter,
        minFilter,
        mipmapFilter: mipFilter,
        lodMinClamp: minLod,
        lodMaxClamp: maxLod,
        maxAnisotropy: anisotropy,
      });
    });
  }
}
