import type { Sampler } from "../assets/sampler.ts";
import { isCube, type Texture } from "../assets/texture.ts";
import { textureTypeOf } from "../scene/material.ts";
import { RecentResults } from "../support/memo.ts";
import type { LookupRequest } from "../twin/lookup.ts";
import { generatedModule } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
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
      "if id.x >= arrayLength(&texels) { return; }",
      "let at = requests[3u * id.x]; let dx = requests[3u * id.x + 1u]; let dy = requests[3u * id.x + 2u];",
      `if dy.w == 0.0 { texels[id.x] = textureSampleLevel(${where}, at.w); }`,
      `else { texels[id.x] = textureSampleGrad(${where}, dx.${xy}, dy.${xy}); }`,
      "}",
    );
    return new Program({ "package::lookups": source }, ["package::lookups::lookUp"]);
  });
}

/** What the GPU's own sampler returns for each request, as RGBA in turn. */
export async function lookUpOnGpu(
  gpu: Gpu,
  map: Texture,
  mapSampler: Sampler,
  all: readonly LookupRequest[],
): Promise<Float32Array> {
  const found = new Float32Array(4 * all.length);
  for (let first = 0; first < all.length; first += MOST_AT_ONCE) {
    const some = all.slice(first, first + MOST_AT_ONCE);
    const requests = new Float32Array(some.length * REQUEST_FLOATS);
    some.forEach(({ coordinate, lod, layer, gradients }, i) => {
      const at = i * REQUEST_FLOATS;
      requests.set(coordinate, at);
      requests[at + 3] = lod;
      if (gradients) requests.set([...gradients.slice(0, 3), 0, ...gradients.slice(3), 1], at + 4);
      requests[at + 7] = layer;
    });
    const { bytes } = await gpu.run((batch) => {
      const texels = batch.scratch(16 * some.length);
      batch.dispatch(
        programFor(map),
        [{ map, mapSampler, requests, texels }],
        Math.ceil(some.length / 64),
      );
      return batch.readBuffer(texels);
    });
    found.set(new Float32Array(bytes), 4 * first);
  }
  return found;
}
