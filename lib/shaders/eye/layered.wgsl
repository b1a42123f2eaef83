import package::eye::brdf::{eyeDirectLight, EyeSurface};
import package::eye::lighting::{eyeAmbient, eyeLamps};
import package::inputs::{designMap, designSampler, mappings, parameters};
import package::light::{characterShadow, light};
import package::maps::sampleMap;
import package::surface::Surface;

// Adaptation: a baked design on a plain ball, with no refraction, no cut and no boost. The sun's
// lobe is a standard one: twice the eye's, times the cosine.
fn layeredEye(surface: Surface) -> vec3f {
  let design = sampleMap(designMap, designSampler, mappings.design, surface);
  let ball = EyeSurface(surface.normal, surface.normal, surface.view, design.rgb, clamp(design.a, 0.04, 1.0), 0.0);
  let shadow = characterShadow(surface);
  let sun = eyeDirectLight(ball, light.direction);
  let lamps = eyeLamps(ball, surface.position);
  let sky = eyeAmbient(ball);
  let standardLobe = 2.0 * saturate(dot(surface.normal, light.direction));
  let diffuse = (sun.diffuse * light.color * shadow + lamps.diffuse) * parameters.lightScale;
  let specular = (sun.specular * standardLobe * light.color * shadow + lamps.specular) * parameters.lightScale;
  let color = diffuse + specular + sky.diffuse + sky.specular;
  return color;
}
