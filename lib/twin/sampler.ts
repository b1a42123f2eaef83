import { alongFace, cubeTexelIndex, faceCoordinate, faceOf } from "../assets/cube.ts";

import { isCube, type Texture } from "../assets/texture.ts";
import {
  ANISOTROPIC,
  FACE_TIE,
  FILTER_TIE,
  type LookupRequest,
  MIP_TIE,
  TEXEL_TIE,
  type Watcher,
} from "./lookup.ts";
import { CLAMP, type TwinSampler, wrap } from "./sampler_state.ts";
import {
  type FilterRules,
  filterRules,
  type Sampling,
  shareMissingTexel,
  STEPS,
  weighTexels,
} from "./sampling.ts";
import { type TexelStore, texelStoresOf } from "./texel_store.ts";

/** Hardware holds a position to one step, so one that is nearer than this to a border may cross it. */
const TIE = 1 / STEPS;

function isNearWhole(x: number): boolean {
  return Math.abs(x - Math.floor(x + 0.5)) < TIE;
}

/**
 * A texture read by the rules of the Vulkan specification. Each lookup returns the same array, to be
 * read before the next. A 2D lookup has z = 0, and one that is not of an array has layer 0.
 */
export class TwinTexture {
  readonly levels: readonly TexelStore[];
  /** How many elements it has as an array. */
  readonly elements: number;
  readonly #isCube: boolean;
  readonly #rules: FilterRules;
  readonly #texel = new Float64Array(4);
  readonly #gathered = new Float64Array(4);
  readonly #weights = new Float64Array(4);
  readonly #last = { face: 0, u: 0.5, v: 0.5, mip: 0, nextMipShare: 0.5, caveats: 0 };

