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
  combined,
  describeRelation,
  type Misfit,
  type Pair,
  residualOf,
  sameness,
} from "./texture_relation.ts";
import { findRelation } from "./texture_relation_search.ts";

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

const UNRELATED = "no simple relation";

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

/** The same bytes in the same format, shape and view. */
export function haveSameBytes(a: Texture, b: Texture): boolean {
  return describeTexture(a) === describeTexture(b) && contentHash(a) === contentHash(b);
}

/** Compares two textures, and names their relation if it is a simple one. */
export function compareTextures(first: Texture, second: Texture): TextureComparison {
  const [a, b] = [first, second].map((texture) => checkTexture(texture, "compare textures"));
  const axes = a.axes !== b.axes && a.axes && b.axes ? [`axes ${b.axes}, not ${a.axes}`] : [];
  if (haveSameBytes(a, b)) {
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
  // Bytes that were inverted under an sRGB view are related only before it decodes them.
  if (phrases[0] === UNRELATED && a.view === "srgb" && b.view === "srgb") {
    const { relation, largestResidual } = compareTextures({ ...a, view: "linear" }, {
      ...b,
      view: "linear",
    });
    if (!relation.startsWith(UNRELATED)) {
      return {
        relation: `in the stored values, ${relation}`,
        identicalBytes: false,
        identicalTexels: false,
        ...differences,
        largestResidual,
      };
    }
  }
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

/** A channel's misfit must also be small beside its own values, or a dim texture would fit anything. */
const SHARE_OF_SIGNAL = 0.15;
/** A texel this far out is no rounding, though the rest may agree. */
const OUTLIER = 0.25;

function compareMips(
  a: Texture,
  b: Texture,
  count: number,
  pairAt: (mip: number) => Pair,
): { phrases: string[]; largestDifference: number; largestResidual: number } {
  const noises = [a, b].map(noiseOf);
  const isNoise = (channels: readonly Misfit[]): boolean =>
    channels.every(({ squares, signal }, k) =>
      Math.sqrt(squares) <=
        Math.min(Math.max(noises[0][k], noises[1][k]), SHARE_OF_SIGNAL * Math.sqrt(signal))
    );
  const pairs = Array.from({ length: count }, (_, mip) => pairAt(mip));
  const same = sameness(a.layers);
  const differences = pairs.map((pair) => residualOf(pair, same));
  const largestDifference = combined(differences.flat()).largest;

  const isSigned = [a, b].some(({ format }) => FORMATS[format].numeric === "snorm");
  const isExact = combined(differences[0]).largest === 0;
  const relation = isExact ? same : findRelation(pairs[0], isCube(a), isSigned);
  const phrases = describeRelation(relation);
  const residualAt = (mip: number): Misfit[] =>
    phrases.length > 0 ? residualOf(pairs[mip], relation) : differences[mip];
  const residual = residualAt(0);
  if (!isNoise(residual)) {
    return {
      phrases: [UNRELATED],
      largestDifference,
      largestResidual: combined(differences[0]).largest,
    };
  }

  const stray = pairs.findIndex((_, mip) =>
    mip > 0 && (isExact ? combined(differences[mip]).largest > 0 : !isNoise(residualAt(mip)))
  );
  const { largest, worst } = combined(residual);
  const [before, after] = worst.map((value) => Number(value.toPrecision(largest < 1e-3 ? 8 : 4)));
  if (isExact) phrases.push("identical texels");
  else if (largest > OUTLIER) {
    phrases.push(
      `${phrases.length > 0 ? "" : "mostly close, "}but at worst ${before} became ${after}`,
    );
  } else if (phrases.length === 0) phrases.push(`close: at worst ${before} became ${after}`);
  if (stray > 0) phrases.push(`but mip ${stray} differs${isExact ? "" : " in another way"}`);
  return { phrases, largestDifference, largestResidual: largest };
}
