import package::microfacets::ggxHeight;
import package::vectors::unitOr;
import package::view::view;

// Evidence: a region's base and the texel, of which 0.9 is already full. Roughness is made alike.
fn toonResponse(regionBase: f32, texel: f32) -> f32 {
  return saturate((regionBase + texel) * 1.11111);
}

// Evidence: the middle where the normal faces the eye, and the rim at the contour.
fn matcapCoordinates(normal: vec3f, toEye: vec3f) -> vec2f {
  let screen = mat3x3f(view.right, view.up, view.backward);
  let turned = cross(toEye * screen, normal * screen);
  return 0.5 + 0.5 * turned.yx;
}

// Evidence: the matcap blurs with roughness.
fn matcapLevel(roughness: f32) -> f32 {
  // The floor is the source's own.
  return 4.0 + 1.2 * log2(max(roughness, 0.001));
}

// Evidence: `intensities` are a dielectric's, a metal's in shadow, and a metal's in the light.
fn matcapIntensity(metallic: f32, window: f32, intensities: vec3f) -> f32 {
  return mix(intensities.x, mix(intensities.y, intensities.z, window), metallic);
}

// Evidence: what a surface reflects head-on.
fn curveColor(baseColor: vec3f, metallic: f32) -> vec3f {
  return mix(vec3f(0.04 + 0.04 * metallic), baseColor, metallic);
}

// Evidence: an analytic fit of the environment's response. `shape` is how far it follows the view.
fn environmentCurve(f0: vec3f, roughness: f32, NoV: f32, shape: f32) -> vec3f {
  let gloss = 1.0 - roughness;
  let grazing = min(gloss * gloss, exp2(-9.28 * mix(1.0, NoV, shape))) * gloss + 0.0425 - 0.0275 * roughness;
  return f0 * (1.04 - 1.04 * grazing) + (1.04 * grazing + 0.022 * roughness - 0.04) * saturate(50.0 * f0.g);
}

// Adaptation: GGX, cut to a patch. `shape` is the patch's width and the softness of its edge.
fn directionalLobe(normal: vec3f, toEye: vec3f, toLight: vec3f, roughness: f32, shape: vec2f) -> f32 {
  // The floors keep a mirror's lobe a few pixels wide, and the step's edges apart.
  let alpha = max(roughness * roughness, 0.02);
  let cut = saturate(1.0 - shape.x);
  let softness = max(0.5 * shape.y, 1e-3) * min(cut, 1.0 - cut) + 1e-4;
  let lobeHeight = ggxHeight(normal, unitOr(toEye + toLight, toEye), alpha);
  let inPatch = smoothstep(-softness, softness, lobeHeight - cut) * f32(cut < 1.0);
  return inPatch * min(0.25 * (1.0 + roughness) / (alpha * alpha), 8.0);
}
