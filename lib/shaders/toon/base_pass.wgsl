import package::inputs::{
  baseMap, baseSampler, mappings, matcapMap, matcapSampler, normalMap, normalSampler, parameters,
  rampMap, rampSampler, regionsMap, regionsSampler, typesMap, typesSampler
};
import package::light::light;
import package::maps::{biased, decodeNormal, meshCoordinates, packedNormal, sampleAt, sampleMap};
import package::octahedral::encodeOctahedral;
import package::surface::Surface;
import package::targets::Targets;
import package::toon::diffuse::{damaged, overlay, overlayCentre};
import package::toon::effects::{effectRim, secondLayer};
import package::toon::gloss::{
  curveColor, directionalLobe, environmentCurve, matcapCoordinates, matcapIntensity, matcapLevel, toonResponse
};
import package::toon::parallax::flowParallax;
import package::toon::ramp::{encodeRamp, rampResponse, toonRampUV};
import package::toon::regions::{blueResponse, ofRegion, toonRegion};
import package::toon::shadow::{encodeShadow, pastTerminator, rampVisibility, shadowWindow, solidShadowMask, viewRampOffset};
import package::vectors::unitOr;

// What the maps say of a point.
struct ToonPoint {
  region: u32,
  normal: vec3f,
  solidMask: f32,
  // 1 where damage has bared the skin.
  tear: f32,
  baseColor: vec3f,
  metallic: f32,
  roughness: f32,
}

// Evidence: ids are read at the mesh's UV. In one region parallax then moves every other lookup.
fn toonPoint(surface: Surface) -> ToonPoint {
  let regionTexel = sampleAt(regionsMap, regionsSampler, mappings.regions, meshCoordinates(surface.uv, mappings.regions)).r;
  var moved = surface;
  if f32(toonRegion(regionTexel, sampleMap(typesMap, typesSampler, mappings.types, surface).a)) == parameters.flowRegion {
    let flowUV = flowParallax(surface);
    moved.uv = vec4f(flowUV, surface.uv.zw);
  }
  let types = sampleMap(typesMap, typesSampler, mappings.types, moved);
  let region = toonRegion(regionTexel, types.a);
  let painted = sampleMap(baseMap, baseSampler, mappings.base, moved);
  let normalTexel = sampleMap(normalMap, normalSampler, mappings.normal, moved);
  let detailNormal = decodeNormal(packedNormal(normalTexel, mappings.normal).rg, mappings.normal.greenSign, parameters.normalScale, surface);
  let flatness = blueResponse(types.b, parameters.flattening);
  let normal = unitOr(mix(detailNormal, surface.normal, flatness), surface.normal);

  let solidMask = solidShadowMask(painted.a, parameters.solidShadow);
  let tear = blueResponse(types.b, parameters.damage);
  let worn = damaged(painted.rgb, types.b, tear, max(f32(region == 5u), tear)) * parameters.tint * surface.color.rgb;
  let overlaid = overlay(worn, overlayCentre(solidMask, parameters.overlayColor));
  let baseColor = mix(worn, overlaid, select(0.0, 1.0 - tear, region == 0u));
  let metallic = toonResponse(ofRegion(parameters.metallicBase, region), types.g);
  let roughness = toonResponse(ofRegion(parameters.roughnessBase, region), normalTexel.a);
  return ToonPoint(region, normal, solidMask, tear, baseColor, metallic, roughness);
}

// Evidence: torn cloth takes region 0's entry.
fn ofRegionOrTear(values: mat2x4f, point: ToonPoint) -> f32 {
  return select(mix(ofRegion(values, point.region), values[0].x, point.tear), values[0].x, point.region == 0u);
}

// Evidence: the ramp's colour at a point, before it is encoded.
fn toonRamp(point: ToonPoint, past: f32) -> vec3f {
  let rampUV = toonRampUV(past, point.solidMask, parameters.rampCeiling, ofRegionOrTear(parameters.rampId, point));
  let rampColor = sampleAt(rampMap, rampSampler, mappings.ramp, rampUV).rgb;
  let subsurface = mix(parameters.subsurfaceColor, parameters.bareSubsurfaceColor, max(f32(point.region == 5u), point.tear));
  return rampResponse(rampColor, subsurface, ofRegionOrTear(parameters.rampIntensity, point), parameters.desaturation);
}

// Evidence: a matcap, in colour for region 0 and in grey for the next four, and the main light's lobe.
fn toonSpecular(point: ToonPoint, toEye: vec3f, window: f32) -> vec3f {
  let matcapUV = matcapCoordinates(point.normal, toEye);
  let matcapLod = matcapLevel(point.roughness);
  let matcapTexel = sampleAt(matcapMap, matcapSampler, biased(mappings.matcap, matcapLod), matcapUV);
  let greyness = select(0.0, 1.0 - point.tear, point.region >= 1u && point.region <= 4u);
  let matcap = mix(matcapTexel.rgb, matcapTexel.aaa, greyness) * parameters.matcapTint
    * matcapIntensity(point.metallic, window, parameters.matcapIntensities);

  let f0 = curveColor(point.baseColor, point.metallic);
  let curve = environmentCurve(f0, point.roughness, saturate(dot(point.normal, toEye)), parameters.curveShape);
  let lobeShape = vec2f(ofRegion(parameters.specularWidth, point.region), ofRegion(parameters.specularSmooth, point.region));
  let lobe = directionalLobe(point.normal, toEye, light.direction, point.roughness, lobeShape)
    * ofRegion(parameters.specularIntensity, point.region) * window;
  let highlight = lobe * f0 * mix(vec3f(1.0), matcap * f0, point.metallic);
  let sheen = matcap * curve;
  return highlight + sheen;
}

// Adaptation: the source gives the shadow, the ramp and each term of the diffuse. Their sum and the other channels are ours.
fn toonTargets(surface: Surface) -> Targets {
  let point = toonPoint(surface);
  let viewOffset = viewRampOffset(point.normal, surface.view, light.direction, parameters.viewOffsets);
  let past = pastTerminator(point.normal, light.direction, viewOffset, parameters.shadowProcess);
  let width = parameters.shadowWidth * mix(1.0, ofRegion(parameters.regionShadowWidth, point.region), parameters.widthByRegion);
  let window = shadowWindow(past, width, point.solidMask);
  let encodedShadow = encodeShadow(window) * rampVisibility(surface.view, light.direction, point.solidMask, parameters.backlightLoss);
  let response = toonRamp(point, past);
  let encodedRamp = encodeRamp(response);

  let specular = toonSpecular(point, surface.view, window) * parameters.glossStrength;
  let diffuseLoss = point.baseColor * point.metallic * parameters.glossStrength;
  let diffuse = point.baseColor - diffuseLoss + specular;
  // The 8-bit target stops at 1, so a brighter highlight goes on in rt0.
  let excessSpecular = max(specular - 1.0, vec3f());
  let contour = 1.0 - saturate(dot(point.normal, surface.view));
  let second = secondLayer(surface, contour) * ofRegion(parameters.secondWeight, point.region);
  let effect = effectRim(surface, contour);
  return Targets(
    vec4f(excessSpecular + second + effect, 1.0),
    vec4f(encodeOctahedral(point.normal), encodedShadow, parameters.shadingId / 255.0),
    vec4f(encodedRamp, parameters.glowMask),
    vec4f(diffuse, 1.0),
  );
}
