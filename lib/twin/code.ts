import { compileScript } from "./runtime.ts";

/** A scalar in generated code: a literal, or a variable. Only variables contain `$`. */
export type Atom = string;

/** Whether the twin keeps full precision, or rounds after every step as a GPU does. */
export type Precision = "float64" | "float32";

interface Line {
  readonly text: string;
  /** Set when the line only computes this variable, and so may be dropped. */
  readonly defines?: Atom;
}

const VARIABLE = /\$\w+/g;

export function isConstant(atom: Atom): boolean {
  return !atom.includes("$");
}

export function literal(value: number | boolean): Atom {
  if (Object.is(value, -0)) return "(-0)";
  return typeof value === "number" && value < 0 ? `(${value})` : String(value);
}

/** The number that a constant atom spells. */
export function constantOf(atom: Atom): number {
  return Number(atom.startsWith("(") ? atom.slice(1, -1) : atom);
}

/** The body of one generated function. No name from a shader ever appears in it. */
export class Code {
  readonly #prologue: Line[] = [];
  readonly #lines: Line[] = [];
  readonly #folded = new Map<string, Atom>();
  #names = 0;

  /** `rounder` is the function that rounds to float32 at run time. */
  constructor(readonly precision: Precision, readonly rounder = "Math.fround") {}

  freshName(): string {
    return `$${this.#names++}`;
  }

  /** An atom for a side-effect-free expression. Constants are folded. */
  define(expression: string): Atom {
    if (isConstant(expression)) {
      return this.#folded.getOrInsertComputed(
        expression,
        () => literal(compileScript([], `return ${expression};`)() as number),
      );
    }
    const name = this.freshName();
    this.#lines.push({ text: `var ${name} = ${expression};`, defines: name });
    return name;
  }

  /** A variable that may be assigned to. A `hoisted` one is set before anything else runs. */
  variable(initial: Atom, hoisted = false): Atom {
    const name = this.freshName();
    (hoisted ? this.#prologue : this.#lines).push({ text: `var ${name} = ${initial};` });
    return name;
  }

  emit(text: string): void {
    this.#lines.push({ text });
  }

  /** The code, less the values that nothing uses. Small functions are optimised sooner. */
  toString(): string {
    const used = new Set<string>();
    const kept = [...this.#prologue, ...this.#lines].reverse().filter(({ text, defines }) => {
      if (defines && !used.has(defines)) return false;
      for (const name of text.match(VARIABLE) ?? []) used.add(name);
      return true;
    });
    return kept.reverse().map(({ text }) => text).join("\n");
  }
}
