import type { Sampler } from "../assets/sampler.ts";
import type { Texture } from "../assets/texture.ts";

/** What a shader asks of a sampler. */
export interface LookupRequest {
  /** U, V and 0, or a cube's direction. */
  readonly coordinate: readonly number[];
  /** The element of an array, or 0. */
  readonly layer: number;
  /** The level of detail, unless there are gradients. */
  readonly lod: number;
  /** The coordinate's change for one step in x, then for one in y. */
  readonly gradients?: readonly number[];
}

/** One filtered lookup, and where the twin's sampler took it. */
export interface Lookup {
  /** The texture's name in the WGSL. */
  readonly name: string;
  readonly texture: Texture;
  readonly sampler: Sampler;
  readonly request: LookupRequest;
  /** Undefined unless it is a cube's. */
  readonly face?: number;
  readonly u: number;
  readonly v: number;
  /** Before the sampler's clamps. */
  readonly lod: number;
  readonly mip: number;
  /** How much of the next mip is blended in. */
  readonly nextMipShare: number;
  readonly caveats: number;
}

/** Looks on as a twin samples. */
export interface Watcher {
  /** The flags of every lookup since this was last set to 0. */
  caveats: number;
  /** Called after each lookup. It may overwrite what the shader gets. */
  onLookup?: (lookup: Lookup, texel: Float64Array) => void;
  /** The same, but cheaper, since no `Lookup` is made. */
  onTexel?: (texel: Float64Array, texture: Texture, caveats: number) => void;
  /** Called after each unfiltered load. It too may overwrite the texel. */
  onLoad?: (texel: Float64Array, texture: Texture, x: number, y: number) => void;
}

/** It has every member from the start, since V8 discards the twin's optimised code when one is added. */
export function idleWatcher(): Watcher {
  return { caveats: 0, onLookup: undefined, onTexel: undefined, onLoad: undefined };
}

export const [MIP_TIE, FACE_TIE, TEXEL_TIE, FILTER_TIE, ANISOTROPIC] = [1, 2, 4, 8, 16];

/** Ties at which rounding makes the result jump. Across a seam a linear filter is continuous. */
export const ILL_CONDITIONED: number = MIP_TIE | TEXEL_TIE | FILTER_TIE;

const CAVEATS: readonly [number, string][] = [
  [MIP_TIE, "ill-conditioned: a tie between mips"],
  [FILTER_TIE, "ill-conditioned: a tie between minFilter and magFilter"],
  [TEXEL_TIE, "ill-conditioned: a tie between texels"],
  [FACE_TIE, "a tie between faces"],
  [ANISOTROPIC, "approximate: anisotropic filtering is the GPU's own"],
];

export function describeCaveats(flags: number): string | null {
  if (flags === 0) return null;
  return CAVEATS.filter(([flag]) => flags & flag).map(([, text]) => text).join("; ");
}
