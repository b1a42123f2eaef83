import { stopping } from "./stop.ts";

/** Remembers a function's result for as long as its argument lives. */
export function memoByIdentity<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key)!;
  };
}

/** Keeps the results that were used most recently, up to a total weight. */
export class RecentResults<V> {
  readonly #results = new Map<string, { result: V; weight: number }>();
  #weight = 0;
  #breaks = stopping.breaks;

  constructor(readonly capacity: number) {}

  /** The result under `key`, if it is held. */
  peek(key: string): V | undefined {
    return this.#results.get(key)?.result;
  }

  /**
   * The result under `key`, computed if it is not held. A rejected promise is not kept. It weighs at
   * least 1, and however large, leaves room for one other.
   */
  get(key: string, compute: () => V, weight = 1): V {
    // After a break, a promise that is held may never settle.
    if (this.#breaks !== stopping.breaks) {
      this.#results.clear();
      this.#weight = 0;
    }
    this.#breaks = stopping.breaks;
    const held = this.#results.get(key);
    const entry = held ??
      { result: compute(), weight: Math.max(1, Math.floor(Math.min(weight, this.capacity / 2))) };
    if (!held && entry.result instanceof Promise) entry.result.catch(() => this.#drop(key));
    this.#drop(key);
    this.#results.set(key, entry);
    this.#weight += entry.weight;
    while (this.#weight > this.capacity) this.#drop(this.#results.keys().next().value!);
    return entry.result;
  }

  #drop(key: string): void {
    this.#weight -= this.#results.get(key)?.weight ?? 0;
    this.#results.delete(key);
  }
}
