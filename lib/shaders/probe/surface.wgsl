import package::color::encodeSrgb;
import package::inputs::{baseMap, baseSampler, mappings, normalMap, normalSampler, parameters};
import package::maps::{decodeNormal, meshCoordinates, packedNormal, sampleMap};
import package::mesh::mesh;
import package::surface::Surface;

// Evidence: the stored value is squared. The sampler has decoded it as sRGB, which is undone first.
fn gammaTwo(sampled: vec3f) -> vec3f {
  let encoded = encodeSrgb(sampled);
  return encoded * encoded;
}

// Evidence: the albedo, and the alpha as it was authored, whatever coverage makes of it.
fn probeAlbedo(surface: Surface) -> vec4f {
  let painted = sampleMap(baseMap, baseSampler, mappings.base, surface);
  return vec4f(gammaTwo(painted.rgb) * parameters.tint * surface.color.rgb, painted.a);
}

// Adaptation: Schüler's cotangent frame, as the source gives no formula for its own. Its two axes
// keep their ratio, and it is turned over on a back face as the mesh's is.
fn derivativeBasis(surface: Surface, uvDx: vec2f, uvDy: vec2f) -> mat2x3f {
  let perX = cross(surface.positionDy, surface.normal);
  let perY = cross(surface.normal, surface.positionDx);
  let alongU = perX * uvDx.x + perY * uvDy.x;
  let upImage = -(perX * uvDx.y + perY * uvDy.y);
  // The floor leaves a surface with no UVs flat.
  let longest = max(max(length(alongU), length(upImage)), 1e-30);
  return mat2x3f(alongU, upImage) * (surface.facing * sign(dot(perX, surface.positionDx)) / longest);
}

// Evidence: the normal map, in the mesh's tangent frame if its file gave one.
fn probeNormal(surface: Surface) -> vec3f {
  var framed = surface;
  if mesh.hasTangents == 0u {
    let basis = derivativeBasis(surface, meshCoordinates(surface.uvDx, mappings.normal), meshCoordinates(surface.uvDy, mappings.normal));
    framed.tangent = basis[0];
    framed.bitangent = basis[1];
  }
  let normalTexel = packedNormal(sampleMap(normalMap, normalSampler, mappings.normal, surface), mappings.normal);
  return decodeNormal(normalTexel.rg, mappings.normal.greenSign, parameters.normalScale, framed);
}

// Evidence: 0 head-on and 1 at the contour. The floor is the source's own.
fn grazingOf(normal: vec3f, toEye: vec3f) -> f32 {
  return max(1.0 - saturate(dot(normal, toEye)), 1e-6);
}
