import * as wesl from "wesl/core";
import { findAll, nameOf, type Program } from "./program.ts";
import { leavesOf } from "./types.ts";

export type Loop = wesl.ForElem | wesl.WhileElem | wesl.LoopElem;

/** Something inside a function that terms are counted through. */
interface Site {
  /** Its part of an address: what follows the function's name. */
  readonly label: string;
  /** The loops of this function around it, outermost first. */
  readonly loops: readonly Loop[];
  /** Its first readout slot, counted from the function's. A slot holds one scalar or vector. */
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

/** Starts the name of a `var` that keeps an edited term's old value, just before that term. */
export const OLD_VALUE_PREFIX = "replaced_term_";

export function holdsOldValue(elem: wesl.AbstractElem): elem is wesl.VarElem {
  return elem.kind === "var" && elem.name.decl.ident.originalName.startsWith(OLD_VALUE_PREFIX);
}

/** The names, with `#1`, `#2` and so on after those that occur more than once. */
function numbered(names: readonly string[]): string[] {
  const count = (name: string, among: readonly string[]): number =>
    among.filter((other) => other === name).length;
  return names.map((name, i) =>
    count(name, names) > 1 ? `${name}#${count(name, names.slice(0, i + 1))}` : name
  );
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
    const lets = findAll(fn, "let");
    const letNames = numbered(lets.map(({ name }) => `.${name.decl.ident.originalName}`));
    const callNames: string[] = [];
    let slot = 0;

    function visit(elem: wesl.AbstractElem, loops: Loop[], letName: string): void {
      const isLoop = elem.kind === "for" || elem.kind === "while" || elem.kind === "loop";
      if (isLoop) parents.set(elem, loops.at(-1));
      if (elem.kind === "let" || holdsOldValue(elem)) {
        letName = letNames[lets.findIndex(({ start }) => start >= elem.start)];
      }
      for (const child of wesl.childElems(elem)) {
        // Nothing can follow a `let` in the head of a `for`, so it cannot be read.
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
        callNames.push(`${letName}/${nameOf(callee.fn)}`);
        sites.push({ label, loops, slot, call: elem, callee });
        slot += callee.slotCount;
      }
    }

    visit(fn.body, [], "");
    const callees = numbered(callNames).map((name) => name.slice(name.indexOf("/")));
    const labelled = sites.map((site) =>
      "call" in site ? { ...site, label: site.label + callees.shift() } : site
    );
    const outline = { fn, sites: labelled, loops: parents, slotCount: slot };
    outlines.set(fn, outline);
    return outline;
  }

  return program.entries.map(outlineOf);
}
