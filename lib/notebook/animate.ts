// Turntables, light sweeps, and animations of any frames or changes.

import { vec3 } from "gl-matrix";
import { z } from "zod";
import type { Vec3 } from "../assets/model.ts";
import { animationFigure, type AnimationPlan } from "../figures/animation.ts";
import type { Figure } from "../figures/figure.ts";
import { formatNumber } from "../figures/markup.ts";
import { applyChanges } from "../scene/apply.ts";
import { unit } from "../scene/camera.ts";
import { type Change, change } from "../scene/change.ts";
import { LARGEST_SIDE } from "../scene/scene.ts";
import { checked } from "../support/checked.ts";
import type { Supervision } from "../support/supervision.ts";
import type { Frame } from "./frame.ts";
import { withProgress } from "./progress.ts";

const ANIMATION_SCHEMA = z.strictObject({
  /** The longest side, in pixels. A larger frame is drawn again at this size. */
  side: z.int().min(16).max(LARGEST_SIDE).default(360),
  /** The length of one loop. By default 3, or 0.8 for each titled frame. */
  seconds: z.number().positive().max(3600).optional(),
});

const TURN_SCHEMA = ANIMATION_SCHEMA.extend({ frames: z.int().min(2).max(1000).default(36) });

/** Options of `lab.animate` and `frame.animate`. */
export type AnimationOptions = z.input<typeof ANIMATION_SCHEMA> & Supervision;
/** Options of `frame.turntable` and `frame.lightSweep`. */
export type TurnOptions = z.input<typeof TURN_SCHEMA> & Supervision;

const [LOOP_SECONDS, READING_SECONDS, MOST_READ] = [3, 0.8, 8];

/** A frame, any changes to it, and what the result is called. */
export interface Step {
  readonly title: string;
  readonly frame: Frame;
  readonly changes: readonly Change[];
}

/** Plays some steps in order. `isLabelled` writes each one's title over it. */
export function animateSteps(
  steps: readonly Step[],
  isLabelled: boolean,
  { signal, onProgress, ...options }: AnimationOptions = {},
): Promise<Figure> {
  const { side, seconds } = checked(ANIMATION_SCHEMA, options, "animate");
  if (steps.length < 2) throw new RangeError("Cannot animate this: give a list of two or more.");
  const isRead = isLabelled && steps.length <= MOST_READ;
  return play(steps, side, { signal, onProgress }, {
    subject: isLabelled ? `From ${steps[0].title} to ${steps.at(-1)!.title}.` : "An animation.",
    seconds: seconds ?? (isRead ? READING_SECONDS * steps.length : LOOP_SECONDS),
    isLabelled,
  });
}

export async function animateChanges(
  frame: Frame,
  changes: readonly Change[],
  options?: AnimationOptions,
): Promise<Figure> {
  const steps = [changes].flat().map((one) => ({ title: one?.name, frame, changes: [one] }));
  return await animateSteps(steps, true, options);
}

export async function turntable(frame: Frame, options?: TurnOptions): Promise<Figure> {
  const { camera: { position, target }, light: { direction } } = frame.scene;
  refuseVertical(vec3.sub([], position, target), "make a turntable", "camera looks");
  return await fullTurn(
    frame,
    "A turntable: the camera and the main light go round the vertical through the camera's target. Other lights and the environment stay in the world.",
    "Turned",
    (radians) => [
      change.camera({ position: turned(position, target, -radians) }),
      change.light({ direction: turned(direction, [0, 0, 0], -radians) }),
    ],
    options,
  );
}

export async function lightSweep(frame: Frame, options?: TurnOptions): Promise<Figure> {
  const { direction } = frame.scene.light;
  refuseVertical(direction, "sweep the light", "light shines");
  const elevation = formatNumber(Math.asin(unit(direction)[1]) * 180 / Math.PI, 3);
  return await fullTurn(
    frame,
    `A light sweep: the main light goes round the vertical, anticlockwise from above, at an elevation of ${elevation}°.`,
    "Light turned",
    (radians) => [change.light({ direction: turned(direction, [0, 0, 0], radians) })],
    options,
  );
}

function turned(point: Vec3, centre: Vec3, radians: number): Vec3 {
  return vec3.rotateY([], point, centre, radians) as unknown as Vec3;
}

function refuseVertical(direction: ArrayLike<number>, action: string, subject: string): void {
  const [x, , z] = unit(direction);
  if (Math.hypot(x, z) > 1e-4) return;
  throw new RangeError(
    `Cannot ${action}: the ${subject} along the vertical, the axis of the turn.`,
  );
}

function fullTurn(
  frame: Frame,
  subject: string,
  verb: string,
  changesAt: (radians: number) => Change[],
  { signal, onProgress, ...options }: TurnOptions = {},
): Promise<Figure> {
  const { frames, side, seconds = LOOP_SECONDS } = checked(TURN_SCHEMA, options, "animate");
  const steps = Array.from({ length: frames }, (_, i) => {
    const title = `${verb} ${formatNumber(360 * i / frames)}°`;
    return { title, frame, changes: [change.group(title, ...changesAt(2 * Math.PI * i / frames))] };
  });
  return play(steps, side, { signal, onProgress }, { subject, seconds, isLabelled: false });
}

function play(
  steps: readonly Step[],
  side: number,
  supervision: Supervision,
  plan: Omit<AnimationPlan, "shots">,
): Promise<Figure> {
  const shots = steps.map(({ title, frame, changes }) => {
    const { size } = applyChanges(frame.scene, ...changes);
    const scale = side / Math.max(...size);
    const [width, height] = size.map((length) => Math.max(1, Math.round(length * scale)));
    const reduction = scale < 1 ? [change.size(width, height)] : [];
    return { title, draw: () => frame.with(...changes, ...reduction) };
  });
  return withProgress("Animation", (by) => animationFigure({ ...plan, shots }, by), supervision);
}
