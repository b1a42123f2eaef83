import { vec3 } from "gl-matrix";
import { axesRows, cubeDirection, WORLD_AXES } from "../assets/cube.ts";
import type { Vec3 } from "../assets/model.ts";
import type { Rows } from "../assets/probes.ts";
import { decodeImage } from "../assets/texel_values.ts";
import { checkTexture, describeTexture, type Texture } from "../assets/texture.ts";
import { memoByIdentity } from "../support/memo.ts";
import { type Twin, twinOf } from "../twin/twin.ts";
import { modulesOf, readShaderLibrary, type ShaderFiles } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";

/** For each row: how much of its band a cosine lobe keeps, over π. */
const BAND_GAINS = [1, 2 / 3, 2 / 3, 2 / 3, 1 / 4, 1 / 4, 1 / 4, 1 / 4, 1 / 4];

/** For each row: the integral of its basis function's square over the sphere, over 4π. */
const MEAN_SQUARES = [1, 1 / 3, 1 / 3, 1 / 3, 1 / 15, 1 / 15, 1 / 15, 4 / 5, 4 / 15];

/** A coarser face is integrated as if it had this many texels each way. */
const FEWEST_SAMPLES = 32;

const basisIn = memoByIdentity((library: ShaderFiles): Twin =>
  twinOf(new Program(modulesOf(library), ["package::probe::irradiance::probeBasis"]))()
);

/** The rows that light a matte surface as a cube's first mip would. A cube of 1 gives a first row of 1. */
export function projectCube(given: Texture): Rows {
  const cube = checkTexture(given, "project a cube");
  if (cube.kind !== "cube") {
    throw new TypeError(
      `Cannot project ${describeTexture(cube)}: give a cube, such as one from cubeFromPanorama.`,
    );
  }
  const basisOf = basisIn(readShaderLibrary());
  const toWorld = axesRows(cube.axes ?? WORLD_AXES).flat();
  const size = cube.levels[0].width;
  const repeats = Math.ceil(FEWEST_SAMPLES / size);
  const samples = size * repeats;
  const [sums, direction, basis] = [new Float64Array(27), new Float64Array(3), new Float64Array(9)];
  let total = 0;
  for (let face = 0; face < 6; face++) {
    const { data } = decodeImage(cube, 0, face);
    for (let y = 0; y < samples; y++) {
      for (let x = 0; x < samples; x++) {
        const onCube = cubeDirection(face, (x + 0.5) / samples, (y + 0.5) / samples);
        const solidAngle = vec3.length(onCube) ** -3;
        vec3.normalize(direction, vec3.transformMat3(onCube, onCube, toWorld));
        basisOf.batch(direction, basis);
        const texel = 4 * (Math.floor(y / repeats) * size + Math.floor(x / repeats));
        for (let i = 0; i < 27; i++) sums[i] += solidAngle * basis[i / 3 | 0] * data[texel + i % 3];
        total += solidAngle;
      }
    }
  }
  if (!sums.every(Number.isFinite)) {
    throw new RangeError("Cannot project the cube: a texel is infinite or NaN.");
  }
  return BAND_GAINS.map((gain, row) =>
    [0, 1, 2].map((k) => sums[3 * row + k] / total * gain / MEAN_SQUARES[row]) as unknown as Vec3
  );
}
