import package::vectors::{flattened, unitOr};

// Lengths are those of a virtual ball, and only their ratios matter.
struct Optics {
  refractionIndex: f32,
  refractionAmount: f32,
  irisSize: f32,
  eyeRadius: f32,
  parallaxPlane: f32,
  limbus: f32,
  limbusMargin: f32,
  // In degrees, for the eyeball where U is positive and for the other.
  axisAngles: vec2f,
}

// Unit directions in world space.
struct EyeRay {
  normal: vec3f,
  tangent: vec3f,
  bitangent: vec3f,
  // From the camera.
  incident: vec3f,
}

struct IrisLookup {
  iris: f32,
  colorUV: vec2f,
}

// Evidence: each eyeball has a tile of its own, and its pupil folds on to (½, ½). V is flipped.
fn foldUV(uv: vec2f) -> vec2f {
  return vec2f(uv.x + select(1.0, -1.0, uv.x > 0.0), 1.0 - uv.y);
}

// Evidence: 1 over the iris and 0 over the sclera, linear between.
fn irisWeight(radius: f32, limbus: f32, margin: f32) -> f32 {
  // The floor makes a margin of zero a step.
  return saturate(1.0 - (radius - (limbus - margin)) / max(2.0 * margin, 1e-9));
}

// Evidence: the optical axis is turned from the gaze, sideways.
fn opticalAxis(forward: vec3f, lateral: vec3f, degrees: f32) -> vec3f {
  return cos(radians(degrees)) * forward - sin(radians(degrees)) * lateral;
}

// Adaptation: columns across, along and up. The source's last axis would mirror the iris.
fn eyeFrame(axis: vec3f, ray: EyeRay) -> mat3x3f {
  let acrossEye = unitOr(flattened(ray.tangent, axis), vec3f());
  let literalAxis = cross(acrossEye, axis);
  let secondAxis = select(literalAxis, -literalAxis, dot(literalAxis, ray.bitangent) < 0.0);
  return mat3x3f(acrossEye, axis, secondAxis);
}

// Evidence: where the refracted ray meets the iris's plane, in the eye's frame.
fn irisPlaneHit(incident: vec3f, normal: vec3f, optics: Optics) -> vec2f {
  let refracted = refract(incident, normal, optics.refractionIndex);
  let aboveIris = max(0.0, optics.eyeRadius * normal.y - optics.parallaxPlane);
  // The floor is the source's own, for a ray that runs along the plane.
  let travel = optics.refractionAmount * aboveIris / max(1e-4, abs(refracted.y));
  let parallax = refracted.xz * travel;
  return parallax + optics.eyeRadius * normal.xz;
}

// Evidence: the iris is a projection, and the mesh's UV only chooses between it and the sclera.
fn irisCoordinate(uv: vec2f, ray: EyeRay, forward: vec3f, lateral: vec3f, optics: Optics) -> IrisLookup {
  let folded = foldUV(uv);
  let irisShare = irisWeight(length(folded - 0.5), optics.limbus, optics.limbusMargin);
  let axis = unitOr(opticalAxis(forward, lateral, select(optics.axisAngles.y, optics.axisAngles.x, uv.x > 0.0)), vec3f());
  let frame = eyeFrame(axis, ray);
  let hit = irisPlaneHit(ray.incident * frame, ray.normal * frame, optics);
  let irisUV = select(folded, 0.5 + hit * optics.irisSize / (2.0 * optics.eyeRadius), any(forward != vec3f()));
  let colorUV = mix(folded, irisUV, irisShare);
  return IrisLookup(irisShare, colorUV);
}
