// The large libraries that a first frame does not need. Importing them would double the time to start.

import type * as plot from "@observablehq/plot";
import type * as arquero from "arquero";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** An object that is made when one of its members is first asked for. */
function onFirstUse<T extends object>(make: () => T): T {
  let made: T | undefined;
  const target = (): T => made ??= make();
  return new Proxy({} as T, {
    get: (_, key) => Reflect.get(target(), key),
    has: (_, key) => key in target(),
    ownKeys: () => Object.keys(target()),
    getOwnPropertyDescriptor(_, key): PropertyDescriptor | undefined {
      if (!Object.hasOwn(target(), key)) return undefined;
      return { value: Reflect.get(target(), key), enumerable: true, configurable: true };
    },
  });
}

/** Observable Plot, whose marks `lab.chart` takes. */
export const Plot: typeof plot = onFirstUse(() => require("@observablehq/plot"));
/** arquero, the library of every table here. */
export const aq: typeof arquero = onFirstUse(() => require("arquero"));
export const linkedom: typeof import("linkedom") = onFirstUse(() => require("linkedom"));

/** A value cannot carry its module's types, so these are named again. */
export declare namespace Plot {
  type ColorScheme = plot.ColorScheme;
  type Markish = plot.Markish;
  type PlotOptions = plot.PlotOptions;
  type Scale = plot.Scale;
  type ScaleOptions = plot.ScaleOptions;
}
