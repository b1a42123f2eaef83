import package::color::decodeSrgb;

// The G-buffer. A material's `targets` function fills it, and its `shade` function reads it.
struct Targets {
  // Half floats.
  rt0: vec4f,
  // Eight bits a channel.
  rt1: vec4f,
  rt2: vec4f,
  // The same, with its colour stored as sRGB.
  rt3: vec4f,
}

var rt0Map: texture_2d<f32>;
var rt1Map: texture_2d<f32>;
var rt2Map: texture_2d<f32>;
var rt3Map: texture_2d<f32>;
// The frame's pixel at their top left. A large frame is drawn in regions.
var<uniform> targetsOrigin: vec2u;

// Adaptation: what the targets hold at a position in the frame.
fn loadTargets(pixel: vec2f) -> Targets {
  let local = vec2u(pixel) - targetsOrigin;
  // Adapters decode an sRGB view only approximately, so it is done here.
  let encoded = textureLoad(rt3Map, local, 0);
  return Targets(
    textureLoad(rt0Map, local, 0),
    textureLoad(rt1Map, local, 0),
    textureLoad(rt2Map, local, 0),
    vec4f(decodeSrgb(encoded.rgb), encoded.a),
  );
}
