import * as wesl from "wesl/core";
import { layoutOf, scalarOffsets, strideOf, viewName } from "../wgsl/layout.ts";
import { childrenOf, elementType, scalarsOf } from "../wgsl/types.ts";
import { Unsupported, type Value } from "./arithmetic.ts";
import { type Atom, type Code, constantOf, isConstant } from "./code.ts";

/** Something that can be read, indexed and perhaps written. A pointer is the place it points at. */
export interface Place {
  readonly type: wesl.Type;
  load(): Value;
  store(value: Value): void;
  /** A struct's member, or an element at a constant index. */
  child(index: number): Place;
  /** An element at a computed index, which is clamped as a GPU clamps it. */
  element(index: Atom): Place;
}

/** The atoms that a place means when `condition` holds. */
interface Choice {
  readonly condition: readonly string[];
  readonly atoms: readonly Atom[];
}

/** A place made of JavaScript variables. A computed index becomes a choice among them. */
export class LocalPlace implements Place {
  private constructor(
    private readonly code: Code,
    readonly type: wesl.Type,
    private readonly choices: readonly Choice[],
    private readonly isMutable: boolean,
  ) {}

  static constant(code: Code, { type, atoms }: Value): LocalPlace {
    return new LocalPlace(code, type, [{ condition: [], atoms }], false);
  }

  static variable(code: Code, { type, atoms }: Value, hoisted = false): LocalPlace {
    const variables = atoms.map((atom) => code.variable(atom, hoisted));
    return new LocalPlace(code, type, [{ condition: [], atoms: variables }], true);
  }

  load(): Value {
    const [last, ...earlier] = this.choices.toReversed();
    if (!this.isMutable && earlier.length === 0) return { type: this.type, atoms: last.atoms };
    const atoms = last.atoms.map((atom, i) =>
      this.code.define(
        earlier.reduce(
          (rest, { condition, atoms }) => `${condition.join(" && ")} ? ${atoms[i]} : ${rest}`,
          atom,
        ),
      )
    );
    return { type: this.type, atoms };
  }

  store(value: Value): void {
    if (!this.isMutable) throw new Unsupported("an assignment to something that is not a var");
    for (const { condition, atoms } of this.choices) {
      const assignments = atoms.map((atom, i) => `${atom} = ${value.atoms[i]};`).join(" ");
      this.code.emit(
        condition.length ? `if (${condition.join(" && ")}) { ${assignments} }` : assignments,
      );
    }
  }

  child(index: number): LocalPlace {
    const children = childrenOf(this.type);
    if (!children[index]) {
      throw new Unsupported(`index ${index} of ${wesl.typeToString(this.type)}`);
    }
    const start = children.slice(0, index).reduce(
      (sum, { type }) => sum + scalarsOf(type).length,
      0,
    );
    const end = start + scalarsOf(children[index].type).length;
    const choices = this.choices.map(({ condition, atoms }) => ({
      condition,
      atoms: atoms.slice(start, end),
    }));
    return new LocalPlace(this.code, children[index].type, choices, this.isMutable);
  }

  element(index: Atom): LocalPlace {
    const count = childrenOf(this.type).length;
    const clamped = clampIndex(this.code, index, String(count));
    if (isConstant(clamped)) return this.child(constantOf(clamped));
    const choices = childrenOf(this.type).flatMap((_, i) =>
      this.child(i).choices.map(({ condition, atoms }) => ({
        condition: [...condition, `${clamped} === ${i}`],
        atoms,
      }))
    );
    return new LocalPlace(this.code, elementType(this.type)!, choices, this.isMutable);
  }
}

/** A place in a bound buffer. `buffer` prefixes the names of its `WordViews`. */
export class BufferPlace implements Place {
  constructor(
    private readonly code: Code,
    readonly type: wesl.Type,
    private readonly buffer: string,
    private readonly base: Atom = "0",
    private readonly offset = 0,
  ) {}

  load(): Value {
    const atoms = scalarsOf(this.type).map(({ type }, i) => {
      const word = this.offset + scalarOffsets(this.type)[i];
      return this.code.define(`${this.buffer}${viewName(type)}[${this.base} + ${word}]`);
    });
    return { type: this.type, atoms };
  }

  store(): void {
    throw new Unsupported("a write to a buffer");
  }

  child(index: number): BufferPlace {
    const offset = this.offset + layoutOf(this.type).offsets[index];
    return new BufferPlace(
      this.code,
      childrenOf(this.type)[index].type,
      this.buffer,
      this.base,
      offset,
    );
  }

  element(index: Atom): BufferPlace {
    const clamped = clampIndex(this.code, index, this.length());
    const base = this.code.define(`${this.base} + ${clamped} * ${strideOf(this.type)} | 0`);
    return new BufferPlace(this.code, elementType(this.type)!, this.buffer, base, this.offset);
  }

  /** How many elements it has. A runtime-sized array runs to the end of the buffer. */
  length(): Atom {
    const fixed = childrenOf(this.type).length;
    if (fixed > 0) return String(fixed);
    return this.code.define(
      `(${this.buffer}u32.length - ${this.offset}) / ${strideOf(this.type)} | 0`,
    );
  }
}

/** A negative index counts as a huge one. */
function clampIndex(code: Code, index: Atom, count: Atom): Atom {
  return code.define(`${index} >>> 0 < ${count} ? ${index} : ${count} - 1`);
}
