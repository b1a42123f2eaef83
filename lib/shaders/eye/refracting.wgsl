import package::eye::axes::eyeAxes;
import package::eye::brdf::{eyeDirectLight, EyeSurface, sunCut};
import package::eye::iris::{EyeRay, foldUV, irisCoordinate, Optics};
import package::eye::lighting::{eyeAmbient, eyeLamps};
import package::eye::normals::{corneaBulge, throughTenBits};
import package::inputs::{
  baseMap, baseSampler, bubbleMap, bubbleSampler, gradientMap, gradientSampler, mappings, maskMap,
  maskSampler, normalMap, normalSampler, parameters, roughnessMap, roughnessSampler
};
import package::light::{characterShadow, light};
import package::maps::{decodeNormal, packedNormal, sampleAt, sampleMap};
import package::surface::{Surface, withCoordinates};
import package::vectors::unitOr;

fn opticsOf() -> Optics {
  return Optics(
    parameters.refractionIndex,
    parameters.refractionAmount,
    parameters.irisSize,
    parameters.eyeRadius,
    parameters.parallaxPlane,
    parameters.limbus,
    parameters.limbusMargin,
    parameters.axisAngles,
  );
}

// Evidence: a lookup keeps the raw UV's gradients, so its mip does not jump where U is folded.
fn withRawGradients(surface: Surface, uv: vec2f, scale: f32) -> Surface {
  return withCoordinates(surface, uv * scale, surface.uvDx.xy * vec2f(scale, -scale), surface.uvDy.xy * vec2f(scale, -scale));
}

// Evidence: the mask's red, as it is stored, picks from the gradient, and its alpha lays that on.
fn irisColor(onIris: Surface) -> vec3f {
  let painted = sampleMap(baseMap, baseSampler, mappings.base, onIris).rgb * parameters.tint;
  let mask = sampleMap(maskMap, maskSampler, mappings.mask, onIris);
  let gradientU = mask.r;
  let gradient = sampleAt(gradientMap, gradientSampler, mappings.gradient, vec2f(gradientU, 0.5)).rgb;
  return mix(painted, gradient, mask.a);
}

// Evidence: a bulge over the iris, and a faint ripple over the sclera.
fn cornea(surface: Surface, iris: f32) -> vec3f {
  let meshUV = foldUV(surface.uv.xy);
  let bubble = packedNormal(sampleMap(bubbleMap, bubbleSampler, mappings.bubble, withRawGradients(surface, meshUV, parameters.bubbleTile)), mappings.bubble);
  let ripple = decodeNormal(bubble.rg, mappings.bubble.greenSign, 1.0, surface);
  let bulge = corneaBulge(meshUV - 0.5, parameters.egg);
  return unitOr(mix(ripple, mat3x3f(surface.tangent, surface.bitangent, surface.normal) * bulge, iris), surface.normal);
}

// Evidence: an iris that lies behind a cornea. Its contributions add up to the pixel.
fn refractingEye(surface: Surface) -> vec3f {
  let side = u32(surface.uv.x <= 0.0);
  let ray = EyeRay(surface.normal, surface.tangent, surface.bitangent, -surface.view);
  let lookup = irisCoordinate(surface.uv.xy, ray, eyeAxes.forward[side], eyeAxes.lateral[side], opticsOf());
  let baseColor = irisColor(withRawGradients(surface, lookup.colorUV, 1.0));
  let reliefTexel = packedNormal(sampleMap(normalMap, normalSampler, mappings.normal, withRawGradients(surface, lookup.colorUV, 1.0)), mappings.normal);
  let relief = decodeNormal(reliefTexel.rg, mappings.normal.greenSign, 1.0, surface);
  let irisNormal = throughTenBits(relief);
  let corneaNormal = cornea(surface, lookup.iris);
  // Alone among the maps, this one is read at the raw UV.
  let roughness = clamp(parameters.roughnessScale * sampleMap(roughnessMap, roughnessSampler, mappings.roughness, surface).r, 0.04, 1.0);
  let eye = EyeSurface(corneaNormal, irisNormal, surface.view, baseColor, roughness, saturate(parameters.specularity));

  let shadow = characterShadow(surface);
  let facesSun = sunCut(irisNormal, light.direction);
  let sun = eyeDirectLight(eye, light.direction);
  let lamps = eyeLamps(eye, surface.position);
  let sky = eyeAmbient(eye);
  let diffuse = (sun.diffuse * light.color * (shadow * facesSun) + lamps.diffuse) * parameters.lightScale;
  let specular = (sun.specular * light.color * (shadow * facesSun) + lamps.specular) * parameters.lightScale;
  let ambient = sky.diffuse * (1.0 + parameters.ambientBoost);
  let reflection = sky.specular * (1.0 + parameters.ambientBoost);
  let color = diffuse + specular + ambient + reflection;
  return color;
}
