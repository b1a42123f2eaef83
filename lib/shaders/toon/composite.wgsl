import package::draw::draw;
import package::inputs::parameters;
import package::light::{characterShadow, light};
import package::local_lights::{localLighting, Receiver};
import package::octahedral::decodeOctahedral;
import package::surface::Surface;
import package::targets::loadTargets;
import package::toon::ramp::{decodeRamp, TOON_LUMA};

// What the base pass left at a pixel, decoded.
struct ToonPixel {
  diffuse: vec3f,
  ramp: vec3f,
  // ½ in shadow and 1 in the light.
  shadow: f32,
  glowMask: f32,
  shadingId: f32,
}

struct ToonFrame {
  shadeColor: vec3f,
  litColor: vec3f,
  glowStrength: f32,
  // How far the scene's shadow dims, and how soft it stays.
  shadowStrength: f32,
  shadowSoftness: f32,
  shadowEdges: vec2f,
}

// Evidence: the scene's shadow, made hard.
fn hardened(shadow: f32, edges: vec2f) -> f32 {
  // The floor keeps equal edges apart.
  return smoothstep(0.0, max(edges.y - edges.x, 1e-6), shadow - edges.x);
}

// Evidence: the stored shadow runs from a shade colour, which the ramp lifts, to the lit one.
fn toonResolve(pixel: ToonPixel, sceneShadow: f32, frame: ToonFrame) -> vec3f {
  let gate = smoothstep(0.5, 1.0, pixel.shadow) * smoothstep(0.0, 0.1, dot(abs(frame.litColor - frame.shadeColor), TOON_LUMA));
  let exposed = mix(hardened(sceneShadow, frame.shadowEdges) * gate, sceneShadow, frame.shadowSoftness);
  let turned = mix(hardened(exposed, frame.shadowEdges) * gate, gate, frame.shadowSoftness);
  let isMerged = pixel.shadingId == 14.0;
  let litShare = select(turned, sceneShadow * turned, isMerged);
  let openness = select(mix(1.0, exposed, frame.shadowStrength), litShare, isMerged);

  let shaded = frame.shadeColor * pixel.diffuse * (0.7 + 0.3 * smoothstep(0.0, 0.5, pixel.shadow));
  let glow = frame.glowStrength * mix(0.2 * frame.shadeColor, 0.5 * frame.litColor, openness) * pixel.diffuse * pixel.ramp;
  let lit = frame.litColor * pixel.diffuse;
  let inOpen = mix(shaded + glow * (1.0 + 10.0 * exposed * pixel.glowMask), lit, litShare);
  return mix(glow + mix(shaded, lit, 0.4 * litShare), inOpen, openness);
}

// Adaptation: Lambert stands in for the standard deferred light, which takes the other pixels.
fn standardLight(diffuse: vec3f, normal: vec3f, sceneShadow: f32, frame: ToonFrame) -> vec3f {
  return diffuse * mix(frame.shadeColor, frame.litColor, saturate(dot(normal, light.direction)) * sceneShadow);
}

// Evidence: the deferred pass. Of the material it sees only the targets and the stencil value.
fn toon(surface: Surface) -> vec3f {
  let stored = loadTargets(surface.pixel);
  let storedShadow = stored.rt1.b;
  let storedRamp = stored.rt2.rgb;
  let storedDiffuse = stored.rt3.rgb;
  let storedNormal = decodeOctahedral(stored.rt1.rg);
  let emission = stored.rt0.rgb;
  let decodedRamp = decodeRamp(storedRamp);
  let sceneShadow = mix(1.0, characterShadow(surface), parameters.receivesShadow);
  let frame = ToonFrame(
    parameters.shadeColor * light.color,
    light.color,
    parameters.glowStrength,
    parameters.sceneShadowStrength,
    parameters.sceneShadowSoftness,
    parameters.sceneShadowEdges,
  );

  let isRouted = (draw.stencil & 2u) != 0u;
  let resolved = toonResolve(ToonPixel(storedDiffuse, decodedRamp, storedShadow, stored.rt2.a, round(255.0 * stored.rt1.a)), sceneShadow, frame);
  let standard = standardLight(storedDiffuse, storedNormal, sceneShadow, frame);
  let lamps = localLighting(surface, Receiver(storedDiffuse, storedNormal, storedNormal, parameters.rimTint, 1.0));
  let fill = lamps.fill;
  let rim = lamps.rim;
  let color = select(standard, resolved, isRouted) + fill + rim + emission;
  return color;
}
