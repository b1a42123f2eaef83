import package::material::{coverage, displaceCorner, shade, targets};
import package::surface::surfaceAt;

// Calls every function of a material at one fragment, for the sake of its terms, and gives its colour.
fn runMaterial(face: u32, pixel: vec2f) -> vec3f {
  let surface = surfaceAt(face, pixel);
  _ = targets(surface);
  let color = shade(surface);
  _ = coverage(surface);
  displaceCorner(face, pixel);
  return color;
}
