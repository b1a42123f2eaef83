/** Makes the GPU objects of one cache entry. They may hold old contents. */
export interface Allocator {
  buffer(bytes: number): GPUBuffer;
  texture(
    descriptor: GPUTextureDescriptor,
    bytes: number,
    dimension?: GPUTextureViewDimension,
  ): ViewedTexture;
}

/** A texture, and a view of the whole of it. */
export interface ViewedTexture {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
}

interface Allocation {
  readonly shape: string;
  readonly bytes: number;
  readonly resource: GPUBuffer | GPUTexture;
}

interface Entry {
  readonly value: unknown;
  readonly allocations: readonly Allocation[];
  usedIn: number;
}

const views = new WeakMap<GPUTexture, GPUTextureView>();

/** Evicted objects may take this share of the budget more, since frames ask for the same shapes again. */
const SPARE_SHARE = 1 / 8;

/** GPU memory as a bounded cache: whatever is evicted is made again when it is next asked for. */
export class ResourceCache {
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry>();
  /** Oldest first. */
  readonly #spares: Allocation[] = [];
  #madeInBatch: string[] = [];
  #batch = 0;
  #bytes = 0;

  constructor(private readonly device: GPUDevice, public budget: number) {}

  /** What the entries hold. It exceeds the budget only by what two batches use. */
  get bytes(): number {
    return this.#bytes;
  }

  /** The entry under `key`, if it is held. It is then safe until the batch ends. */
  peek<T>(key: string): T | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    if (entry.usedIn !== this.#batch) {
      entry.usedIn = this.#batch;
      this.#entries.delete(key);
      this.#entries.set(key, entry);
    }
    return entry.value as T;
  }

  /** A key's first word says what kind of thing it holds. */
  get<T>(key: string, make: (allocator: Allocator) => T): T {
    const held = this.peek<T>(key);
    if (held !== undefined) return held;
    const allocations: Allocation[] = [];
    try {
      const value = make(this.#allocator(key.split(" ", 1)[0], allocations));
      this.#entries.set(key, { value, allocations, usedIn: this.#batch });
      this.#madeInBatch.push(key);
      return value;
    } catch (error) {
      this.#bytes -= bytesIn(allocations);
      for (const { resource } of allocations) resource.destroy();
      throw error;
    }
  }

  /** Ends a batch. If it failed, nothing that it made can be trusted. */
  endBatch(succeeded: boolean): void {
    if (!succeeded) this.#madeInBatch.forEach((key) => this.#evict(key));
    this.#madeInBatch = [];
    this.#evictDownTo(this.budget, this.#batch);
    this.#trimSpares(succeeded ? this.budget * (1 + SPARE_SHARE) : 0);
    this.#batch++;
  }

  /** Frees everything. */
  destroy(): void {
    for (const key of this.#entries.keys()) this.#evict(key);
    this.#trimSpares(0);
  }

  #evict(key: string): void {
    const { allocations } = this.#entries.get(key)!;
    this.#entries.delete(key);
    this.#bytes -= bytesIn(allocations);
    this.#spares.push(...allocations);
  }

  /** Evicts nothing that has been used since a batch. */
  #evictDownTo(bytes: number, batch: number): void {
    for (const [key, { usedIn }] of this.#entries) {
      if (this.#bytes <= bytes || usedIn >= batch) break;
      this.#evict(key);
    }
  }

  /** Frees spares until they and the entries take no more than this. */
  #trimSpares(bytes: number): void {
    let excess = this.#bytes + bytesIn(this.#spares) - bytes;
    while (excess > 0 && this.#spares.length > 0) {
      const spare = this.#spares.shift()!;
      spare.resource.destroy();
      excess -= spare.bytes;
    }
  }

  /** Room is made first, so that the driver can use the same memory again. */
  #take(shape: string, bytes: number, create: () => Allocation["resource"]): Allocation {
    // What the last batch used, this one may be about to ask for.
    this.#evictDownTo(this.budget - bytes, this.#batch - 1);
    const index = this.#spares.findIndex((spare) => spare.shape === shape);
    if (index < 0) this.#trimSpares(this.budget * (1 + SPARE_SHARE) - bytes);
    const allocation = index < 0
      ? { shape, bytes, resource: create() }
      : this.#spares.splice(index, 1)[0];
    this.#bytes += bytes;
    return allocation;
  }

  /** A spare serves only the same purpose again, so that the same bind groups keep coming round. */
  #allocator(kind: string, allocations: Allocation[]): Allocator {
    const take = <R extends GPUBuffer | GPUTexture>(
      form: string,
      bytes: number,
      create: () => R,
    ): R => {
      allocations.push(this.#take(`${kind} ${allocations.length} ${form}`, bytes, create));
      return allocations.at(-1)!.resource as R;
    };
    const { STORAGE, INDEX, INDIRECT, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const usage = STORAGE | INDEX | INDIRECT | COPY_SRC | COPY_DST;
    return {
      buffer: (size) => {
        const limit = this.device.limits.maxStorageBufferBindingSize;
        if (size > limit) {
          throw new RangeError(`Cannot bind a buffer of ${size} bytes: the limit is ${limit}.`);
        }
        return take(
          String(size),
          size,
          () => this.device.createBuffer({ size, usage }),
        );
      },
      texture: (descriptor, bytes, dimension = "2d") => {
        const texture = take(
          JSON.stringify(descriptor) + dimension,
          bytes,
          () => this.device.createTexture(descriptor),
        );
        if (!views.has(texture)) views.set(texture, texture.createView({ dimension }));
        return { texture, view: views.get(texture)! };
      },
    };
  }
}

function bytesIn(allocations: readonly Allocation[]): number {
  return allocations.reduce((sum, { bytes }) => sum + bytes, 0);
}
