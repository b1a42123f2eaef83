import package::inputs::parameters;

// Evidence: above ½ the type map's blue shows skin through the cloth, and below ½ it soils it.
fn damaged(painted: vec3f, blue: f32, tear: f32, bareness: f32) -> vec3f {
  let clean = saturate(1.0 - parameters.dirtStrength * (1.0 - saturate(2.0 * parameters.damage.x * (blue - 0.5) + 1.0)));
  let dirt = mix(mix(parameters.dirtTint, parameters.skinDirtTint, bareness), vec3f(1.0), clean);
  return mix(painted, parameters.damageTint, tear) * dirt * mix(vec3f(1.0), parameters.bareTint, bareness);
}

// Evidence: an overlay blend, which a centre of ½ leaves alone.
fn overlay(color: vec3f, centre: vec3f) -> vec3f {
  return select(1.0 - 2.0 * (1.0 - color) * (1.0 - centre), 2.0 * color * centre, centre < vec3f(0.5));
}

// Adaptation: the source says only that the centre comes from the painted shadow, and lies about ½.
fn overlayCentre(solidMask: f32, inShadow: vec3f) -> vec3f {
  return mix(inShadow, vec3f(0.5), solidMask);
}
