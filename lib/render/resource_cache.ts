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

/** GPU memory as a bounded cache: whatever is evicted is made again when it is next asked for. */
export class ResourceCache {
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry>();
  /** Evicted objects, kept for a batch or two because frames ask for the same shapes again. */
  #spares: Allocation[] = [];
  #madeInBatch: string[] = [];
  #batch = 0;
  #bytes = 0;

  constructor(private readonly device: GPUDevice, readonly budget: number) {}

  /** What the entries hold. It exceeds the budget only by what one batch uses. */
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
      for (const { bytes } of allocations) this.#bytes += bytes;
      return value;
    } catch (error) {
      for (const { resource } of allocations) resource.destroy();
      throw error;
    }
  }

  /** Ends a batch. If it failed, nothing that it made can be trusted. */
  endBatch(succeeded: boolean): void {
    const evicted: Allocation[] = [];
    const evict = (key: string): void => {
      const { allocations } = this.#entries.get(key)!;
      this.#entries.delete(key);
      for (const { bytes } of allocations) this.#bytes -= bytes;
      evicted.push(...allocations);
    };
    if (!succeeded) this.#madeInBatch.forEach(evict);
    this.#madeInBatch = [];
    for (const [key, { usedIn }] of this.#entries) {
      if (this.#bytes <= this.budget || usedIn === this.#batch) break;
      evict(key);
    }
    let room = succeeded ? this.budget / 4 : -1;
    this.#spares = [...evicted, ...this.#spares].filter(({ bytes, resource }) => {
      if ((room -= bytes) < 0) resource.destroy();
      return room >= 0;
    });
    this.#batch++;
  }

  /** Frees everything. */
  destroy(): void {
    const held = [...this.#entries.values()].flatMap(({ allocations }) => allocations);
    for (const { resource } of [...held, ...this.#spares]) resource.destroy();
  }

  /** A spare serves only the same purpose again, so that the same bind groups keep coming round. */
  #allocator(kind: string, allocations: Allocation[]): Allocator {
    const take = <R extends GPUBuffer | GPUTexture>(
      form: string,
      bytes: number,
      create: () => R,
    ): R => {
      const shape = `${kind} ${allocations.length} ${form}`;
      const index = this.#spares.findIndex((spare) => spare.shape === shape);
      const allocation = index < 0
        ? { shape, bytes, resource: create() }
        : this.#spares.splice(index, 1)[0];
      allocations.push(allocation);
      return allocation.resource as R;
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
