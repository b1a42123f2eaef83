import { createHash } from "node:crypto";

const known = new WeakMap<object, string>();

/** SHA-256 of text or bytes, in hexadecimal. */
export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The bytes behind a typed array, without copying. */
export function bytesOf(view: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength);
}

/** A 128-bit content hash of plain data. Frozen objects and typed arrays are read only once. */
export function hashOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return digest(spell(value));
  let hash = known.get(value);
  if (hash === undefined) {
    const isView = ArrayBuffer.isView(value);
    hash = digest(isView ? value.constructor.name + sha256(bytesOf(value)) : spellEntries(value));
    if (isView || Object.isFrozen(value)) known.set(value, hash);
  }
  return hash;
}

/** Takes the `hashOf` a typed array from the thread that made it. */
export function adoptHash(view: ArrayBufferView, hash: string): void {
  known.set(view, hash);
}

/** Freezes plain data all the way down, so that its hash can be remembered. */
export function frozen<T>(value: T): T {
  const isOpen = typeof value === "object" && !Object.isFrozen(value) && !ArrayBuffer.isView(value);
  if (isOpen) Object.values(Object.freeze(value as object)).forEach(frozen);
  return value;
}

/** A 128-bit hash of text. */
export function digest(text: string): string {
  return sha256(text).slice(0, 32);
}

function spell(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) && value.length <= 16 ? spellEntries(value) : `#${hashOf(value)}`;
}

function spellEntries(value: object): string {
  if (Array.isArray(value)) return `[${value.map(spell).join()}]`;
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  return `{${entries.map(([key, entry]) => `${spell(key)}:${spell(entry)}`).sort().join()}}`;
}
