import package::surface::Surface;

struct Light {
  // To the shadow map's texel position and its depth, which is greater nearer the light.
  worldToShadow: mat4x4f,
  // Unit, towards the light.
  direction: vec3f,
  // With the intensity multiplied in.
  color: vec3f,
  // The width of a shadow texel, in metres and in depth.
  texelMetres: f32,
  texelDepth: f32,
}

var<uniform> light: Light;
var shadowMap: texture_depth_2d;

// Adaptation: the weights of a cubic B-spline, which give a shadow's edge no visible texels.
fn splineWeights(t: f32) -> vec4f {
  let s = 1.0 - t;
  return vec4f(s * s * s, 4.0 - t * t * (6.0 - 3.0 * t), 4.0 - s * s * (6.0 - 3.0 * s), t * t * t) / 6.0;
}

// Adaptation: four texels of one row of the shadow map.
fn shadowRow(columns: vec4i, row: i32) -> vec4f {
  return vec4f(
    textureLoad(shadowMap, vec2i(columns.x, row), 0),
    textureLoad(shadowMap, vec2i(columns.y, row), 0),
    textureLoad(shadowMap, vec2i(columns.z, row), 0),
    textureLoad(shadowMap, vec2i(columns.w, row), 0),
  );
}

// Adaptation: the character's screen-space shadow, 1 in the light, from a 4×4 filter of our map.
fn characterShadow(surface: Surface) -> f32 {
  // Two texels of offset keep the filter's weighted reach clear of the surface's own slope.
  let lifted = surface.position + surface.normal * (2.0 * light.texelMetres);
  let inMap = (light.worldToShadow * vec4f(lifted, 1.0)).xyz;
  let corner = floor(inMap.xy - 0.5);
  let last = i32(textureDimensions(shadowMap).x) - 1;
  let columns = clamp(i32(corner.x) + vec4i(-1, 0, 1, 2), vec4i(0), vec4i(last));
  let rows = clamp(i32(corner.y) + vec4i(-1, 0, 1, 2), vec4i(0), vec4i(last));
  let across = splineWeights(inMap.x - 0.5 - corner.x);
  let down = splineWeights(inMap.y - 0.5 - corner.y);

  var blocked = 0.0;
  for (var i = 0; i < 4; i++) {
    // A blocker fades in over two texels of depth, so rounding cannot flip a comparison.
    let blockers = saturate((shadowRow(columns, rows[i]) - inMap.z) / (2.0 * light.texelDepth));
    blocked += down[i] * dot(across, blockers);
  }
  return saturate(1.0 - blocked);
}
