import package::cloth::reflection::{environmentBrdf, reflectionLevel};
import package::eye::brdf::{eyeDirectLight, eyeF0, EyeLight, eyeScatter, EyeSurface};
import package::inputs::{environmentMap, environmentSampler, mappings, parameters};
import package::local_lights::{incidenceOf, localLights};
import package::maps::sampleCube;

// Adaptation: the environment cube stands in for the source's probes. It sees the cornea alone.
fn eyeAmbient(eye: EyeSurface) -> EyeLight {
  let irradiance = sampleCube(environmentMap, environmentSampler, mappings.environment, eye.corneaNormal, reflectionLevel(1.0)).rgb;
  let mirrored = reflect(-eye.view, eye.corneaNormal);
  let radiance = sampleCube(environmentMap, environmentSampler, mappings.environment, mirrored, reflectionLevel(eye.roughness)).rgb;
  let response = max(environmentBrdf(eyeF0(eye), eye.roughness, saturate(dot(eye.corneaNormal, eye.view))), vec3f());
  return EyeLight(eyeScatter(eye) * irradiance * parameters.environmentScale.x, radiance * response * parameters.environmentScale.y);
}

// Evidence: every local light, through the same terms as the sun and with no cut.
fn eyeLamps(eye: EyeSurface, position: vec3f) -> EyeLight {
  var total = EyeLight();
  for (var i = 0u; i < localLights.count; i++) {
    let lamp = localLights.items[i];
    let incidence = incidenceOf(lamp, position);
    let ofLamp = eyeDirectLight(eye, incidence.toLight);
    total.diffuse += ofLamp.diffuse * incidence.color * lamp.fill;
    total.specular += ofLamp.specular * incidence.color;
  }
  return total;
}
