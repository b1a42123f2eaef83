import package::filtering::MAY_BE_ANISOTROPIC;
import package::surface::Surface;
import package::vectors::unitOr;

// How a slot's texture lies on the surface.
struct Mapping {
  transform: mat3x2f,
  uvSet: u32,
  bias: f32,
  isAnisotropic: u32,
  // A signed format gives −1 to 1.
  isSigned: u32,
  // −1 for a normal map whose green points down the image.
  greenSign: f32,
  // From the file's channels to those that the material expects.
  routing: mat4x4f,
  routingOffset: vec4f,
  // For a cube: from a world direction to the one that it is looked up with.
  axes: mat3x3f,
}

// Adaptation: the isotropic level of detail of the Vulkan specification. Adapters approximate it
// in different ways, so it is computed here, where it is also a term.
fn levelOfDetail(size: vec2f, dx: vec2f, dy: vec2f) -> f32 {
  let texelsX = dx * size;
  let texelsY = dy * size;
  // The floor keeps the logarithm finite where the coordinate is constant.
  return 0.5 * log2(max(max(dot(texelsX, texelsX), dot(texelsY, texelsY)), 1e-12));
}

// Adaptation: the UV set that a slot reads, from both.
fn meshCoordinates(bothSets: vec4f, mapping: Mapping) -> vec2f {
  return select(bothSets.xy, bothSets.zw, mapping.uvSet == 1u);
}

// Adaptation: a file's channels are routed here, so that its bytes stay as they are.
fn routed(stored: vec4f, mapping: Mapping) -> vec4f {
  return mapping.routing * stored + mapping.routingOffset;
}

// Adaptation: a lookup at the mesh's coordinates, with the mesh's analytic gradients.
fn sampleMap(map: texture_2d<f32>, mapSampler: sampler, mapping: Mapping, surface: Surface) -> vec4f {
  let uv = mapping.transform * vec3f(meshCoordinates(surface.uv, mapping), 1.0);
  let dx = mapping.transform * vec3f(meshCoordinates(surface.uvDx, mapping), 0.0);
  let dy = mapping.transform * vec3f(meshCoordinates(surface.uvDy, mapping), 0.0);
  let footprint = levelOfDetail(vec2f(textureDimensions(map)), dx, dy);
  let lod = footprint + mapping.bias;
  var filtered: vec4f;
  if MAY_BE_ANISOTROPIC && mapping.isAnisotropic == 1u {
    // Only gradients tell the hardware how the footprint is stretched. Scaling them moves the level.
    filtered = textureSampleGrad(map, mapSampler, uv, dx * exp2(lod - footprint), dy * exp2(lod - footprint));
  } else {
    filtered = textureSampleLevel(map, mapSampler, uv, lod);
  }
  let texel = routed(filtered, mapping);
  return texel;
}

// Adaptation: a lookup at computed coordinates, as in a ramp. Its level is the sampler's bias alone.
fn sampleAt(map: texture_2d<f32>, mapSampler: sampler, mapping: Mapping, coordinates: vec2f) -> vec4f {
  let uv = mapping.transform * vec3f(coordinates, 1.0);
  let texel = routed(textureSampleLevel(map, mapSampler, uv, mapping.bias), mapping);
  return texel;
}

// Adaptation: a mapping whose lookups are some levels coarser.
fn biased(mapping: Mapping, levels: f32) -> Mapping {
  var coarser = mapping;
  coarser.bias += levels;
  return coarser;
}

// Adaptation: a lookup along a world direction, in a cube that may have other axes.
fn sampleCube(map: texture_cube<f32>, mapSampler: sampler, mapping: Mapping, world: vec3f, level: f32) -> vec4f {
  let direction = mapping.axes * world;
  let lod = level + mapping.bias;
  let texel = routed(textureSampleLevel(map, mapSampler, direction, lod), mapping);
  return texel;
}

// Adaptation: a normal map's channels from 0 to 1, whether its format is signed or not.
// Routing is affine, so this is the routing of the unsigned texel, and "1-g" flips either kind.
fn packedNormal(texel: vec4f, mapping: Mapping) -> vec4f {
  return select(texel, 0.5 * (texel + routed(vec4f(1.0), mapping)), mapping.isSigned == 1u);
}

// Evidence: two channels are decoded and green is converted, z is rebuilt from them, and only then is xy scaled.
fn decodeNormal(packed: vec2f, greenSign: f32, scale: f32, surface: Surface) -> vec3f {
  let xy = (packed * 2.0 - 1.0) * vec2f(1.0, greenSign);
  let local = vec3f(xy * scale, sqrt(saturate(1.0 - dot(xy, xy))));
  return unitOr(mat3x3f(surface.tangent, surface.bitangent, surface.normal) * local, surface.normal);
}
