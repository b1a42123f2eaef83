// All that a page and its view say to each other. A page names controls by number, and sends no code.

import { z } from "zod";
import type { Marker } from "../../figures/location.ts";
import { RANGE_SCHEMA } from "../../support/ranges.ts";

/** Pixels on a side of the largest rectangle whose values a page may ask for. */
const MOST_VALUES_ACROSS = 64;

const INDEX = z.int().min(0);
const TURN = z.number().min(-360).max(360);
const SHIFT = z.number().min(-16).max(16);
const SPAN = z.int().min(1).max(MOST_VALUES_ACROSS);

/** What shows of A, the other side, and B, the frame as it is now. */
export const MODE_SCHEMA = z.enum(["B", "wipe", "flicker", "A"]);

const TERM_CHOICE = z.strictObject({
  name: z.string().min(1).max(1000),
  /** One of the picture's `channels`. By default the first. */
  channel: z.string().max(1000).optional(),
  range: RANGE_SCHEMA.optional(),
});

function request<T extends string, S extends z.ZodRawShape>(type: T, fields: S) {
  return z.strictObject({ type: z.literal(type), ...fields });
}

export const REQUEST_SCHEMA = z.discriminatedUnion("type", [
  request("set", { control: INDEX, component: INDEX, value: z.number() }),
  request("add", { control: INDEX }),
  request("restore", { control: INDEX }),
  // Degrees, anticlockwise from above and upwards.
  request("orbit", { across: TURN, up: TURN }),
  request("light", { across: TURN, up: TURN }),
  // Heights of the frame.
  request("pan", { across: SHIFT, up: SHIFT }),
  request("dolly", { factor: z.number().min(1 / 16).max(16) }),
  request("reset", {}),
  request("term", { term: TERM_CHOICE.nullable() }),
  request("mode", { mode: MODE_SCHEMA }),
  request("pick", { x: INDEX, y: INDEX, side: z.enum(["A", "B"]) }),
  request("inspect", { point: INDEX }),
  request("forget", { point: INDEX }),
  request("values", { x: INDEX, y: INDEX, width: SPAN, height: SPAN }),
  request("close", {}),
]);

export type Request = z.infer<typeof REQUEST_SCHEMA>;
export type RequestOf<T extends Request["type"]> = Extract<Request, { type: T }>;
export type Mode = z.infer<typeof MODE_SCHEMA>;
export type TermChoice = z.infer<typeof TERM_CHOICE>;
export type Side = "A" | "B";

/** A control, as a page draws it: a slider for each component. */
export interface ControlFace {
  readonly group: string;
  readonly label: string;
  readonly components: readonly string[];
  readonly ranges: readonly (readonly [number, number])[];
}

/** What never changes. It is the first that a page hears. */
export interface Welcome {
  readonly type: "welcome";
  readonly size: readonly [number, number];
  readonly controls: readonly ControlFace[];
  readonly terms: readonly string[];
  readonly against: string;
}

/** The settings, after each request. */
export interface Status {
  readonly type: "status";
  /** How many of this page's requests it answers. */
  readonly heard: number;
  /** Rises with each change. Other replies say which they were made for. */
  readonly revision: number;
  readonly sliders: readonly { control: number; values: readonly number[]; isMoved: boolean }[];
  readonly term: TermChoice | null;
  readonly mode: Mode;
  /** The part of each kept point. */
  readonly points: readonly string[];
  readonly code: string;
  /** Why the last request changed nothing. */
  readonly refusal?: string;
}

/** How a term's numbers became colours. */
export interface TermLegend {
  readonly channel: string;
  readonly channels: readonly string[];
  readonly range: readonly number[];
  /** sRGB bytes of RGBA, from the range's low end to its high. */
  readonly strip: readonly number[];
  readonly provenance: string;
  /** What the shader's comment gives as the grounds for that. */
  readonly basis: string;
}

/** It follows one binary message of RGBA bytes for each side. */
export interface Picture {
  readonly type: "picture";
  readonly revision: number;
  readonly sides: readonly Side[];
  readonly width: number;
  readonly height: number;
  /** Smaller than the frame, to keep up with a drag. */
  readonly isDraft: boolean;
  /** The colour domains of the picture and of its values. */
  readonly domain: string;
  readonly valueDomain: string;
  readonly legend?: TermLegend;
  /** What the sides differ in, if both are drawn. */
  readonly differences?: readonly string[];
  readonly faults: readonly string[];
  readonly notes: readonly string[];
}

/** In place of a picture. */
export interface Failure {
  readonly type: "failure";
  readonly revision: number;
  readonly message: string;
}

/** One pixel's fragments and terms, as text. */
export interface Inspection {
  readonly title: string;
  readonly pixel?: readonly [number, number];
  /** Its index among the kept points. */
  readonly point?: number;
  readonly history: readonly (readonly string[])[];
  readonly terms: readonly (readonly string[])[];
}

/** What is worked out once the picture has come to rest. */
export interface Details {
  readonly type: "details";
  readonly revision: number;
  readonly markers: readonly Marker[];
  readonly inspection?: Inspection;
}

/** For each side that is drawn, each pixel's numbers as text, row by row. */
export interface Values extends RequestOf<"values"> {
  readonly revision: number;
  readonly sides: Partial<Record<Side, readonly (readonly string[])[]>>;
}

export type Reply = Welcome | Status | Picture | Failure | Details | Values;
