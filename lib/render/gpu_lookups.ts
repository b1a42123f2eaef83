import type { Sampler } from "../assets/sampler.ts";
import { isCube, type Texture } from "../assets/texture.ts";
import { textureTypeOf } from "../scene/material.ts";
import { RecentResults } from "../support/memo.ts";
import type { LookupRequest } from "../twin/lookup.ts";
import { generatedModule } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import type { Batch, Readback } from "./batch.ts";
import type { Gpu } from "./gpu.ts";

/** A request is three vectors: the coordinate and the level, then each gradient with a number beside it. */
const REQUEST_FLOATS = 12;
const MOST_AT_ONCE = 2 ** 20;

const programs = new RecentResults<Program>(4);

function programFor(texture: Texture): Program {
  return programs.get(texture.kind, () => {
    const xy = isCube(texture) ? "xyz" : "xy";
    const where = `map, mapSampler, at.${xy}${texture.kind.endsWith("array") ? ", i32(dx.w)" : ""}`;
    const source = generatedModule(
      `var map: ${textureTypeOf(texture)};`,
      "var mapSampler: sampler;",
      "var<storage> requests: array<vec4f>;",
      "var<storage, read_write> texels: array<vec4f>;",
      "@compute @workgroup_size(64) fn lookUp(@builtin(global_invocation_id) id: vec3u) {",
      "if 3u * id.x >= arrayLength(&requests) { return; }",
      "let at = requests[3u * id.x]; let dx = requests[3u * id.x + 1u]; let dy = requests[3u * id.x + 2u];",
      `if dy.w == 0.0 { texels[id.x] = textureSampleLevel(${where}, at.w); }`,
      `else { texels[id.x] = textureSampleGrad(${where}, dx.${xy}, dy.${xy}); }`,
      "}",
    );
    return new Program({ "package::lookups": source }, ["package::lookups::lookUp"]);
  });
}

/** Lookups in one texture with one sampler. */
export interface LookupJob {
  readonly texture: Texture;
  readonly sampler: Sampler;
  readonly requests: readonly LookupRequest[];
}

/** What the GPU's own sampler returns for each job's requests, as RGBA in turn. All share one batch. */
export async function lookUpOnGpu(gpu: Gpu, jobs: readonly LookupJob[]): Promise<Float32Array[]> {
  const readbacks = await gpu.run((batch) => jobs.map((job) => record(batch, job)));
  return readbacks.map((pieces, i) => {
    const found = new Float32Array(4 * jobs[i].requests.length);
    pieces.forEach(({ bytes }, piece) =>
      found.set(new Float32Array(bytes), 4 * piece * MOST_AT_ONCE)
    );
    return found;
  });
}

function record(
  batch: Batch,
  { texture: map, sampler: mapSampler, requests: all }: LookupJob,
): Readback[] {
  return Array.from({ length: Math.ceil(all.length / MOST_AT_ONCE) }, (_, piece) => {
    const some = all.slice(piece * MOST_AT_ONCE, (piece + 1) * MOST_AT_ONCE);
    const requests = new Float32Array(some.length * REQUEST_FLOATS);
    some.forEach(({ coordinate, lod, layer, gradients }, i) => {
      const at = i * REQUEST_FLOATS;
      for (let k = 0; k < 3; k++) requests[at + k] = coordinate[k];
      requests[at + 3] = lod;
      if (gradients) requests.set([...gradients.slice(0, 3), 0, ...gradients.slice(3), 1], at + 4);
      requests[at + 7] = layer;
    });
    // Few sizes of buffer serve every count, so that they are reused.
    const texels = batch.scratch(16 * 2 ** Math.ceil(Math.log2(some.length)));
    batch.dispatch(
      programFor(map),
      [{ map, mapSampler, requests, texels }],
      Math.ceil(some.length / 64),
    );
    return batch.readBuffer(texels, 16 * some.length);
  });
}
