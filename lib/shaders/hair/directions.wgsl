import package::vectors::{flattened, unitOr};

// Evidence: the light is drawn towards the eye's bearing in the object's frame, and keeps its height.
fn hairHalfVector(toLight: vec3f, toEye: vec3f, axes: mat3x3f) -> vec3f {
  let projection = axes * vec3f(dot(toEye, axes[0]), toLight.y, dot(toEye, axes[2]));
  let bentLight = unitOr(toLight + 2.0 * projection, toLight);
  return unitOr(bentLight + toEye, toEye);
}

// Evidence: strands fall down the object's up axis, or follow the mesh as `comb` rises. It is not unit.
fn hairStrand(n2: vec3f, up: vec3f, tangent: vec3f, handedness: f32, comb: f32) -> vec3f {
  let across = mix(cross(n2, up), tangent, saturate(comb));
  return mix(1.0, handedness, saturate(comb)) * cross(n2, across);
}

// Evidence: the highlight fades as the surface turns from the eye round the vertical.
fn hairAzimuth(n2: vec3f, toEye: vec3f, power: f32) -> f32 {
  let vertical = vec3f(0.0, 1.0, 0.0);
  let levelNormal = flattened(n2, vertical);
  let levelView = flattened(toEye, vertical);
  // The source's own guards: a vertical direction has no azimuth.
  let facing = saturate(dot(levelNormal, levelView) / max(length(levelNormal) * length(levelView), 1e-5));
  return select(0.0, pow(max(facing, 1e-30), power), length(levelNormal) > 1e-4);
}
