import package::eye::simple::eyeDiffuse;
import package::inputs::{
  baseMap, baseSampler, highlightMap, highlightSampler, mappings, matcapMap, matcapSampler, parameters
};
import package::light::light;
import package::maps::{sampleAt, sampleMap};
import package::surface::Surface;
import package::vectors::unitOr;
import package::view::view;

// V runs down the image, and a bitangent points up it.
const UP_THE_IMAGE = vec2f(1.0, -1.0);

// Evidence: the iris slides against the view, a quarter as far vertically, and not at all at its rim.
fn irisParallax(fromPupil: vec2f, tangentView: vec2f, depth: f32) -> vec2f {
  let sunk = 1.0 - smoothstep(0.05, 0.25, dot(fromPupil, fromPupil));
  return -depth * sunk * tangentView * vec2f(1.0, 0.25);
}

// Evidence: the iris is a bowl, so its glint lies across from where a ball's would.
fn irisBowlNormal(fromPupil: vec2f) -> vec3f {
  return vec3f(-3.0 * fromPupil, sqrt(1.0 - saturate(4.0 * dot(fromPupil, fromPupil))));
}

// Adaptation: an iris with parallax, a matcap that follows the view, and the simple eye's glow.
fn matcapEye(surface: Surface) -> vec3f {
  let tangentFrame = mat3x3f(surface.tangent, surface.bitangent, surface.normal);
  let fromPupil = (fract(surface.uv.xy) - 0.5) * UP_THE_IMAGE;
  let parallax = irisParallax(fromPupil, (surface.view * tangentFrame).xy, parameters.parallax) * UP_THE_IMAGE;
  var iris = surface;
  iris.uv += vec4f(parallax, 0.0, 0.0);
  let painted = sampleMap(baseMap, baseSampler, mappings.base, iris);
  let baseColor = painted.rgb * parameters.tint * surface.color.rgb;

  let bowlNormal = unitOr(tangentFrame * irisBowlNormal(fromPupil), surface.normal);
  let matcapUV = 0.5 + 0.5 * vec2f(dot(bowlNormal, view.right), dot(bowlNormal, view.up)) * UP_THE_IMAGE;
  let matcap = sampleAt(matcapMap, matcapSampler, mappings.matcap, matcapUV).rgb;

  let diffuse = eyeDiffuse(baseColor, surface);
  let specular = matcap * parameters.matcapTint * light.color;
  let emission = sampleMap(highlightMap, highlightSampler, mappings.highlight, surface).rgb * parameters.highlightIntensity;
  let color = diffuse + specular + emission;
  return color;
}
