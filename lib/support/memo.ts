import { stopping } from "./stop.ts";

/** Remembers a function's result for as long as its argument lives. */
export function memoByIdentity<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key)!;
  };
}

/** Keeps the results that were used most recently. */
export class RecentResults<V> {
  readonly #results = new Map<string, V>();
  #breaks = stopping.breaks;

  constructor(readonly capacity: number) {}

  /** The result under `key`, if it is held. */
  peek(key: string): V | undefined {
    return this.#results.get(key);
  }

  /** The result under `key`, computed if it is not held. A rejected promise is not kept. */
  get(key: string, compute: () => V): V {
    // After a break, a promise that is held may never settle.
    if (this.#breaks !== stopping.breaks) this.#results.clear();
    this.#breaks = stopping.breaks;
    const held = this.#results.has(key);
    const result = held ? this.#results.get(key)! : compute();
    if (!held && result instanceof Promise) result.catch(() => this.#results.delete(key));
    this.#results.delete(key);
    this.#results.set(key, result);
    if (this.#results.size > this.capacity) {
      this.#results.delete(this.#results.keys().next().value!);
    }
    return result;
  }
}
