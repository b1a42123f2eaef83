import type { Renderer } from "../render/renderer.ts";
import { planFrame } from "../scene/frame_plan.ts";
import type { Scene } from "../scene/scene.ts";

/** A scene that has been drawn, and whether what came out can be trusted. */
export interface Drawing {
  readonly scene: Scene;
  /** Why it is invalid. Empty if it is valid. */
  readonly faults: readonly string[];
  /** Where the GPU holds other bytes than the textures' files, and why. */
  readonly expansions: readonly string[];
  /** Where a part lacks what its material needs, and what is drawn instead. */
  readonly fallbacks: readonly string[];
}

/** Draws a scene, and gives its faults. What cannot be drawn at all, such as a shader that does not compile, throws. */
export async function draw(renderer: Renderer, scene: Scene): Promise<string[]> {
  return faultsOf(await renderer.countNonFinite(scene));
}

export function faultsOf(nonFinite: number): string[] {
  return nonFinite === 0 ? [] : [describeNonFinite(nonFinite)];
}

export function describeNonFinite(count: number): string {
  return `${count} fragments or vertices are infinite or NaN`;
}

/** Whether two scenes shade exactly the same surface points. */
export function haveIdenticalInputs(a: Scene, b: Scene): boolean {
  return planFrame(a).keys.visibility === planFrame(b).keys.visibility;
}

export function haveSameSize(a: Scene, b: Scene): boolean {
  return a.size.every((side, axis) => side === b.size[axis]);
}
