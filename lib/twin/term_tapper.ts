import type * as wesl from "wesl/core";
import type { Term } from "../wgsl/terms.ts";
import { scalarsOf } from "../wgsl/types.ts";
import type { Atom, Code } from "./code.ts";
import { LocalPlace, type Place } from "./places.ts";

/** The generated code's name for its `Tap`. */
export const TAP = "$tap";

/** Code that names a tap's arrays once, since a long function is optimised late or never. */
export const UNPACK_TAP: string =
  `var { wanted: $wanted, values: $values, iterations: $iterations } = ${TAP} ?? {};\n`;

/** What a tapped twin shows its terms to, as it runs. Terms go by their index in the tapped list. */
export interface Tap {
  /** Not zero for each term that is to be shown. */
  readonly wanted: Uint8Array;
  /** The term's scalars. The shader goes on with whatever `onTerm` leaves here. */
  readonly values: Float64Array;
  /** Its iteration in each loop around it, outermost first. */
  readonly iterations: Uint32Array;
  onTerm(index: number): void;
  /** How the float32 twin rounds. */
  round(value: number): number;
}

/** Follows the compiler through calls and loops, and makes each term show itself to a `Tap`. */
export class TermTapper {
  readonly #byStatement: Map<wesl.LetElem, Term[]>;
  readonly #calls: wesl.FunctionCallExpression[] = [];
  readonly #counters: Atom[] = [];

  constructor(private readonly code: Code, private readonly terms: readonly Term[]) {
    // An entry may also be called by another, and then the longer path is the one that was taken.
    const deepestFirst = terms.toSorted((a, b) => b.path.length - a.path.length);
    this.#byStatement = Map.groupBy(deepestFirst, ({ statement }) => statement);
  }

  inCall<T>(call: wesl.FunctionCallExpression, compile: () => T): T {
    this.#calls.push(call);
    const result = compile();
    this.#calls.pop();
    return result;
  }

  newCounter(): Atom {
    return this.code.variable("-1");
  }

  enterIteration(counter: Atom): void {
    this.code.emit(`${counter}++;`);
    this.#counters.push(counter);
  }

  leaveIteration(): void {
    this.#counters.pop();
  }

  /** What a `let` is to be bound to in place of its value. Undefined if it is no term. */
  tap(statement: wesl.LetElem, place: Place): Place | undefined {
    const term = this.#byStatement.get(statement)?.find(({ path }) =>
      path.every(({ call }, i) => call === this.#calls.at(i - path.length))
    );
    if (!term) return undefined;
    const { code } = this, index = this.terms.indexOf(term);
    const { type, atoms: computed } = place.load();
    const atoms = computed.map((atom) => code.variable(atom));
    const show = [
      ...atoms.map((atom, k) => `$values[${k}] = +${atom};`),
      ...this.#counters.map((counter, depth) => `$iterations[${depth}] = ${counter};`),
      `${TAP}.onTerm(${index});`,
      ...scalarsOf(type).map(({ type: { scalar } }, k) =>
        `${atoms[k]} = $values[${k}]${scalar === "bool" ? " !== 0" : ""};`
      ),
    ];
    code.emit(`if ($wanted[${index}]) { ${show.join(" ")} }`);
    return LocalPlace.constant(code, { type, atoms });
  }
}
