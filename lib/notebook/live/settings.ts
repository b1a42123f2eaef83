// Where a live view's controls stand, and the two scenes that follow from it.

import { applyChanges } from "../../scene/apply.ts";
import type { Change } from "../../scene/change.ts";
import type { Scene } from "../../scene/scene.ts";
import { haveSameSize } from "../../study/drawing.ts";
import { hashOf } from "../../support/hash.ts";
import type { Control } from "./controls.ts";

type Numbers = readonly number[];

/** An immutable value. Making one throws what its changes do, so a bad number is never held. */
export class Settings {
  /** What takes the first scene to this one. */
  readonly changes: readonly Change[];
  readonly scene: Scene;
  readonly #start: Scene;
  /** In the order in which they last moved, so that the later of two that overlap wins. */
  readonly #moved = new Map<Control, Numbers>();

  constructor(start: Scene, moved: Iterable<readonly [Control, Numbers]>) {
    const changes: Change[] = [];
    this.scene = this.#start = start;
    for (const [control, numbers] of moved) {
      if (hashOf(control.valueIn(this.scene)) === hashOf(numbers)) continue;
      changes.push(control.changeTo(numbers));
      this.scene = applyChanges(this.scene, changes.at(-1)!);
      this.#moved.set(control, numbers);
    }
    if (!haveSameSize(start, this.scene)) {
      throw new RangeError("Cannot slide the frame's size: a live view keeps one.");
    }
    this.changes = Object.freeze(changes);
  }

  /** The settings with one control elsewhere, or with no numbers, as the first scene has it. */
  with(control: Control, numbers?: Numbers): Settings {
    const others = [...this.#moved].filter(([other]) => other !== control);
    return new Settings(this.#start, numbers ? [...others, [control, numbers]] : others);
  }

  valueOf(control: Control): Numbers {
    return control.valueIn(this.scene) ?? this.#moved.get(control) ?? control.start;
  }

  isMoved(control: Control): boolean {
    return hashOf(this.#moved.get(control) ?? control.start) !== hashOf(control.start);
  }

  /**
   * The other side: a scene, or this one under a change. Its camera, lights and exposure move as far
   * as this one's have, so that a difference in those stays one.
   */
  opposite(against: Scene | Change): Scene {
    const { shared = [], own = [] } = Object.groupBy(
      this.#moved,
      ([control]) => control.isShared ? "shared" : "own",
    );
    const isChange = "edits" in against;
    const base = isChange ? new Settings(this.#start, own).scene : this.#start;
    return shared.reduce((scene, [control]) => {
      const [from, to] = [control.valueIn(base)!, this.valueOf(control)];
      const followed = control.valueIn(scene)?.map((x, k) => to[k] + (x - from[k]));
      return followed ? applyChanges(scene, control.changeTo(followed)) : scene;
    }, isChange ? applyChanges(base, against) : against);
  }
}
