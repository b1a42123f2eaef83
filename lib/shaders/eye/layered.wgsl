import package::eye::brdf::{eyeDirectLight, EyeLight, EyeSurface};
import package::eye::lighting::eyeAmbient;
import package::inputs::{designMap, designSampler, mappings, parameters};
import package::light::{characterShadow, light};
import package::local_lights::{incidenceOf, localLights};
import package::maps::sampleMap;
import package::surface::Surface;

// Adaptation: a standard surface's lobe is twice the eye's, times the cosine.
fn standardLight(ball: EyeSurface, toLight: vec3f) -> EyeLight {
  let asEye = eyeDirectLight(ball, toLight);
  let standardLobe = 2.0 * saturate(dot(ball.corneaNormal, toLight));
  return EyeLight(asEye.diffuse, asEye.specular * standardLobe);
}

// Adaptation: a baked design on a plain ball, with no refraction, no cut and no boost.
fn layeredEye(surface: Surface) -> vec3f {
  let design = sampleMap(designMap, designSampler, mappings.design, surface);
  let ball = EyeSurface(surface.normal, surface.normal, surface.view, design.rgb, clamp(design.a, 0.04, 1.0), 0.0);
  let shadow = characterShadow(surface);
  let sun = standardLight(ball, light.direction);
  var direct = EyeLight(sun.diffuse * light.color * shadow, sun.specular * light.color * shadow);
  for (var i = 0u; i < localLights.count; i++) {
    let incidence = incidenceOf(localLights.items[i], surface.position);
    let ofLamp = standardLight(ball, incidence.toLight);
    direct.diffuse += ofLamp.diffuse * incidence.color * localLights.items[i].fill;
    direct.specular += ofLamp.specular * incidence.color;
  }
  let sky = eyeAmbient(ball);
  let diffuse = direct.diffuse * parameters.lightScale;
  let specular = direct.specular * parameters.lightScale;
  let color = diffuse + specular + sky.diffuse + sky.specular;
  return color;
}
