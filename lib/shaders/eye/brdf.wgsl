import package::microfacets::{D_GGX, PI};
import package::vectors::unitOr;

// What an eye shows to the light. Directions are unit and in world space.
struct EyeSurface {
  corneaNormal: vec3f,
  irisNormal: vec3f,
  view: vec3f,
  albedo: vec3f,
  roughness: f32,
  metalness: f32,
}

struct EyeLight {
  diffuse: vec3f,
  specular: vec3f,
}

// Evidence: half of a standard lobe's. Head-on it is ⅛ for every roughness.
fn eyeVisibility(NoV: f32, NoL: f32, alpha: f32) -> f32 {
  return 0.25 / ((NoV + NoL) * (1.0 - 0.5 * alpha) + alpha);
}

// Evidence: Schlick's curve as a spherical Gaussian.
fn eyeFresnel(f0: vec3f, VoH: f32) -> vec3f {
  return f0 + (1.0 - f0) * exp2(-(5.55473 * VoH + 6.98316) * VoH);
}

// Evidence: the distribution on one normal, and a visibility whose light side is on another.
fn eyeLobe(normal: vec3f, litNormal: vec3f, toEye: vec3f, toLight: vec3f, roughness: f32) -> f32 {
  let alpha = roughness * roughness;
  let distribution = D_GGX(normal, unitOr(toLight + toEye, toEye), alpha);
  let visibility = eyeVisibility(saturate(dot(normal, toEye)), saturate(dot(litNormal, toLight)), alpha);
  return distribution * visibility;
}

// Evidence: a dielectric's reflectance, or a metal's own colour.
fn eyeF0(eye: EyeSurface) -> vec3f {
  return mix(vec3f(0.04), eye.albedo, eye.metalness);
}

// Evidence: what is left to scatter. The source takes the metal's share off twice.
fn eyeScatter(eye: EyeSurface) -> vec3f {
  return eye.albedo * (1.0 - eye.metalness) * (1.0 - eye.metalness);
}

// Evidence: for a white light of 1, a matte iris under a glossy cornea. The lobe has no cosine.
fn eyeDirectLight(eye: EyeSurface, toLight: vec3f) -> EyeLight {
  let lambert = saturate(dot(eye.irisNormal, toLight)) / PI;
  let lobe = eyeLobe(eye.corneaNormal, eye.irisNormal, eye.view, toLight, eye.roughness);
  let fresnel = eyeFresnel(eyeF0(eye), saturate(dot(eye.view, unitOr(toLight + eye.view, eye.view))));
  return EyeLight(eyeScatter(eye) * lambert, lobe * fresnel);
}

// Evidence: the sun, unlike a lamp, gives no highlight where the iris faces away from it.
fn sunCut(irisNormal: vec3f, toSun: vec3f) -> f32 {
  return step(1e-4, dot(irisNormal, toSun));
}
