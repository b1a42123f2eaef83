import type { Formulas } from "./formula.ts";

export const PROBE: Formulas = {
  compositions: "",
  byName: {
    "probe.irradiance": {
      fn: "probeIrradiance",
      args: ({ normal, rows }) => [normal, rows],
      outputs: (irradiance) => ({ irradiance }),
    },
    "world.shadowReceiver": {
      fn: "shadowReceiver",
      args: ({ lightmap, visibility, shadowFloor }) => [lightmap, visibility, shadowFloor],
      outputs: (light) => ({ light }),
    },
  },
};
