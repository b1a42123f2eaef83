import package::eye::brdf::eyeLobe;
import package::inputs::{mappings, maskMap, maskSampler, parameters};
import package::light::{characterShadow, light};
import package::local_lights::{incidenceOf, localLights};
import package::maps::sampleMap;
import package::surface::Surface;
import package::vectors::{flattened, power, unitOr};

// Evidence: the factor on what lies behind. Only the tint's mean is used, so it darkens to grey.
fn shellAlpha(occlusion: f32, shadowColor: vec3f, intensity: f32, exponent: f32, fog: f32) -> f32 {
  let darkening = saturate(intensity * power(occlusion, exponent));
  let grey = 0.33 * (power(shadowColor.r, 2.2) + power(shadowColor.g, 2.2) + power(shadowColor.b, 2.2));
  return saturate(1.0 + fog * darkening * (grey - 1.0));
}

// Evidence: the tear film's own.
fn shellRoughness(stored: f32, scale: f32) -> f32 {
  return clamp(scale * stored, 0.04, 1.0);
}

// Adaptation: of a disk of light, the direction that lies nearest to the mirror direction.
fn nearestOnDisk(centre: vec3f, mirrored: vec3f, degrees: f32) -> vec3f {
  let aside = flattened(mirrored, centre);
  let onEdge = cos(radians(degrees)) * centre + sin(radians(degrees)) * unitOr(aside, vec3f());
  // Chords are compared, since the cosine of so small an angle has few digits left.
  return select(onEdge, mirrored, distance(centre, mirrored) <= 2.0 * sin(radians(0.5 * degrees)));
}

// Evidence: the tear line, which is added. It has no Fresnel term, no cosine and no environment.
fn wetnessShell(surface: Surface) -> vec3f {
  let film = sampleMap(maskMap, maskSampler, mappings.mask, surface);
  let wetRoughness = shellRoughness(film.g, parameters.wetnessRoughness);
  let towardsSun = nearestOnDisk(light.direction, reflect(-surface.view, surface.normal), parameters.sunRadius);
  let shadow = characterShadow(surface);
  var glints = eyeLobe(surface.normal, surface.normal, surface.view, towardsSun, wetRoughness) * light.color * shadow;
  for (var i = 0u; i < localLights.count; i++) {
    let incidence = incidenceOf(localLights.items[i], surface.position);
    glints += eyeLobe(surface.normal, surface.normal, surface.view, incidence.toLight, wetRoughness) * incidence.color;
  }
  let tearLine = glints * (parameters.lightScale * parameters.wetnessStrength * film.b);
  return tearLine;
}

// Adaptation: One / SrcAlpha keeps `alpha` of what is behind, so the rest is the shell's coverage.
fn shellCoverage(surface: Surface) -> f32 {
  let occlusion = sampleMap(maskMap, maskSampler, mappings.mask, surface).r;
  let kept = shellAlpha(occlusion, parameters.shadowColor, parameters.shadowIntensity, parameters.shadowExponent, parameters.fog);
  return 1.0 - kept;
}
