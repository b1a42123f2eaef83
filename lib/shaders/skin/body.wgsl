import package::cloth::environment::clothEnvironment;
import package::cloth::ramp::rampAlongLight;
import package::cloth::specular::{gateCarrier, rationalLobe};
import package::inputs::{
  baseMap, baseSampler, controlMap, controlSampler, mappings, normalMap, normalSampler, parameters
};
import package::light::{characterShadow, light};
import package::local_lights::{localLighting, Receiver};
import package::maps::{decodeNormal, packedNormal, sampleMap};
import package::skin::compensation::{compensateSkin, neckEnvelope, widenHandShadow};
import package::skin::endpoints::{skinEndpoints, skinViewTint};
import package::surface::Surface;
import package::vectors::unitOr;

// Adaptation: cloth's rational lobe, round the ordinary half vector and with a dielectric's F0.
fn skinSheen(normal: vec3f, toEye: vec3f, opening: f32) -> f32 {
  let sheen = rationalLobe(normal, toEye, unitOr(light.direction + toEye, toEye), parameters.roughness);
  return 0.04 * sheen.core * gateCarrier(opening) / radians(180.0);
}

// Adaptation: body skin. It takes the cast shadow as it is, and its own normal's share of the sky.
fn skin(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
  let control = sampleMap(controlMap, controlSampler, mappings.control, surface);
  let normalTexel = packedNormal(sampleMap(normalMap, normalSampler, mappings.normal, surface), mappings.normal);
  let normal = decodeNormal(normalTexel.rg, mappings.normal.greenSign, parameters.normalScale, surface);
  let neck = neckEnvelope(surface.position);

  let rampU = widenHandShadow(rampAlongLight(normal, light.direction), neck);
  let viewTint = skinViewTint(normal, surface.view, control.rgb);
  let shadow = characterShadow(surface);
  let tones = skinEndpoints(baseColor, viewTint, rampU, control, shadow);
  let environment = clothEnvironment(normal, tones.opening);

  let diffuse = compensateSkin(tones.shown * environment * light.color, neck);
  let specular = skinSheen(normal, surface.view, tones.opening) * environment * light.color;
  let lamps = localLighting(surface, Receiver(baseColor, normal, normal, parameters.rimTint, control.a));
  let fill = lamps.fill;
  let rim = lamps.rim;
  let color = diffuse + specular + fill + rim;
  return color;
}
