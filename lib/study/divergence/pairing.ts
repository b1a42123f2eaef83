// Which fragment of one side stands against which of the other.

import { facesAt } from "../../scene/layers.ts";
import { hashOf } from "../../support/hash.ts";
import type { Pixel } from "../../twin/pixel_set.ts";
import { faceOfPlace, placeOfFace } from "../faces.ts";
import type { Point, Sighting, Surveyor } from "../points.ts";

export type Both<T> = readonly [T, T];

/** The fragments over one point's pixel, on both sides. */
export interface Pairing {
  /** Why each side does not show the point, where it does not. */
  readonly unseen: Both<string | undefined>;
  /** Undefined if there is nothing to compare. */
  readonly pixels?: Both<Pixel>;
  /** The point's own faces, then those of the other layers, from the back. */
  readonly pairs: readonly Both<number>[];
  /** Layers that one side has and the other lacks. */
  readonly lone: readonly { readonly side: number; readonly face: number }[];
  /** Whether the pairs lie in one order on both sides. */
  readonly isInOrder: boolean;
}

/** A function that pairs the fragments at a point. */
export function pairer(surveyors: Both<Surveyor>): (point: Point) => Pairing {
  const plans = surveyors.map(({ twin }) => twin.plan);
  const haveOneView = hashOf(plans[0].view) === hashOf(plans[1].view);
  const partOf = (side: number, face: number): string => placeOfFace(plans[side], face).part;

  /** A fragment that one side discarded can still be shaded there, which may show why. */
  function standIn(side: number, other: Sighting): Sighting | undefined {
    if (other.reason !== undefined || !haveOneView) return undefined;
    const face = faceOfPlace(plans[side], placeOfFace(plans[1 - side], other.face));
    return face === undefined ? undefined : { ...other, face };
  }

  return (point) => {
    const first = surveyors[0].sight(point);
    const found = [first, surveyors[0] === surveyors[1] ? first : surveyors[1].sight(point)];
    const unseen = [found[0].reason, found[1].reason] as const;
    const [a, b] = found.map((one, side) => one.reason ? standIn(side, found[1 - side]) : one);
    if (a?.face === undefined || b?.face === undefined) {
      return { unseen, pairs: [], lone: [], isInOrder: true };
    }
    const stacks = [a, b].map(({ x, y }, side) => [...facesAt(surveyors[side].layers, x, y)]);
    const pairs: Both<number>[] = [[a.face, b.face]];
    const lone: { side: number; face: number }[] = [];
    const left = stacks[1].filter((face) => face !== b.face);
    for (const face of stacks[0].filter((face) => face !== a.face)) {
      const same = left.indexOf(faceOfPlace(plans[1], placeOfFace(plans[0], face)) ?? -1);
      const at = same >= 0 ? same : left.findIndex((other) => partOf(1, other) === partOf(0, face));
      if (at < 0) lone.push({ side: 0, face });
      else pairs.push([face, left.splice(at, 1)[0]]);
    }
    lone.push(...left.map((face) => ({ side: 1, face })));
    return {
      unseen,
      pixels: [[a.x, a.y], [b.x, b.y]],
      pairs,
      lone,
      isInOrder: pairs.every(([p, q]) => stacks[0].indexOf(p) === stacks[1].indexOf(q)),
    };
  };
}
