import package::inputs::{mappings, parameters, specularMaskMap, specularMaskSampler};
import package::light::{characterShadow, light};
import package::maps::sampleMap;
import package::probe::irradiance::{probe, probeIrradiance};
import package::probe::surface::{grazingOf, probeAlbedo, probeNormal};
import package::surface::Surface;
import package::vectors::{power, unitOr};

// Evidence: the rim light has no direction of its own. It lies across from the key, and behind.
fn rimDirection(toLight: vec3f, toEye: vec3f) -> vec3f {
  return unitOr(toLight * vec3f(-1.0, 0.2, -1.0) - toEye, -toEye);
}

// Evidence: Phong's lobe.
fn phongLobe(normal: vec3f, toEye: vec3f, toLight: vec3f, exponent: f32) -> f32 {
  let alignment = saturate(dot(toEye, reflect(-toLight, normal)));
  return power(alignment, exponent);
}

// Evidence: skin has a map of its own. Without one, which reads as negative, the albedo's alpha serves.
fn specularMaskOf(surface: Surface, authoredAlpha: f32) -> f32 {
  let dedicated = sampleMap(specularMaskMap, specularMaskSampler, mappings.specularMask, surface).r;
  return select(dedicated, authoredAlpha, dedicated < 0.0);
}

// Evidence: a key light, the probe and a rim, then a highlight from the key and one from the rim.
fn probeLit(surface: Surface) -> vec3f {
  let albedo = probeAlbedo(surface);
  let normal = probeNormal(surface);
  let shadow = characterShadow(surface);
  let NoL = dot(normal, light.direction);
  let grazing = grazingOf(normal, surface.view);
  let toRim = rimDirection(light.direction, surface.view);
  let rimGate = pow(grazing, parameters.rimPower);

  let key = light.color * parameters.keyTint * (saturate(NoL) * shadow);
  let irradiance = probeIrradiance(normal * parameters.harmonicScale, probe.rows);
  let ambient = irradiance * parameters.ambient;
  let rim = parameters.rimColor * saturate(rimGate * saturate(dot(normal, toRim)));
  let keyHighlight = parameters.keySpecular * step(0.0, NoL) * shadow * pow(grazing, parameters.keyFresnel)
    * phongLobe(normal, surface.view, light.direction, parameters.keyExponent);
  let rimHighlight = parameters.rimSpecular * rimGate * phongLobe(normal, surface.view, toRim, parameters.rimExponent);

  let specularMask = specularMaskOf(surface, albedo.a);
  let diffuse = albedo.rgb * (key + ambient + rim);
  let specular = saturate((keyHighlight + rimHighlight) * specularMask * specularMask);
  let color = (diffuse + specular) * (parameters.multiplier * parameters.exposure);
  return color;
}
