// The pixels that a metric reads. Coordinates are the whole image's.

import package::color::encodeSrgb;

struct Area {
  origin: vec2i,
  size: vec2i,
}

// The side of the squares that are summed first. Tiles and areas are made of whole ones.
const BLOCK = 8;

var<uniform> imageSize: vec2i;
var<uniform> tile: Area;
// The part of the tile that a dispatch works on.
var<uniform> area: Area;
var<uniform> isDisplay: u32;
// Where a file's format clipped one side, the other is clipped too.
var<uniform> ceiling: f32;

// Linear colours, and the rectangles that their buffers hold.
var<storage> referenceColors: array<vec4f>;
var<uniform> referenceArea: Area;
var<storage> testColors: array<vec4f>;
var<uniform> testArea: Area;

fn holds(within: Area, pixel: vec2i) -> bool {
  return all(pixel >= within.origin) && all(pixel < within.origin + within.size);
}

fn indexIn(within: Area, pixel: vec2i) -> i32 {
  return (pixel.y - within.origin.y) * within.size.x + pixel.x - within.origin.x;
}

fn grown(within: Area, by: vec2i) -> Area {
  return Area(within.origin - by, within.size + 2 * by);
}

// Beyond the image, a filter sees its edge repeated.
fn clamped(pixel: vec2i) -> vec2i {
  return clamp(pixel, vec2i(), imageSize - 1);
}

fn capped(color: vec4f) -> vec4f {
  return vec4f(min(color.rgb, vec3f(ceiling)), color.a);
}

fn referenceAt(pixel: vec2i) -> vec4f {
  return capped(referenceColors[indexIn(referenceArea, clamped(pixel))]);
}

fn testAt(pixel: vec2i) -> vec4f {
  return capped(testColors[indexIn(testArea, clamped(pixel))]);
}

// What RMSE and SSIM are taken on: a picture's encoded values, or light as it is.
fn signalOf(color: vec3f) -> vec3f {
  if isDisplay == 1u {
    return encodeSrgb(color);
  }
  return color;
}
