// What two sides are compared on: a material's terms, and what goes into and comes out of it.

import { isFloatScalar, typeToString } from "wesl/core";
import { MaterialShader } from "../../scene/material_shader.ts";
import { memoByIdentity } from "../../support/memo.ts";
import { generatedModule } from "../../wgsl/modules.ts";
import { type Term, withIterations } from "../../wgsl/terms.ts";
import { scalarsOf, signatureOf, typeText } from "../../wgsl/types.ts";

export type Role = MaterialShader["roles"][number];

/** One term in one iteration of the loops around it. */
export interface Step {
  readonly term: Term;
  readonly iterations: readonly number[];
  readonly role: Role;
  readonly kind: "surface" | "term" | "result";
  /** A term's address, or `surface`, or such as `shade()` for what a function returns. */
  readonly name: string;
  /** For each scalar. */
  readonly isReal: readonly boolean[];
}

/** The scalars of each step that executed at one fragment. */
export type Trace = Map<Step, number[]>;

const WRAPPERS = "package::traced";

/** The same material, in which each function's argument and result are terms too. */
export const tracedShader: (shader: MaterialShader) => MaterialShader = memoByIdentity(
  ({ shader: { modules, entries }, roles, program }) => {
    const wrappers = roles.map((role, i) => {
      const { parameters: [given], result } = signatureOf(program.entries[i], program);
      return `fn ${role}(given: ${typeText(given)}) -> ${typeText(result)} {
        let surface = given; let result = ${entries[i]}(surface); return result; }`;
    });
    return new MaterialShader({
      modules: { ...modules, [WRAPPERS]: generatedModule(...wrappers) },
      entries: roles.map((role) => `${WRAPPERS}::${role}`),
    }, roles);
  },
);

function stepOf(term: Term, iterations: readonly number[]): Step {
  const [, role, own, inner] = term.address.match(/^(\w+)\.(surface|result)(?:\/(.*))?$/)!;
  return {
    term,
    iterations,
    role: role as Role,
    kind: inner ? "term" : own as Step["kind"],
    name: inner ? withIterations(inner, iterations) : own === "surface" ? own : `${role}()`,
    isReal: scalarsOf(term.type).map(({ type }) => isFloatScalar(type)),
  };
}

/** A term's address without its iterations. */
export function nameOfTerm(term: Term): string {
  return stepOf(term, []).name;
}

/** The steps of one traced shader. Each is made once, so that traces can be keyed by them. */
export class Steps {
  readonly #known: Map<string, Step>[];

  constructor(readonly terms: readonly Term[]) {
    this.#known = terms.map(() => new Map());
  }

  at(index: number, iterations: ArrayLike<number>): Step {
    const term = this.terms[index];
    let key = "";
    for (let depth = 0; depth < term.loopDepth; depth++) key += `${iterations[depth]} `;
    let step = this.#known[index].get(key);
    if (!step) {
      step = stepOf(term, Array.from(iterations).slice(0, term.loopDepth));
      this.#known[index].set(key, step);
    }
    return step;
  }

  /** For each of another shader's terms, the index of the one with its address and type, if any. */
  match(others: readonly Term[]): (number | undefined)[] {
    const key = ({ address, type }: Term): string => `${address} ${typeToString(type)}`;
    const indices = new Map(this.terms.map((term, index) => [key(term), index]));
    return others.map((term) => indices.get(key(term)));
  }
}

/** Orders steps as they would execute, with a loop's iterations in turn. */
export function byDataflow(a: Step, b: Step): number {
  const [first, second] = [a, b].map(({ term: { loopSlots, slot }, iterations }) => [
    ...loopSlots.flatMap((start, depth) => [start, iterations[depth]]),
    slot,
  ]);
  const at = first.findIndex((place, i) => place !== second[i]);
  return at < 0 ? 0 : first[at] - second[at];
}
