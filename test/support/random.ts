import { createHash } from "node:crypto";

/** A seeded stream of choices. */
export class Random {
  #words: number[] = [];
  #block = 0;

  constructor(private readonly seed: number) {}

  /** An unsigned 32-bit number. */
  word(): number {
    if (this.#words.length === 0) {
      const digest = createHash("sha512").update(`${this.seed} ${this.#block++}`).digest();
      this.#words = [...new Uint32Array(new Uint8Array(digest).buffer)];
    }
    return this.#words.pop()!;
  }

  between(low: number, high: number): number {
    return Math.fround(low + (high - low) * this.word() / 2 ** 32);
  }

  below(count: number): number {
    return Math.floor(count * this.word() / 2 ** 32);
  }

  of<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  list<T>(length: number, make: () => T): T[] {
    return Array.from({ length }, make);
  }
}
