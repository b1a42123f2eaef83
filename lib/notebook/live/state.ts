// All that a live view remembers, and what each request does to it.

import { z } from "zod";
import type { Change } from "../../scene/change.ts";
import type { Scene } from "../../scene/scene.ts";
import { haveSameSize } from "../../study/drawing.ts";
import { planFrame } from "../../scene/frame_plan.ts";
import { checkPoints, partOfPoint, type Point } from "../../study/points.ts";
import { termsIn } from "../../study/term_lookup.ts";
import { checked } from "../../support/checked.ts";
import { frozen, hashOf } from "../../support/hash.ts";
import { Frame } from "../frame.ts";
import { dollied, orbited, panned, turnedAngles } from "./camera_moves.ts";
import { codeOf } from "./code.ts";
import { type Control, type Controls, controlsOf, type Sliders } from "./controls.ts";
import {
  type Mode,
  MODE_SCHEMA,
  type Request,
  type Side,
  type Status,
  type TermChoice,
  type Welcome,
} from "./protocol.ts";
import { Settings } from "./settings.ts";

/** How a live view starts. */
export interface LiveOptions {
  /** By default, the parameters that changes' expressions brought in. */
  readonly sliders?: Sliders;
  /** Side A: another frame, or the view's own under one more change. By default, the frame as it started. */
  readonly against?: Frame | Change;
  /** What shows at first: by default `wipe` if `against` is given, and otherwise `B`. */
  readonly show?: Mode;
  /** A term to show in place of the picture. */
  readonly term?: string;
  /** Points to keep from the start. */
  readonly points?: readonly Point[];
}

const OPTIONS = z.strictObject({
  sliders: z.custom<Sliders>(
    (given) =>
      z.union([z.array(z.string()), z.record(z.string(), z.unknown())]).safeParse(given).success,
    "give a list of names, or an object of ranges",
  ).optional(),
  against: z.custom<Frame | Change>(
    (given) => given instanceof Frame || Array.isArray((given as Change | null)?.edits),
    "it is not a frame or a change. Is an await missing?",
  ).optional(),
  show: MODE_SCHEMA.optional(),
  term: z.string().min(1).optional(),
  points: z.array(z.custom<Point>()).optional(),
});

/** The place whose history and terms show: a kept point, or a pixel that gave none. */
export type Focus =
  & { readonly side: Side }
  & ({ readonly point: Point } | { readonly x: number; readonly y: number });

/** The requests that need nothing drawn to be met. */
export type Adjustment = Exclude<Request, { type: "pick" | "values" | "close" }>;

export class LiveState {
  settings: Settings;
  term: TermChoice | null;
  mode: Mode;
  points: readonly Point[];
  focus?: Focus;
  readonly welcome: Welcome;
  readonly #first: Settings;
  readonly #controls: Controls;
  readonly #shown: Set<Control>;
  readonly #against: Scene | Change;

  constructor(scene: Scene, options: LiveOptions) {
    const { sliders, against, show, term, points = [] } = checked(
      OPTIONS,
      options,
      "open a live view",
    );
    this.#controls = controlsOf(scene, sliders);
    this.#shown = new Set(this.#controls.shown);
    this.settings = this.#first = new Settings(
      scene,
      this.#controls.given.map((control) => [control, control.start]),
    );
    this.#against = against instanceof Frame ? against.scene : against ?? scene;
    const other = this.sceneOf("A");
    if (!haveSameSize(scene, other)) {
      const [a, b] = [other, scene].map(({ size }) => size.join("×"));
      throw new RangeError(`Cannot open a live view: "against" is ${a}, and the frame is ${b}.`);
    }
    this.term = term === undefined ? null : { name: term };
    this.mode = show ?? (against ? "wipe" : "B");
    this.points = frozen(points.length > 0 ? checkPoints(points) : []);
    for (const point of this.points) partOfPoint(planFrame(scene), point);
    this.welcome = {
      type: "welcome",
      size: scene.size,
      controls: this.#controls.all.map((control) => {
        const { group, label, components, ranges } = control;
        return { group: control === this.#controls.camera ? "" : group, label, components, ranges };
      }),
      terms: termsIn(planFrame(scene)).map(({ address }) => address),
      against: against instanceof Frame
        ? "the other frame"
        : against
        ? `with ${against.name}`
        : "as it started",
    };
  }

  /** The sides that show. */
  get sides(): Side[] {
    return this.mode === "A" || this.mode === "B" ? [this.mode] : ["A", "B"];
  }

  get code(): string {
    return codeOf(this.settings.changes, this.points);
  }

  sceneOf(side: Side): Scene {
    return side === "B" ? this.settings.scene : this.settings.opposite(this.#against);
  }

  status(): Omit<Status, "heard" | "revision"> {
    return {
      type: "status",
      sliders: [...this.#shown].map((control) => ({
        control: this.#controls.all.indexOf(control),
        values: this.settings.valueOf(control),
        isMoved: this.settings.isMoved(control),
      })),
      term: this.term,
      mode: this.mode,
      points: this.points.map(({ part }) => part),
      code: this.code,
    };
  }

  /** Keeps a point, once, and inspects it. */
  keep(point: Point, side: Side): void {
    const kept = this.points.find((one) => hashOf(one) === hashOf(point));
    if (!kept) this.points = frozen([...this.points, point]);
    this.focus = { side, point: kept ?? point };
  }

  /** If it throws, nothing has changed. */
  adjust(request: Adjustment): void {
    const { all, camera, light, given } = this.#controls;
    const { settings } = this;
    const move = (control: Control, numbers?: readonly number[]): void => {
      this.settings = settings.with(control, numbers);
    };
    switch (request.type) {
      case "set": {
        const control = itemAt("control", all, request.control);
        itemAt("component", control.components, request.component);
        return move(control, settings.valueOf(control).with(request.component, request.value));
      }
      case "add":
        return void this.#shown.add(itemAt("control", all, request.control));
      case "restore": {
        const control = itemAt("control", all, request.control);
        return move(control, given.includes(control) ? control.start : undefined);
      }
      case "orbit":
        return move(camera, orbited(settings.scene.camera, request.across, request.up));
      case "pan":
        return move(camera, panned(settings.scene.camera, request.across, request.up));
      case "dolly":
        return move(camera, dollied(settings.scene.camera, request.factor));
      case "light":
        return move(light, turnedAngles(settings.valueOf(light), request.across, request.up));
      case "reset":
        return void (this.settings = this.#first);
      case "term":
        return void (this.term = request.term);
      case "mode":
        if (request.mode === "A" || request.mode === "B") {
          this.focus &&= { ...this.focus, side: request.mode };
        }
        return void (this.mode = request.mode);
      case "inspect": {
        const point = itemAt("point", this.points, request.point);
        return this.keep(point, this.sides.at(-1)!);
      }
      case "forget": {
        const point = itemAt("point", this.points, request.point);
        this.points = frozen(this.points.toSpliced(request.point, 1));
        if (this.focus && "point" in this.focus && this.focus.point === point) delete this.focus;
      }
    }
  }
}

function itemAt<T>(kind: string, items: readonly T[], index: number): T {
  if (index < items.length) return items[index];
  throw new RangeError(`No ${kind} ${index}: there are ${items.length}.`);
}
