import { decodeLevel } from "../assets/texel_values.ts";
import { FORMATS } from "../assets/texels/formats.ts";
import {
  checkTexture,
  contentHash,
  describeTexture,
  isCube,
  type Level,
  type Texture,
} from "../assets/texture.ts";
import {
  describeRelation,
  findRelation,
  type Pair,
  residualOf,
  sameness,
} from "./texture_relation.ts";

/** A second texture against a first, as shaders would read them. Differences are shares of the larger value, or of 1. */
export interface TextureComparison {
  /** What was done to the first to get the second, such as `green inverted`. */
  readonly relation: string;
  /** The same bytes in the same format, shape and view. */
  readonly identicalBytes: boolean;
  /** The same values in every mip and layer. */
  readonly identicalTexels: boolean;
  /** Over the mips that both have. Null if they have none of one size. */
  readonly largestDifference: number | null;
  /** The largest difference that the relation leaves in the first such mip. 0 means that it is exact. */
  readonly largestResidual: number | null;
}

/** The root mean square that a change of format may leave: by rounding, and by block compression. */
const [ROUNDING, COMPRESSION] = [0.01, 0.05];

/** For each channel, the root mean square that is put down to a texture's format. */
function noiseOf({ format, note }: Texture): number[] {
  const { codec, fields } = FORMATS[format];
  return [..."rgba"].map((channel) => {
    const bits = fields.find(({ name }) => name === channel)?.bits ?? 32;
    return codec.block > 1 || note?.includes("Basis")
      ? COMPRESSION
      : Math.max(ROUNDING, 0.5 / (2 ** bits - 1));
  });
}

/** Compares two textures, and names their relation if it is a simple one. */
export function compareTextures(first: Texture, second: Texture): TextureComparison {
  const [a, b] = [first, second].map((texture) => checkTexture(texture, "compare textures"));
  const axes = a.axes !== b.axes && a.axes && b.axes ? [`axes ${b.axes}, not ${a.axes}`] : [];
  if (describeTexture(a) === describeTexture(b) && contentHash(a) === contentHash(b)) {
    const relation = ["identical bytes", ...axes].join("; ");
    return {
      relation,
      identicalBytes: true,
      identicalTexels: true,
      largestDifference: 0,
      largestResidual: 0,
    };
  }
  const mipLike = ({ levels }: Texture, { width, height }: Level): number =>
    levels.findIndex((level) => level.width === width && level.height === height);
  const [startA, startB] = [mipLike(a, b.levels[0]), mipLike(b, a.levels[0])];
  if (a.layers !== b.layers || Math.max(startA, startB) < 0) {
    const relation = `different shapes: ${describeTexture(a)} and ${describeTexture(b)}`;
    return {
      relation,
      identicalBytes: false,
      identicalTexels: false,
      largestDifference: null,
      largestResidual: null,
    };
  }
  const [skipA, skipB] = [Math.max(startA, 0), Math.max(startB, 0)];
  const common = Math.min(a.levels.length - skipA, b.levels.length - skipB);
  const { phrases, ...differences } = compareMips(
    a,
    b,
    common,
    (mip) => [decodeLevel(a, skipA + mip), decodeLevel(b, skipB + mip)],
  );
  const shapes = [
    skipA > 0 && `starts at the first's mip ${skipA}`,
    skipB > 0 && `its mip ${skipB} is the size of the first`,
    a.levels.length - skipA !== b.levels.length - skipB &&
    `mips: ${b.levels.length}, not ${a.levels.length}`,
    a.kind !== b.kind && `${b.kind}, not ${a.kind}`,
  ].filter(Boolean);
  return {
    relation: [...phrases, ...shapes, ...axes].join("; "),
    identicalBytes: false,
    identicalTexels: differences.largestDifference === 0 && shapes.length === 0,
    ...differences,
  };
}

function compareMips(
  a: Texture,
  b: Texture,
  count: number,
  pairAt: (mip: number) => Pair,
): { phrases: string[]; largestDifference: number; largestResidual: number } {
  const noises = [a, b].map(noiseOf);
  const isNoise = (rms: number[]): boolean =>
    rms.every((value, k) => value <= Math.max(noises[0][k], noises[1][k]));
  const pairs = Array.from({ length: count }, (_, mip) => pairAt(mip));
  const same = sameness(a.layers);
  const differences = pairs.map((pair) => residualOf(pair, same));

  const isSigned = [a, b].some(({ format }) => FORMATS[format].numeric === "snorm");
  const guess = differences[0].largest === 0 ? same : findRelation(pairs[0], isCube(a), isSigned);
  const named = describeRelation(guess);
  // The guess came from a sample of the texels, so it must now hold over all of them.
  const residual = named.length > 0 ? residualOf(pairs[0], guess) : differences[0];
  const holds = isNoise(residual.rms);
  const [relation, { largest }] = holds ? [guess, residual] : [same, differences[0]];

  const phrases = !holds ? ["no simple relation"] : named.length > 0 ? named : [
    largest === 0 ? "identical texels" : `close: texels differ by up to ${largest.toPrecision(2)}`,
  ];
  const strays = (pair: Pair, mip: number): boolean => {
    if (mip === 0) return false;
    return named.length === 0 && largest === 0
      ? differences[mip].largest > 0
      : !isNoise(residualOf(pair, relation).rms);
  };
  const stray = holds ? pairs.findIndex(strays) : -1;
  if (stray > 0) {
    phrases.push(
      `but mip ${stray} differs${named.length > 0 || largest > 0 ? " in another way" : ""}`,
    );
  }
  return {
    phrases,
    largestDifference: Math.max(...differences.map(({ largest }) => largest)),
    largestResidual: largest,
  };
}
