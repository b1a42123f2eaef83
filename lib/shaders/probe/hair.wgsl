import package::coverage::baseCoverage;
import package::inputs::{mappings, parameters, strandsMap, strandsSampler};
import package::light::light;
import package::maps::sampleMap;
import package::probe::surface::{grazingOf, probeAlbedo, probeNormal};
import package::surface::Surface;

// Evidence: hair takes no probe, shadow or highlight. The cosine is clamped first, so its wrap is a floor.
fn probeHair(surface: Surface) -> vec3f {
  let albedo = probeAlbedo(surface);
  let normal = probeNormal(surface);
  let lambert = saturate(dot(normal, light.direction));
  let key = light.color * parameters.keyTint * (saturate(0.75 * lambert + 0.25) + 0.25 * parameters.ambient);
  let rim = parameters.rimColor * pow(grazingOf(normal, surface.view), max(parameters.keyExponent, 1.0)) * saturate(1.75 * lambert + 0.25);
  let color = albedo.rgb * (key + rim) * parameters.exposure;
  return color;
}

// Adaptation: the strands are a map of their own, on the second UV set.
fn strandCoverage(surface: Surface) -> f32 {
  let strands = sampleMap(strandsMap, strandsSampler, mappings.strands, surface).r;
  return strands * baseCoverage(surface);
}
