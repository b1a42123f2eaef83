import { planFrame } from "../scene/frame_plan.ts";
import { isBlended } from "../scene/render_state.ts";
import type { Scene } from "../scene/scene.ts";
import { hashOf } from "../support/hash.ts";
import type { RecentResults } from "../support/memo.ts";
import type { Batch, Readback } from "./batch.ts";
import { firstTiling, type Region, regionsOf, roomierTiling, type Tiling } from "./regions.ts";
import { shade, type Shading, store } from "./shading_pass.ts";
import { drawVisibility, type Visibility } from "./visibility_pass.ts";

/** The buffers that say whether a region came out whole and finite. */
export interface Counters {
  /** It starts with the count of blended fragments. */
  readonly fragments: GPUBuffer;
  readonly nonFinite: readonly GPUBuffer[];
}

/** A region that has been drawn and shaded. */
export type Painted = Visibility & Shading;

/** The capacity that last sufficed for a model at a size, to save a first attempt that overflows. */
export type Capacities = RecentResults<{ capacity: number }>;

interface Attempt {
  tiling: Tiling;
  readonly known: { capacity: number };
  readonly fragments: Readback[];
  /** By region, since one may be drawn more than once. */
  readonly nonFinite: Map<string, Readback[]>;
}

/** Draws regions of scenes into the batches of one job, and keeps track of how they came out. */
export class Painter {
  readonly #attempts = new Map<Scene, Attempt>();

  constructor(private readonly capacities: Capacities) {}

  regionsOf(scene: Scene): Region[] {
    return regionsOf(scene.size, this.#attempt(scene).tiling);
  }

  /** Which faces a region shows, with nothing shaded. */
  visibility(batch: Batch, scene: Scene, region: Region): Visibility {
    const visibility = drawVisibility(batch, planFrame(scene), region);
    this.watch(batch, scene, region, { fragments: visibility.fragments, nonFinite: [] });
    return visibility;
  }

  draw(batch: Batch, scene: Scene, region: Region): Painted {
    const plan = planFrame(scene);
    const visibility = drawVisibility(batch, plan, region);
    const drawn = { ...visibility, ...store(batch, scene, region, shade(batch, plan, visibility)) };
    this.watch(batch, scene, region, drawn);
    return drawn;
  }

  /** Reads a region's counters back. Whatever keeps a region's pixels must keep these, and pass them here. */
  watch(batch: Batch, scene: Scene, region: Region, { fragments, nonFinite }: Counters): void {
    const attempt = this.#attempt(scene);
    attempt.fragments.push(batch.readBuffer(fragments, 4));
    if (nonFinite.length === 0) return;
    attempt.nonFinite.set(`${region.origin}`, nonFinite.map((buffer) => batch.readBuffer(buffer)));
  }

  /** How many of a scene's fragments and vertices were not finite, once the batches have finished. */
  nonFiniteIn(scene: Scene): number {
    return wordsOf([...this.#attempt(scene).nonFinite.values()].flat()).reduce((a, b) => a + b, 0);
  }

  /** Makes more room wherever blended fragments overflowed, and says whether the job must be redone. */
  makeRoom(): boolean {
    let overflowed = false;
    for (const attempt of this.#attempts.values()) {
      const needed = Math.max(0, ...wordsOf(attempt.fragments.splice(0)));
      if (needed <= attempt.tiling.capacity) continue;
      attempt.tiling = roomierTiling(attempt.tiling, needed);
      attempt.known.capacity = Math.max(attempt.known.capacity, attempt.tiling.capacity);
      attempt.nonFinite.clear();
      overflowed = true;
    }
    return overflowed;
  }

  #attempt(scene: Scene): Attempt {
    if (!this.#attempts.has(scene)) {
      const { side, capacity } = firstTiling(scene.size);
      const known = this.capacities.get(
        `${hashOf(scene.model)} ${scene.size}`,
        () => ({ capacity }),
      );
      // The plan is left for the batch, so that the GPU draws one frame while the next is planned.
      const hasBlending = scene.parts.some(({ material: { state } }) =>
        state.visible && isBlended(state)
      );
      const tiling = { side, capacity: hasBlending ? known.capacity : 0 };
      this.#attempts.set(scene, { tiling, known, fragments: [], nonFinite: new Map() });
    }
    return this.#attempts.get(scene)!;
  }
}

function wordsOf(readbacks: readonly Readback[]): number[] {
  return readbacks.flatMap(({ bytes }) => [...new Uint32Array(bytes)]);
}
