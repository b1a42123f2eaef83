// Bakes a layered design, a layer at a time.

import package::color::encodeSrgb;
import package::maps::levelOfDetail;

struct Layer {
  // Linear, with the roughness in alpha.
  paint: vec4f,
  opacity: f32,
  contrast: f32,
  microblendTile: f32,
}

struct Bake {
  lowestUV: vec2f,
  span: vec2f,
  size: vec2u,
}

var<uniform> layer: Layer;
var<uniform> bake: Bake;
var maskMap: texture_2d<f32>;
var microblendMap: texture_2d<f32>;
var layerSampler: sampler;
var<storage, read_write> paints: array<vec4f>;
var<storage, read_write> texels: array<u32>;

// Adaptation: the mask is steepened about a level that the microblend sets. The factor is the
// reciprocal of the stored contrast, so a low contrast clears a faint fill.
fn layerCoverage(mask: f32, microblendAlpha: f32, contrast: f32) -> f32 {
  let pivot = 1.0 - microblendAlpha;
  // The floor makes a contrast of zero a step.
  let contrastFactor = 1.0 / max(contrast, 1e-4);
  return select(0.0, saturate(pivot + (mask - pivot) * contrastFactor), mask > 0.0);
}

// Adaptation: a map that is finer than the bake is read at a mip that does not alias.
fn sampleLayer(map: texture_2d<f32>, uv: vec2f, repeats: f32) -> vec4f {
  let texel = repeats * bake.span / vec2f(bake.size);
  let lod = levelOfDetail(vec2f(textureDimensions(map)), vec2f(texel.x, 0.0), vec2f(0.0, texel.y));
  return textureSampleLevel(map, layerSampler, uv * repeats, lod);
}

@compute @workgroup_size(8, 8)
fn bakeLayer(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= bake.size) {
    return;
  }
  // The sampler repeats, so each tile of the eye's range shows the whole mask.
  let uv = bake.lowestUV + bake.span * (vec2f(id.xy) + 0.5) / vec2f(bake.size);
  let mask = sampleLayer(maskMap, uv, 1.0).r;
  let microblendAlpha = sampleLayer(microblendMap, uv, layer.microblendTile).a;
  let at = id.y * bake.size.x + id.x;
  let paint = mix(paints[at], layer.paint, layerCoverage(mask, microblendAlpha, layer.contrast) * layer.opacity);
  paints[at] = paint;
  texels[at] = pack4x8unorm(vec4f(encodeSrgb(paint.rgb), paint.a));
}
