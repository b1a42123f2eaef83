import package::surface::Surface;
import package::vectors::{flattened, power, unitOr};
import package::view::view;

struct LocalLight {
  position: vec3f,
  range: f32,
  // With the intensity multiplied in.
  color: vec3f,
  // Zero for the softened inverse square.
  power: f32,
  // Unit, and where a spot points.
  axis: vec3f,
  // A scale and an offset on the cosine from that axis. A point light has 0 and 1.
  cone: vec2f,
  fill: f32,
  rim: f32,
  rimWidth: f32,
  albedoShare: f32,
}

struct LocalLights {
  count: u32,
  items: array<LocalLight, 8>,
}

var<uniform> localLights: LocalLights;

// What a material shows to local lights. Each part chooses its own normals.
struct Receiver {
  albedo: vec3f,
  fillNormal: vec3f,
  rimNormal: vec3f,
  rimTint: vec3f,
  // Local lights have no shadow map, so this stands in for one.
  occlusion: f32,
}

struct LocalLighting {
  fill: vec3f,
  rim: vec3f,
}

// Evidence: a softened inverse square that ends at the range, or a power of what is left of the range.
fn distanceFalloff(squaredMetres: f32, range: f32, exponent: f32) -> f32 {
  let reach = saturate(squaredMetres / (range * range));
  let window = 1.0 - reach * reach;
  let powered = power(1.0 - reach, exponent);
  return select(window * window / (squaredMetres + 1.0), powered, exponent > 0.0);
}

// Evidence: the view opens a band along the contour, on the side that the light lies to on screen.
fn rimResponse(normal: vec3f, toEye: vec3f, toLight: vec3f, backward: vec3f, width: f32) -> f32 {
  let support = saturate(dot(normal, unitOr(flattened(toLight, backward), vec3f())));
  let edgeGate = smoothstep(mix(0.8, 0.2, width), mix(0.9, 0.5, width), 1.0 - abs(dot(normal, toEye)));
  return support * edgeGate;
}

struct Incidence {
  toLight: vec3f,
  color: vec3f,
}

// Adaptation: what one lamp brings to a position. The cone is glTF's.
fn incidenceOf(lamp: LocalLight, position: vec3f) -> Incidence {
  let toLamp = lamp.position - position;
  let toLight = unitOr(toLamp, vec3f());
  let attenuation = distanceFalloff(dot(toLamp, toLamp), lamp.range, lamp.power);
  let inCone = saturate(lamp.cone.y - lamp.cone.x * dot(lamp.axis, toLight));
  return Incidence(toLight, lamp.color * (attenuation * inCone * inCone));
}

// Adaptation: every point and spot light. The fill is Lambert's.
fn localLighting(surface: Surface, receiver: Receiver) -> LocalLighting {
  var total = LocalLighting();
  for (var i = 0u; i < localLights.count; i++) {
    let lamp = localLights.items[i];
    let incidence = incidenceOf(lamp, surface.position);
    let arriving = incidence.color * receiver.occlusion;
    let edge = rimResponse(receiver.rimNormal, surface.view, incidence.toLight, view.backward, lamp.rimWidth);
    total.fill += arriving * receiver.albedo * (lamp.fill * saturate(dot(receiver.fillNormal, incidence.toLight)));
    total.rim += arriving * mix(vec3f(0.5), receiver.albedo, lamp.albedoShare) * receiver.rimTint * (lamp.rim * edge);
  }
  return total;
}
