struct Probe {
  rows: array<vec3f, 9>,
}

var<uniform> probe: Probe;

// Evidence: the harmonics in the rows' order, with no normalising constants.
fn probeBasis(d: vec3f) -> array<f32, 9> {
  return array(1.0, d.x, d.y, d.z, d.x * d.z, d.y * d.z, d.x * d.y, 3.0 * d.z * d.z - 1.0, d.x * d.x - d.y * d.y);
}

// Evidence: the ambient light on a normal, from 0 to 1.
fn probeIrradiance(normal: vec3f, rows: array<vec3f, 9>) -> vec3f {
  var factors = rows;
  var basis = probeBasis(normal);
  var sum = vec3f();
  for (var i = 0; i < 9; i++) {
    sum += factors[i] * basis[i];
  }
  return saturate(sum);
}
