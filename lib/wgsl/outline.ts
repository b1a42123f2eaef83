import * as wesl from "wesl/core";
import { uniqueNamer } from "../support/names.ts";
import { nameOf, type Program } from "./program.ts";
import { leavesOf } from "./types.ts";

export type Loop = wesl.ForElem | wesl.WhileElem | wesl.LoopElem;

/** Something inside a function that terms are counted through. */
interface Site {
  /** Its part of an address: what follows the function's name. */
  readonly label: string;
  /** The loops of this function around it, outermost first. */
  readonly loops: readonly Loop[];
  /** Its first capture slot, counted from the function's. A slot holds one scalar or vector. */
  readonly slot: number;
}

export interface LetSite extends Site {
  readonly statement: wesl.LetElem;
  readonly type: wesl.Type;
}

export interface CallSite extends Site {
  readonly call: wesl.FunctionCallExpression;
  readonly callee: Outline;
}

/** The `let`s, calls and loops of one function, in the order in which they run. */
export interface Outline {
  readonly fn: wesl.FnElem;
  readonly sites: readonly (LetSite | CallSite)[];
  /** Each loop, with the loop that holds it. */
  readonly loops: ReadonlyMap<Loop, Loop | undefined>;
  /** The slots that it needs, those of its callees included. */
  readonly slotCount: number;
}

/** The outline of each entry of a program. A function has one outline however often it is called. */
export function outlineEntries(program: Program): Outline[] {
  const outlines = new Map<wesl.FnElem, Outline | "open">();

  function outlineOf(fn: wesl.FnElem): Outline {
    const known = outlines.get(fn);
    if (known === "open") {
      throw program.errorAt(
        fn.name.ident,
        fn.name,
        `${nameOf(fn)} calls itself. WGSL has no recursion.`,
      );
    }
    if (known) return known;
    outlines.set(fn, "open");

    const sites: (LetSite | CallSite)[] = [];
    const parents = new Map<Loop, Loop | undefined>();
    const [uniqueLet, uniqueCall] = [uniqueNamer(), uniqueNamer()];
    let slot = 0;

    function visit(elem: wesl.AbstractElem, loops: Loop[], letName: string): void {
      const isLoop = elem.kind === "for" || elem.kind === "while" || elem.kind === "loop";
      if (isLoop) parents.set(elem, loops.at(-1));
      if (elem.kind === "let") letName = uniqueLet(`.${elem.name.decl.ident.originalName}`);
      for (const child of wesl.childElems(elem)) {
        // Nothing can follow a `let` in the head of a `for`, so it cannot be captured.
        if (elem.kind === "for" && child.kind === "let") visit(child.init!, loops, letName);
        else visit(child, isLoop && child === elem.body ? [...loops, elem] : loops, letName);
      }

      const label = letName + "[i]".repeat(loops.length);
      if (elem.kind === "let") {
        const type = wesl.typeOfDecl(elem.name.decl.ident, program);
        const slotCount = leavesOf(type).length;
        if (slotCount > 0) sites.push({ label, loops, slot, statement: elem, type });
        slot += slotCount;
      } else if (elem.kind === "call-expression" && program.calleeOf(elem)) {
        const callee = outlineOf(program.calleeOf(elem)!);
        sites.push({
          label: uniqueCall(`${label}/${nameOf(callee.fn)}`),
          loops,
          slot,
          call: elem,
          callee,
        });
        slot += callee.slotCount;
      }
    }

    visit(fn.body, [], "");
    const outline = { fn, sites, loops: parents, slotCount: slot };
    outlines.set(fn, outline);
    return outline;
  }

  return program.entries.map(outlineOf);
}
