import type * as wesl from "wesl/core";
import { memoByIdentity } from "../support/memo.ts";
import { nameDistance, suggestion } from "../support/names.ts";
import { type Outline, outlineEntries } from "./outline.ts";
import { nameOf, type Program } from "./program.ts";

/** How well a function is grounded: in the source, in our reading of it, or only in looks. */
export type Provenance = "evidence" | "adaptation" | "compensation" | "unstated";

/** One call on the way from an entry down to a term. */
export interface Step {
  readonly caller: wesl.FnElem;
  readonly call: wesl.FunctionCallExpression;
}

/** One `let`, reached by one chain of calls. */
export interface Term {
  /** Such as `cloth.endpoints/clothEndpoints.gate`. `[i]` marks each loop on the way. */
  readonly address: string;
  readonly type: wesl.Type;
  readonly slot: number;
  readonly loopDepth: number;
  /** The first slot inside each loop on the way, outermost first. */
  readonly loopSlots: readonly number[];
  readonly path: readonly Step[];
  readonly owner: wesl.FnElem;
  readonly statement: wesl.LetElem;
}

const GRADES = ["evidence", "adaptation", "compensation"] as const;

/** The grade that a comment above a function opens with, such as `// Evidence: …`, and what follows it. */
export function gradeOf(fn: wesl.FnElem): { provenance: Provenance; basis: string | null } {
  const comments = (fn.commentsBefore ?? [])
    .map(({ srcModule, start, end }) => srcModule.src.slice(start + 2, end).trim());
  for (const provenance of GRADES) {
    const first = comments.findIndex((line) => line.toLowerCase().startsWith(`${provenance}:`));
    if (first < 0) continue;
    return {
      provenance,
      basis: comments.slice(first).join(" ").slice(provenance.length + 1).trim(),
    };
  }
  return { provenance: "unstated", basis: null };
}

/** Every term of a program, each after those that it is computed from. */
export const termsOf: (program: Program) => readonly Term[] = memoByIdentity((program) => {
  const terms: Term[] = [];
  function collect(
    { fn, sites }: Outline,
    prefix: string,
    base: number,
    outerLoops: readonly number[],
    path: Step[],
  ): void {
    for (const site of sites) {
      const [address, slot] = [prefix + site.label, base + site.slot];
      const loopSlots = [
        ...outerLoops,
        ...site.loops.map((loop) => base + sites.find(({ loops }) => loops.includes(loop))!.slot),
      ];
      if ("call" in site) {
        collect(site.callee, address, slot, loopSlots, [...path, { caller: fn, call: site.call }]);
      } else {
        const { type, statement } = site;
        terms.push({
          address,
          type,
          slot,
          loopDepth: loopSlots.length,
          loopSlots,
          path,
          owner: fn,
          statement,
        });
      }
    }
  }
  let base = 0;
  for (const outline of outlineEntries(program)) {
    collect(outline, nameOf(outline.fn), base, [], []);
    base += outline.slotCount;
  }
  return terms;
});

const LOOP_INDEX = /\[(\d+|i)\]/g;

/** The loop iterations that a name asks for: `tap[1][2]` gives 1 and 2. */
export function iterationsIn(name: string): number[] {
  return [...name.matchAll(LOOP_INDEX)].filter(([, i]) => i !== "i").map(([, i]) => Number(i));
}

/** An address with a number for each `[i]`. */
export function withIterations(address: string, iterations: readonly number[]): string {
  return iterations.reduce((text, iteration) => text.replace("[i]", `[${iteration}]`), address);
}

/** The endings by which an address can be named, shortest first. */
function endingsOf(address: string): string[] {
  const bare = address.replaceAll(LOOP_INDEX, "");
  const starts = [0, ...[...bare.matchAll(/[./]/g)].map(({ index }) => index + 1)];
  return starts.map((start) => bare.slice(start)).reverse();
}

/** A name may leave out any `#n`, and then stands for each. */
function fits(name: string, ending: string): boolean {
  const [typed, steps] = [name, ending].map((text) => text.split(/(?=[./])/));
  return typed.length === steps.length &&
    steps.every((step, i) => step === typed[i] || step.split("#")[0] === typed[i]);
}

const COPY_NUMBER = /#[^./]*/g;

/** The terms that each name may stand for, whatever its `#n`s. */
const indexOf = memoByIdentity((terms: readonly Term[]) =>
  Map.groupBy(
    terms.flatMap((term) => endingsOf(term.address).map((ending) => ({ term, ending }))),
    ({ ending }) => ending.replaceAll(COPY_NUMBER, ""),
  )
);

/** The term whose address ends with `name`, if any. Throws if several do. */
export function matchTerm(terms: readonly Term[], name: string): Term | undefined {
  const bare = name.replaceAll(LOOP_INDEX, "");
  const matches = (indexOf(terms).get(bare.replaceAll(COPY_NUMBER, "")) ?? [])
    .filter(({ ending }) => ending === bare || fits(bare, ending)).map(({ term }) => term);
  if (matches.length <= 1) return matches[0];
  const list = matches.map(({ address }) => `\n  ${address}`).join("");
  throw new RangeError(`The term "${name}" is ambiguous. Give more of its address:${list}`);
}

/** The error for a name that matches no term. */
export function unknownTerm(terms: readonly Term[], name: string): RangeError {
  const hint = suggestion(
    name.replaceAll(LOOP_INDEX, ""),
    terms.map(({ address }) => address),
    (typed, address) =>
      Math.min(...endingsOf(address).map((ending) => nameDistance(typed, ending))),
  );
  return new RangeError(`No term "${name}". ${hint}`);
}
