// Fills the G-buffer as words, which are then copied to its textures. No 8-bit texture can be both
// read and written by a compute pass, and a stamp has to do both.

import package::color::encodeSrgb;
import package::draw::draw;
import package::finite::isFinite;
import package::material::targets;
import package::passes::bins::listedPixel;
import package::passes::raster::passesAlphaTest;
import package::passes::region::{fragments, heads, pixelIndex, region};
import package::passes::shade::{isInRun, run};
import package::quantise::{quantise, SmallFloats};
import package::surface::surfaceAt;

struct Texel {
  rt0: vec2u,
  bytes: vec3u,
  isFinite: bool,
}

// One target after another, each in rows of `rowTexels`.
var<storage, read_write> words: array<u32>;
var<uniform> rowTexels: u32;
var<storage, read_write> nonFinite: atomic<u32>;

// Adapters' pack4x8unorm break a tie in different ways, and ½ is one. Here it always goes up.
fn packBytes(values: vec4f) -> u32 {
  let bytes = vec4u(255.0 * saturate(values) + 0.5) << vec4u(0u, 8u, 16u, 24u);
  return bytes.x | bytes.y | bytes.z | bytes.w;
}

fn texelOf(face: u32, pixel: vec2f) -> Texel {
  const HALF = SmallFloats(vec3i(10), 1u);
  let given = targets(surfaceAt(face, pixel));
  // Adapters round to halves in different ways, so these are halves already.
  let halves = vec4f(quantise(given.rt0.rgb, HALF), quantise(given.rt0.aaa, HALF).x);
  return Texel(
    vec2u(pack2x16float(halves.rg), pack2x16float(halves.ba)),
    vec3u(packBytes(given.rt1), packBytes(given.rt2), packBytes(vec4f(encodeSrgb(given.rt3.rgb), given.rt3.a))),
    isFinite(given.rt0) && isFinite(given.rt1) && isFinite(given.rt2) && isFinite(given.rt3),
  );
}

fn stamped(beneath: vec3u, stamp: vec3u) -> vec3u {
  return (beneath & ~draw.stampMask) | (stamp & draw.stampMask);
}

// Of a stamp's fragments over a pixel, the one that a rasteriser would draw last.
fn lastStamp(local: vec2u, pixel: vec2f) -> u32 {
  var last = -1;
  for (var link = heads[pixelIndex(local)]; link != 0u; link = fragments.items[link - 1u].next) {
    let face = fragments.items[link - 1u].face;
    if isInRun(face) && i32(face) > last && passesAlphaTest(face, pixel) {
      last = i32(face);
    }
  }
  return bitcast<u32>(last);
}

// Where a pixel lies in each of the 8-bit targets, which follow the two words of rt0.
fn bytePlaces(local: vec2u) -> vec3u {
  return vec3u(2u, 3u, 4u) * rowTexels * region.size.y + local.y * rowTexels + local.x;
}

fn storeBytes(local: vec2u, bytes: vec3u, areFinite: bool) {
  let places = bytePlaces(local);
  words[places.x] = bytes.x;
  words[places.y] = bytes.y;
  words[places.z] = bytes.z;
  // Packing would hide a NaN.
  if !areFinite {
    atomicAdd(&nonFinite, 1u);
  }
}

@compute @workgroup_size(64)
fn writeRun(@builtin(global_invocation_id) id: vec3u) {
  let listed = listedPixel(run.span, id.x);
  let local = listed.xy;
  if isInRun(listed.z) {
    let texel = texelOf(listed.z, vec2f(region.origin + local) + 0.5);
    let place = 2u * (local.y * rowTexels + local.x);
    words[place] = texel.rt0.x;
    words[place + 1u] = texel.rt0.y;
    storeBytes(local, texel.bytes, texel.isFinite);
  }
}

@compute @workgroup_size(8, 8)
fn stampRun(@builtin(global_invocation_id) id: vec3u) {
  let local = run.origin + id.xy;
  if any(local >= region.size) {
    return;
  }
  let pixel = vec2f(region.origin + local) + 0.5;
  let face = lastStamp(local, pixel);
  if isInRun(face) {
    let texel = texelOf(face, pixel);
    let places = bytePlaces(local);
    storeBytes(local, stamped(vec3u(words[places.x], words[places.y], words[places.z]), texel.bytes), texel.isFinite);
  }
}
