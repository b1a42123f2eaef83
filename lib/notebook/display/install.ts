import { messageOf } from "../../support/checked.ts";
import { kernel } from "../progress.ts";
import type { Bundle } from "./blocks.ts";
import { type Kind, KINDS } from "./kinds.ts";

/**
 * Lets the library's values show themselves. Most are plain data that is hashed, spread and
 * compared, so nothing is put on them. Each hook is a getter that all objects inherit, which gives
 * a method for a value that it recognises at that moment, and nothing for any other.
 */
export function installDisplays(): void {
  addHook("Jupyter.display", ({ cell }, value) => cell && (() => inCell(() => cell(value))));
  addHook("Deno.customInspect", ({ text }, value) => {
    // A value that only resembles ours is left to Deno, since logging must never throw.
    const line = text?.(value);
    return line === undefined ? undefined : () => line;
  });
}

// A cell may show a texture or a change before any lab is open.
if (kernel()) installDisplays();

function addHook(name: string, methodFor: (kind: Kind, value: object) => unknown): void {
  const hook = Symbol.for(name);
  if (Object.hasOwn(Object.prototype, hook)) return;
  Object.defineProperty(Object.prototype, hook, {
    configurable: true,
    get(): unknown {
      try {
        const kind = KINDS.find(({ has }) => has(this));
        return kind && methodFor(kind, this);
      } catch {
        return undefined;
      }
    },
    // An inherited getter would otherwise forbid an object its own method.
    set(value: unknown): void {
      const own = { value, writable: true, enumerable: true, configurable: true };
      Object.defineProperty(this, hook, own);
    },
  });
}

/** The cell's code has run by now, so a failure is told as one of showing. */
async function inCell(show: () => Bundle | Promise<Bundle>): Promise<Bundle> {
  try {
    return await show();
  } catch (cause) {
    throw new Error(`Cannot show the cell's value: ${messageOf(cause)}`, { cause });
  }
}
