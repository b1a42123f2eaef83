import package::surface::Surface;

struct Light {
  // Unit, towards the light.
  direction: vec3f,
  // With the intensity multiplied in.
  color: vec3f,
}

struct ShadowFit {
  // To the shadow map's texel position and its depth, which is greater nearer the light.
  worldToShadow: mat4x4f,
  // The width of a shadow texel, in metres and in depth.
  texelMetres: f32,
  texelDepth: f32,
}

var<uniform> light: Light;
// Every caster.
var shadowMap: texture_depth_2d;
var<uniform> shadowFit: ShadowFit;
// The character alone.
var groundShadowMap: texture_depth_2d;
var<uniform> groundShadowFit: ShadowFit;

// Adaptation: the weights of a cubic B-spline, which give a shadow's edge no visible texels.
fn splineWeights(t: f32) -> vec4f {
  let s = 1.0 - t;
  return vec4f(s * s * s, 4.0 - t * t * (6.0 - 3.0 * t), 4.0 - s * s * (6.0 - 3.0 * s), t * t * t) / 6.0;
}

// Adaptation: four texels of one row of the shadow map.
fn shadowRow(map: texture_depth_2d, columns: vec4i, row: i32) -> vec4f {
  return vec4f(
    textureLoad(map, vec2i(columns.x, row), 0),
    textureLoad(map, vec2i(columns.y, row), 0),
    textureLoad(map, vec2i(columns.z, row), 0),
    textureLoad(map, vec2i(columns.w, row), 0),
  );
}

// Adaptation: 1 in the light, from a 4×4 filter. A point beyond the map's depth lies on its far plane.
fn filterShadow(map: texture_depth_2d, fit: ShadowFit, position: vec3f) -> f32 {
  let inMap = (fit.worldToShadow * vec4f(position, 1.0)).xyz;
  let corner = floor(inMap.xy - 0.5);
  let last = i32(textureDimensions(map).x) - 1;
  let columns = clamp(i32(corner.x) + vec4i(-1, 0, 1, 2), vec4i(0), vec4i(last));
  let rows = clamp(i32(corner.y) + vec4i(-1, 0, 1, 2), vec4i(0), vec4i(last));
  let across = splineWeights(inMap.x - 0.5 - corner.x);
  let down = splineWeights(inMap.y - 0.5 - corner.y);

  var blocked = 0.0;
  for (var i = 0; i < 4; i++) {
    // A blocker fades in over two texels of depth, so rounding cannot flip a comparison.
    let blockers = saturate((shadowRow(map, columns, rows[i]) - max(inMap.z, 0.0)) / (2.0 * fit.texelDepth));
    blocked += down[i] * dot(across, blockers);
  }
  // A displaced caster can reach the map's edge, which clamping would draw out across a floor.
  let isInMap = all(corner >= vec2f()) && all(corner < vec2f(f32(last)));
  return select(1.0, saturate(1.0 - blocked), isInMap);
}

// Adaptation: the character's screen-space shadow, from our map of every caster.
fn characterShadow(surface: Surface) -> f32 {
  // Two texels of offset keep the filter's weighted reach clear of the surface's own slope.
  let lifted = surface.position + surface.normal * (2.0 * shadowFit.texelMetres);
  return filterShadow(shadowMap, shadowFit, lifted);
}
