import package::vectors::{flattened, unitOr};

struct FaceNormals {
  // Level with the head where the field rules, so that tint and sky ignore the nose and lips.
  shading: vec3f,
  // Fully three-dimensional, for local lights.
  edge: vec3f,
}

// Adaptation: normals of a plain head round a centre, which give way to the mesh's as green rises.
fn faceNormals(fromCentre: vec3f, axes: mat3x3f, sdfNormal: vec3f, meshNormal: vec3f, geometric: f32) -> FaceNormals {
  let radial = unitOr(fromCentre, axes[2]);
  let level = flattened(radial, axes[1]);
  let projected = unitOr(level, axes[2]);
  let auxiliary = unitOr(axes * sdfNormal * length(level) + radial - level, radial);
  return FaceNormals(
    unitOr(mix(projected, radial, geometric), radial),
    unitOr(mix(auxiliary, meshNormal, geometric), meshNormal),
  );
}

// Adaptation: 1 while the camera is before the face, and 0 once it has gone round behind the ear.
fn faceViewGate(forward: vec3f, backward: vec3f) -> f32 {
  return smoothstep(-0.25, 0.25, dot(forward, backward));
}
