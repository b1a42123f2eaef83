import * as wesl from "wesl/core";
import { type Resource, resourcesOf } from "../wgsl/link.ts";
import { findAll, nameOf, type Program } from "../wgsl/program.ts";
import type { ShaderError } from "../wgsl/shader_error.ts";
import { signatureOf } from "../wgsl/types.ts";
import { convert, Unsupported, type Value, zeroOf } from "./arithmetic.ts";
import type { Code } from "./code.ts";
import type { Scope } from "./expressions.ts";
import { BufferPlace, LocalPlace, type Place } from "./places.ts";
import { compileStatements, type Context, initialValue } from "./statements.ts";
import type { TermTapper } from "./term_tapper.ts";

/** How many loop iterations one call may make in all. */
export const ITERATION_LIMIT = 10_000_000;

/** The generated code's name for a resource. */
export function resourceName(index: number): string {
  return `$resource${index}_`;
}

/** Expands a function and all that it calls into one body. */
export class Inliner {
  readonly resources: readonly Resource[];
  /** What the generated code may throw, as `$errors[i]`. */
  readonly errors: ShaderError[] = [];
  readonly #globals = new Map<wesl.DeclIdent, Place>();
  readonly #open = new Set<wesl.FnElem>();

  constructor(
    private readonly program: Program,
    private readonly code: Code,
    private readonly tapper?: TermTapper,
  ) {
    this.resources = resourcesOf(program);
  }

  inline(fn: wesl.FnElem, args: readonly Place[]): Value {
    const { code, program } = this;
    if (this.#open.has(fn)) throw new Unsupported(`recursion in ${nameOf(fn)}`);
    this.#open.add(fn);

    const locals = new Map(fn.params.map(({ name }, i) => [name.decl.ident, args[i]]));
    const { result: type } = signatureOf(fn, program);
    // A function that only returns at its end needs neither a jump nor variables for its result.
    const returnsEarly = findAll(fn, "return").some((exit) => exit !== fn.body.body.at(-1));
    const label = code.freshName();
    let result = (returnsEarly ? LocalPlace.variable : LocalPlace.constant)(code, zeroOf(type));

    const context: Context = {
      ...this.#scope(fn.name.ident, locals),
      tapper: this.tapper,
      declare: (declaration, place) => locals.set(declaration, place),
      returnWith: (value = zeroOf(wesl.voidType)) => {
        const converted = convert(code, value, type);
        if (!returnsEarly) return void (result = LocalPlace.constant(code, converted));
        result.store(converted);
        code.emit(`break ${label};`);
      },
      stopRunaway: (loop) => {
        const problem =
          `The twin stopped this loop after ${ITERATION_LIMIT} iterations in one call.`;
        return `throw $errors[${
          this.errors.push(program.errorAt(fn.name.ident, loop, problem)) - 1
        }];`;
      },
    };
    if (returnsEarly) code.emit(`${label}: {`);
    compileStatements(context, fn.body.body);
    if (returnsEarly) code.emit("}");

    this.#open.delete(fn);
    return result.load();
  }

  #scope(owner: wesl.DeclIdent, locals?: ReadonlyMap<wesl.DeclIdent, Place>): Scope {
    return {
      code: this.code,
      program: this.program,
      placeOf: (declaration) => locals?.get(declaration) ?? this.#global(declaration),
      inline: (fn, args, call) =>
        this.tapper?.inCall(call, () => this.inline(fn, args)) ?? this.inline(fn, args),
      at: (elem, compile) => {
        try {
          return compile();
        } catch (error) {
          if (!(error instanceof Unsupported)) throw error;
          throw this.program.errorAt(owner, elem, `The twin cannot run ${error.message}.`);
        }
      },
    };
  }

  #global(declaration: wesl.DeclIdent): Place {
    if (!this.#globals.has(declaration)) {
      this.#globals.set(declaration, this.#compileGlobal(declaration));
    }
    return this.#globals.get(declaration)!;
  }

  #compileGlobal(declaration: wesl.DeclIdent): Place {
    const { code } = this;
    const elem = declaration.declElem;
    const index = this.resources.findIndex((resource) => resource.declaration === declaration);
    if (index >= 0) {
      const { type, space } = this.resources[index];
      if (space !== "handle") return new BufferPlace(code, type, resourceName(index));
      return LocalPlace.constant(code, { type, atoms: [resourceName(index)] });
    }
    if (elem?.kind === "const" || (elem?.kind === "override" && elem.init)) {
      return LocalPlace.constant(code, initialValue(this.#scope(declaration), elem));
    }
    if (elem?.kind === "gvar" && elem.template?.[0].name === "private") {
      return LocalPlace.variable(code, initialValue(this.#scope(declaration), elem), true);
    }
    const what = elem?.kind === "gvar" ? `var<${elem.template?.[0].name}>` : elem?.kind;
    throw new Unsupported(`the ${what} ${declaration.originalName}`);
  }
}
