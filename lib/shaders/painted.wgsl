import package::inputs::{baseMap, baseSampler, mappings, normalMap, normalSampler, parameters};
import package::maps::{decodeNormal, packedNormal, sampleMap};
import package::surface::Surface;

// Adaptation: the base colour as glTF defines it.
fn paintedColor(surface: Surface) -> vec3f {
  return sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
}

// Adaptation: the normal map's unit normal, in world space.
fn mappedNormal(surface: Surface) -> vec3f {
  let normalTexel = packedNormal(sampleMap(normalMap, normalSampler, mappings.normal, surface), mappings.normal);
  return decodeNormal(normalTexel.rg, mappings.normal.greenSign, parameters.normalScale, surface);
}
