import package::inputs::{baseMap, baseSampler, lightmapMap, lightmapSampler, mappings, parameters};
import package::light::{filterShadow, groundShadowFit, groundShadowMap, light};
import package::maps::sampleMap;
import package::probe::irradiance::probe;
import package::surface::Surface;
import package::view::view;

// Evidence: the character's shadow caps the baked light, so baked shadow is not darkened twice.
fn shadowReceiver(lightmap: vec3f, visibility: f32, shadowFloor: vec3f) -> vec3f {
  return min(lightmap * lightmap, visibility + shadowFloor);
}

// Adaptation: the character's shadow alone, with this material's biases, within a range of the camera.
fn groundShadow(surface: Surface) -> f32 {
  let biasedPosition = surface.position + light.direction * parameters.depthBias
    + surface.normal * (parameters.normalOffset * groundShadowFit.texelMetres);
  let isInRange = dot(view.eye - surface.position, view.backward) <= parameters.shadowRange;
  return select(1.0, filterShadow(groundShadowMap, groundShadowFit, biasedPosition), isInRange);
}

// Adaptation: a baked surface. As in the source's adapter, the shadow's floor is the probe's first row.
fn lightmapped(surface: Surface) -> vec3f {
  let baseColor = sampleMap(baseMap, baseSampler, mappings.base, surface).rgb * parameters.tint * surface.color.rgb;
  let lightmap = sampleMap(lightmapMap, lightmapSampler, mappings.lightmap, surface).rgb;
  let visibility = groundShadow(surface);
  // Ringing may leave a projected row negative, and a shadow cannot take light away.
  let shadowFloor = max(probe.rows[0], vec3f());
  let received = shadowReceiver(lightmap, visibility, shadowFloor);
  let color = baseColor * received * parameters.exposure;
  return color;
}
