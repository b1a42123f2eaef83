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
// Repeats the edge of either map.
var shadowClamp: sampler;

// Adaptation: the weights of a cubic B-spline, which give a shadow's edge no visible texels.
fn splineWeights(t: f32) -> vec4f {
  let s = 1.0 - t;
  return vec4f(s * s * s, 4.0 - t * t * (6.0 - 3.0 * t), 4.0 - s * s * (6.0 - 3.0 * s), t * t * t) / 6.0;
}

// Adaptation: 1 in the light, from a 4×4 filter. A point beyond the map's depth lies on its far plane.
fn filterShadow(map: texture_depth_2d, fit: ShadowFit, position: vec3f) -> f32 {
  let inMap = (fit.worldToShadow * vec4f(position, 1.0)).xyz;
  let corner = floor(inMap.xy - 0.5);
  let side = f32(textureDimensions(map).x);
  let across = splineWeights(inMap.x - 0.5 - corner.x);
  let down = splineWeights(inMap.y - 0.5 - corner.y);

  var blocked = 0.0;
  for (var i = 0; i < 4; i++) {
    // A quarter of the filter. Its middle is where four texels meet, so no rounding can pick others.
    let isFar = vec2((i & 1) == 1, i > 1);
    let depths = textureGather(map, shadowClamp, (corner + 2.0 * vec2f(isFar)) / side);
    // A blocker fades in over two texels of depth, so rounding cannot flip a comparison.
    let blockers = saturate((depths - max(inMap.z, 0.0)) / (2.0 * fit.texelDepth));
    blocked += dot(blockers, select(across.xyyx, across.zwwz, isFar.x) * select(down.yyxx, down.wwzz, isFar.y));
  }
  // A displaced caster can reach the map's edge, which clamping would draw out across a floor.
  let isInMap = all(corner >= vec2f()) && all(corner < vec2f(side - 1.0));
  return select(1.0, saturate(1.0 - blocked), isInMap);
}

// Adaptation: the character's screen-space shadow, from our map of every caster.
fn characterShadow(surface: Surface) -> f32 {
  // Two texels of offset keep the filter's weighted reach clear of the surface's own slope.
  let lifted = surface.position + surface.normal * (2.0 * shadowFit.texelMetres);
  return filterShadow(shadowMap, shadowFit, lifted);
}