  constructor(
    private readonly texture: Texture,
    sampling: Sampling,
    private readonly name: string,
    private readonly watcher?: Watcher,
  ) {
    this.levels = texelStoresOf(texture);
    this.#isCube = isCube(texture);
    this.elements = texture.layers / (this.#isCube ? 6 : 1);
    this.#rules = filterRules(sampling, texture);
  }

  level(index: number): TexelStore {
    return this.levels[Math.min(index >>> 0, this.levels.length - 1)];
  }

  /** One texel. Outside the texture the nearest is returned, as WGSL allows. */
  load(x: number, y: number, layer: number, mip: number): Float64Array {
    const level = this.level(mip), { width, height } = level;
    const row = Math.min(layer >>> 0, this.elements - 1) * height + Math.min(y >>> 0, height - 1);
    level.add(row, Math.min(x >>> 0, width - 1), 1, this.#cleared());
    this.watcher?.onLoad?.(this.#texel, this.texture, x, y);
    return this.#texel;
  }

  /** The first channel of the four texels that a bilinear lookup reads, anticlockwise from the bottom left. */
  gather({ wrapU, wrapV }: TwinSampler, u: number, v: number): Float64Array {
    const { width, height } = this.levels[0];
    const left = Math.floor(u * width - 0.5), top = Math.floor(v * height - 0.5);
    const x0 = wrap(left, width, wrapU), x1 = wrap(left + 1, width, wrapU);
    const y0 = wrap(top, height, wrapV), y1 = wrap(top + 1, height, wrapV);
    this.#gathered[0] = this.load(x0, y1, 0, 0)[0];
    this.#gathered[1] = this.load(x1, y1, 0, 0)[0];
    this.#gathered[2] = this.load(x1, y0, 0, 0)[0];
    this.#gathered[3] = this.load(x0, y0, 0, 0)[0];
    return this.#gathered;
  }

  sampleLevel(
    sampler: TwinSampler,
    x: number,
    y: number,
    z: number,
    layer: number,
    lod: number,
  ): Float64Array {
    this.#cleared();
    this.#sample(sampler, x, y, z, layer, lod);
    this.#flag();
    if (this.watcher?.onLookup) this.#report(sampler, { coordinate: [x, y, z], layer, lod }, lod);
    return this.#texel;
  }

  /** An anisotropic sampler gets the specification's example scheme, which no hardware is bound to. */
  sampleGrad(
    sampler: TwinSampler,
    x: number,
    y: number,
    z: number,
    layer: number,
    gradients: number[],
  ): Float64Array {
    const spans = [0, 3].map((at) => this.#span(x, y, z, gradients.slice(at, at + 3)));
    const [major, minor] = [Math.max(...spans), Math.min(...spans)];
    const taps = Math.min(Math.ceil(major / minor - TIE) || 1, sampler.anisotropy);
    const [dx, dy, dz] = gradients.slice(spans[0] === major ? 0 : 3);
    const lod = Math.log2(major / taps);
    const texel = this.#cleared();
    for (let tap = 1; tap <= taps; tap++) {
      const along = tap / (taps + 1) - 0.5;
      this.#sample(sampler, x + along * dx, y + along * dy, z + along * dz, layer, lod);
    }
    for (let k = 0; k < 4; k++) texel[k] /= taps;
    this.#locate(x, y, z);
    if (sampler.anisotropy > 1) this.#last.caveats |= ANISOTROPIC;
    this.#flag();
    if (this.watcher?.onLookup) {
      this.#report(sampler, { coordinate: [x, y, z], layer, lod: 0, gradients }, lod);
    }
    return texel;
  }

  /** How many texels of the first mip a change of the coordinate covers. */
  #span(x: number, y: number, z: number, [dx, dy, dz]: number[]): number {
    const { width, height } = this.levels[0];
    if (!this.#isCube) return Math.hypot(dx * width, dy * height);
    const face = faceOf(x, y, z);
    const [depth, deeper] = [alongFace(face, 0, x, y, z), alongFace(face, 0, dx, dy, dz)];
    const change = (axis: number): number =>
      (alongFace(face, axis, dx, dy, dz) * depth - alongFace(face, axis, x, y, z) * deeper) /
      depth ** 2;
    return width / 2 * Math.hypot(change(1), change(2));
  }

  #flag(): void {
    if (!this.watcher) return;
    this.watcher.caveats |= this.#last.caveats;
    this.watcher.onTexel?.(this.#texel, this.texture, this.#last.caveats);
  }

  #report({ source: sampler }: TwinSampler, request: LookupRequest, lod: number): void {
    const { name, texture } = this, { u, v, mip, nextMipShare, caveats } = this.#last;
    const face = this.#isCube ? this.#last.face : undefined;
    this.watcher!.onLookup!(
      { name, texture, sampler, request, face, u, v, lod, mip, nextMipShare, caveats },
      this.#texel,
    );
  }

  #locate(x: number, y: number, z: number): void {
    const last = this.#last;
    last.face = this.#isCube ? faceOf(x, y, z) : 0;
    // The zero direction meets no face. It is given the middle of one.
    last.u = this.#isCube ? (x || y || z ? faceCoordinate(last.face, 1, x, y, z) : 0.5) : x;
    last.v = this.#isCube ? (x || y || z ? faceCoordinate(last.face, 2, x, y, z) : 0.5) : y;
  }

  #sample(sampler: TwinSampler, x: number, y: number, z: number, layer: number, lod: number): void {
    const last = this.#last, { stepsPositions, stepsWeights, tieGoesUp } = this.#rules;
    const { minLod, maxLod, minLinear, magLinear } = sampler;
    this.#locate(x, y, z);
    const clamped = lod > minLod ? Math.min(lod, maxLod) : minLod;
    if (minLinear !== magLinear && maxLod > 0 && Math.abs(minLod > 0 ? clamped : lod) < 2 * TIE) {
      last.caveats |= FILTER_TIE;
    }
    const isLinear = (stepsWeights ? clamped >= TIE : clamped > 0) ? minLinear : magLinear;
    const level = Math.min(clamped, this.levels.length - 1);
    if (sampler.mipLinear) {
      last.mip = Math.floor(level);
      last.nextMipShare = stepsPositions
        ? Math.floor((level - last.mip) * STEPS) / STEPS
        : level - last.mip;
    } else {
      last.mip = tieGoesUp ? Math.floor(level + 0.5) : Math.ceil(level + 0.5) - 1;
      last.nextMipShare = 0;
      if (isNearWhole(level + 0.5)) last.caveats |= MIP_TIE;
    }

    const element = Math.min(Math.max(layer, 0), this.elements - 1);
    this.#filter(this.levels[last.mip], sampler, isLinear, element, 1 - last.nextMipShare);
    if (last.nextMipShare > 0) {
      this.#filter(this.levels[last.mip + 1], sampler, isLinear, element, last.nextMipShare);
    }
  }

  #filter(
    level: TexelStore,
    sampler: TwinSampler,
    isLinear: boolean,
    element: number,
    share: number,
  ): void {
    const { width, height } = level, last = this.#last;
    const x = last.u * width, y = last.v * height;
    const top = (this.#isCube ? 6 * element : element) * height;
    if (this.#isCube && Math.min(x, y, width - x, height - y) < TIE) last.caveats |= FACE_TIE;
    if (!isLinear) return this.#addNearest(level, sampler, top, x, y, share);

    const column = Math.floor(x - 0.5), row = Math.floor(y - 0.5);
    weighTexels(this.#rules, x - 0.5 - column, y - 0.5 - row, share, this.#weights);
    if (column >= 0 && row >= 0 && column + 1 < width && row + 1 < height) {
      const upper = top + last.face * height + row | 0, left = column | 0;
      level.addFour(upper, upper + 1, left, left + 1, this.#weights, this.#texel);
    } else if (this.#isCube) {
      this.#addAcrossSeams(level, top, column, row);
    } else {
      const { wrapU, wrapV } = sampler;
      level.addFour(
        top + wrap(row, height, wrapV),
        top + wrap(row + 1, height, wrapV),
        wrap(column, width, wrapU),
        wrap(column + 1, width, wrapU),
        this.#weights,
        this.#texel,
      );
    }
  }

  #addNearest(
    level: TexelStore,
    { wrapU, wrapV }: TwinSampler,
    top: number,
    x: number,
    y: number,
    share: number,
  ): void {
    const { width, height } = level, last = this.#last;
    if (this.#isOnBorder(x, width, wrapU) || this.#isOnBorder(y, height, wrapV)) {
      last.caveats |= TEXEL_TIE;
    }
    const column = wrap(Math.floor(x), width, this.#isCube ? CLAMP : wrapU);
    const row = wrap(Math.floor(y), height, this.#isCube ? CLAMP : wrapV);
    level.add(top + last.face * height + row, column, share, this.#texel);
  }

  #isOnBorder(at: number, size: number, mode: number): boolean {
    return isNearWhole(at) &&
      (this.#isCube || wrap(Math.round(at), size, mode) !== wrap(Math.round(at) - 1, size, mode));
  }

  #addAcrossSeams(level: TexelStore, top: number, column: number, row: number): void {
    const weights = this.#weights, size = level.width;
    const outsideX = column < 0 ? 0 : column + 1 === size ? 1 : -1;
    const outsideY = row < 0 ? 0 : row + 1 === size ? 1 : -1;
    const missing = outsideX >= 0 && outsideY >= 0 ? outsideX + 2 * outsideY : -1;
    if (missing >= 0) shareMissingTexel(this.#rules, missing, weights);
    for (let corner = 0; corner < 4; corner++) {
      if (corner === missing) continue;
      const index =
        cubeTexelIndex(this.#last.face, column + (corner & 1), row + (corner >> 1), size) || 0;
      level.add(top + Math.floor(index / size), index % size, weights[corner], this.#texel);
    }
  }

  #cleared(): Float64Array {
    this.#last.caveats = 0;
    const texel = this.#texel;
    texel[0] =
      texel[1] =
      texel[2] =
      texel[3] =
        0;
    return texel;
  }
}
