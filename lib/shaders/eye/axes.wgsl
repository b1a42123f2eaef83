// Unit vectors in world space: a column for the eyeball where U is positive, then one for the other.
struct EyeAxes {
  // Zero for an eyeball with no pupil.
  forward: mat2x3f,
  // Square to it, from the first pupil towards the second. Zero if they are not a pair.
  lateral: mat2x3f,
}

var<uniform> eyeAxes: EyeAxes;
