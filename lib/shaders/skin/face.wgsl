import package::cloth::environment::clothEnvironment;
import package::inputs::{
  baseMap, baseSampler, controlMap, controlSampler, mappings, parameters, sdfMap, sdfSampler
};
import package::light::{characterShadow, light};
import package::local_lights::{localLighting, Receiver};
import package::maps::{meshCoordinates, sampleAt, sampleMap};
import package::object::object;
import package::skin::direction_field::{faceMaterialShadow, faceSdf, faceSdfCoordinates};
import package::skin::endpoints::{skinEndpoints, skinViewTint};
import package::skin::face_normals::{faceNormals, faceViewGate};
import package::skin::wrapping::onFaceMap;
import package::surface::Surface;
import package::vectors::unitOr;
import package::view::view;

// Adaptation: the light's bearing in the head's frame. From straight above it counts as from the front.
fn headLocalLight(axes: mat3x3f, toLight: vec3f) -> vec2f {
  return unitOr(vec3f(dot(toLight, axes[0]), 0.0, dot(toLight, axes[2])), vec3f(0.0, 0.0, 1.0)).xz;
}

// Adaptation: the face. A painted field places the terminator, and the mesh's normals do not.
fn face(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
  let control = sampleMap(controlMap, controlSampler, mappings.control, onFaceMap(surface, parameters.controlWrap));
  let objectAxes = object.axes;

  let lightXZ = headLocalLight(objectAxes, light.direction);
  let sdfUV = faceSdfCoordinates(meshCoordinates(onFaceMap(surface, parameters.sdfWrap).uv, mappings.sdf), lightXZ.x);
  let sdf = sampleAt(sdfMap, sdfSampler, mappings.sdf, sdfUV).rgb;
  let field = faceSdf(lightXZ, sdf, control.g, dot(surface.normal, light.direction));
  let rampU = field.rampU;

  let centre = object.origin + objectAxes * parameters.centre;
  let normals = faceNormals(surface.position - centre, objectAxes, field.sdfNormal, surface.normal, control.g);
  let viewTint = skinViewTint(normals.shading, surface.view, control.rgb);
  let viewGate = faceViewGate(objectAxes[2], view.backward);
  let visibility = characterShadow(surface);
  let shadow = faceMaterialShadow(control.rgb, viewGate, visibility);
  let tones = skinEndpoints(baseColor, viewTint, rampU, control, shadow);
  let environment = clothEnvironment(normals.shading, tones.opening);

  let diffuse = tones.shown * environment * light.color;
  let lamps = localLighting(surface, Receiver(baseColor, normals.edge, normals.edge, parameters.rimTint, control.a));
  let fill = lamps.fill;
  let rim = lamps.rim;
  let color = diffuse + fill + rim;
  return color;
}
