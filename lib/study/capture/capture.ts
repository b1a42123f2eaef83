import type { ColorTarget } from "../../assets/color_target.ts";
import type { Model } from "../../assets/model.ts";
import { cameraView } from "../../scene/camera.ts";
import { change } from "../../scene/change.ts";
import { planFrame } from "../../scene/frame_plan.ts";
import { hostsOf } from "../../scene/parts.ts";
import type { Scene } from "../../scene/scene.ts";
import { memoByIdentity, RecentResults } from "../../support/memo.ts";
import { checkPoints, partOfPoint, type Point } from "../points.ts";
import { CLOSE_FIT, type Measured, type Observation, type Viewpoint } from "../reference.ts";
import type { Citation } from "../source.ts";
import type { CaptureData } from "./capture_files.ts";
import { CapturedSurface, type Landing } from "./captured_surface.ts";
import { hasDisplacedHost } from "./counterparts.ts";
import { Correspondence } from "./correspondence.ts";

/** One of our points in a capture. */
export interface LandingRow {
  /** Counted from 1, in the order given. */
  readonly point: number;
  readonly part: string;
  readonly triangle: number;
  readonly file: string | null;
  readonly capturedTriangle: number | null;
  /** `by position` where several triangles have its UVs, and the capture's camera settles which. */
  readonly match: "unique" | "by position" | null;
  readonly x: number | null;
  readonly y: number | null;
  /** From the point to that pixel's centre, in texels of the part's largest map. */
  readonly snapTexels: number | null;
  readonly mapSize: string | null;
  readonly visible: boolean;
  readonly reason: string | null;
}

/** Another program's frame, as a reference for scenes of the same mesh. */
export class ForeignCapture implements Measured {
  readonly color: ColorTarget;
  readonly citation: Citation;
  readonly viewport: CaptureData["targets"]["viewport"];
  readonly #data: CaptureData;
  #isUpsideDown?: boolean;
  readonly #surfaces = new RecentResults<CapturedSurface>(4);
  readonly #correspondenceWith = memoByIdentity((model: Model): Correspondence => {
    const { draws, v } = this.#data;
    if (draws.length === 0) {
      throw new RangeError(
        "Cannot find the model in a capture with no meshes. Give RenderDoc's CSV of each draw.",
      );
    }
    return new Correspondence(
      model,
      draws.map((draw) => ({
        ...draw,
        parts: draw.part === undefined ? undefined : hostsOf(model, draw.part),
      })),
      v,
    );
  });

  constructor(data: CaptureData) {
    this.#data = data;
    this.color = data.color;
    this.citation = data.citation;
    this.viewport = data.targets.viewport;
  }

  correspondenceWith({ model }: Scene): Correspondence {
    return this.#correspondenceWith(model);
  }

  landings(scene: Scene, points: readonly Point[]): LandingRow[] {
    const surface = this.#surfaceIn(scene);
    return checkPoints(points).map((point, i) => {
      const landing = surface.land(point);
      const size = largestMapOf(scene, point);
      return {
        point: i + 1,
        part: point.part,
        triangle: point.triangle,
        file: landing.file ?? null,
        capturedTriangle: landing.triangle ?? null,
        match: landing.match ?? null,
        x: landing.x ?? null,
        y: landing.y ?? null,
        snapTexels: texelsOf(landing, size) ?? null,
        mapSize: size?.join("×") ?? null,
        visible: landing.reason === undefined,
        reason: landing.reason ?? null,
      };
    });
  }

  observe(scene: Scene, points: readonly Point[]): Observation[] {
    const { image: { width, data }, domain, ceiling, file } = this.color;
    if (domain === "display") {
      throw new RangeError(
        `Cannot measure scene-linear light in ${file.name}, which is a finished picture. Capture the target before tone mapping, or compare pictures with lab.compare.`,
      );
    }
    const surface = this.#surfaceIn(scene);
    return points.map((point) => {
      const landing = surface.land(point);
      const { x, y, reason } = landing;
      if (reason !== undefined) return { reason };
      const color = [...data.subarray(4 * (y! * width + x!), 4 * (y! * width + x!) + 3)];
      if (!color.every(Number.isFinite)) return { x, y, reason: "not finite" };
      if (color.some((value) => value >= ceiling)) return { x, y, reason: "clipped" };
      return { x, y, color, snapTexels: texelsOf(landing, largestMapOf(scene, point)) };
    });
  }

  viewpoint(scene: Scene): Viewpoint | undefined {
    const { counterparts: { lens }, size } = this.#surfaceIn(scene);
    const camera = lens?.camera()?.camera;
    return camera && {
      change: change.group("the capture's camera", change.camera(camera), change.size(...size)),
      residual: lens!.residual(size),
    };
  }

  /** Whether the target's first row is the bottom of the picture. That takes a camera, and so meshes. */
  isUpsideDownFor(scene: Scene): boolean {
    if (this.#data.draws.length === 0) return false;
    if (this.#isUpsideDown === undefined) {
      const { counterparts: { lens }, orientation: { clipY } } = this.#surfaceIn(scene);
      this.#isUpsideDown = lens?.isMirrored === (clipY === "up");
    }
    return this.#isUpsideDown;
  }

  /** How many pixels a scene's own camera moves its median vertex from the capture's, if that is known. */
  offsetFrom(scene: Scene): number | undefined {
    if (this.#data.draws.length === 0) return undefined;
    return this.#surfaceIn(scene).counterparts.lens?.offsetFrom(
      cameraView(scene.camera, scene.size, 1),
    );
  }

  #surfaceIn(scene: Scene): CapturedSurface {
    const plan = planFrame(scene);
    const states = scene.parts.map(({ material: { state } }) =>
      `${state.alpha} ${state.cull} ${state.visible}`
    );
    return this.#surfaces.get(
      (hasDisplacedHost(plan) ? plan.keys.displaced : plan.keys.vertices) + states,
      () => {
        const surface = new CapturedSurface(
          this.correspondenceWith(scene),
          plan,
          this.#data.targets,
        );
        if (!this.#data.hasStatedViewport) refuseOtherAspect(surface);
        return surface;
      },
    );
  }
}

/** A large target does not show that a draw used all of it. */
function refuseOtherAspect({ counterparts: { lens }, size }: CapturedSurface): void {
  const aspect = lens?.camera()?.aspect;
  if (
    !aspect || lens!.residual(size) > CLOSE_FIT || Math.abs(aspect * size[1] / size[0] - 1) < 0.02
  ) return;
  throw new RangeError(
    `Cannot use the capture: its camera is made for a picture ${
      aspect.toFixed(3)
    } times as wide as high, and its target is ${size.join("×")}. Give the draw's viewport.`,
  );
}

function largestMapOf(scene: Scene, point: Point): number[] | undefined {
  const { slots } = scene.parts[partOfPoint(planFrame(scene), point)].material;
  const [largest] = Object.values(slots).filter(({ texture, uvSet }) =>
    texture.kind === "2d" && uvSet === 0
  )
    .map(({ texture: { levels: [{ width, height }] } }) => [width, height])
    .sort((a, b) => Math.min(...b) - Math.min(...a));
  return largest && Math.min(...largest) > 1 ? largest : undefined;
}

function texelsOf({ snap }: Landing, size?: readonly number[]): number | undefined {
  return snap && size && Math.hypot(snap[0] * size[0], snap[1] * size[1]);
}
