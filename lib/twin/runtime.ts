// Helpers that generated code calls, for the operations that JavaScript lacks.

const asFloat = new Float32Array(1);
const asBits = new Uint32Array(asFloat.buffer);
const asHalf = new Float16Array(1);
const asHalfBits = new Uint16Array(asHalf.buffer);

function roundEven(x: number): number {
  const nearest = Math.round(x);
  return nearest - x === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

function countOneBits(x: number): number {
  let count = 0;
  for (; x !== 0; x &= x - 1) count++;
  return count;
}

function reverseBits(x: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed |= (x >>> bit & 1) << 31 - bit;
  return reversed;
}

function extractBits(x: number, offset: number, count: number, isSigned: boolean): number {
  const width = Math.min(count, 32 - Math.min(offset, 32));
  if (width === 0) return 0;
  const top = x << 32 - offset - width;
  return isSigned ? top >> 32 - width : top >>> 32 - width;
}

function insertBits(x: number, bits: number, offset: number, count: number): number {
  const width = Math.min(count, 32 - Math.min(offset, 32));
  const mask = width === 0 ? 0 : -1 >>> 32 - width << offset;
  return x & ~mask | bits << offset & mask;
}

/** The power of two that leaves a fraction in [0.5, 1). */
function exponentOf(x: number): number {
  if (x === 0) return 0;
  const guess = Math.floor(Math.log2(Math.abs(x))) + 1;
  return Math.abs(x) < 2 ** (guess - 1) ? guess - 1 : guess;
}

const RUNTIME = {
  roundEven,
  countOneBits,
  reverseBits,
  extractBits,
  insertBits,
  exponentOf,
  floatToBits: (x: number): number => (asFloat[0] = x, asBits[0]),
  bitsToFloat: (x: number): number => (asBits[0] = x, asFloat[0]),
  halfToBits: (x: number): number => (asHalf[0] = x, asHalfBits[0]),
  bitsToHalf: (x: number): number => (asHalfBits[0] = x, asHalf[0]),
};

/** Compiles JavaScript that may call the helpers by name. */
export function compileScript(parameters: string[], body: string): (...args: unknown[]) => unknown {
  const script = new Function(...Object.keys(RUNTIME), ...parameters, `"use strict";\n${body}`);
  return script.bind(undefined, ...Object.values(RUNTIME));
}
