// Many steps of a sweep at once, which differ only in parameters. A slice of the samples that those
// touch is shaded at a span of the steps.

// One touched layer of a pixel. They are in the order in which a tally reads their pixels.
struct StepSample {
  // x, and y in the high half.
  place: u32,
  face: u32,
  // How many samples its pixel has, from this one on.
  count: u32,
}

// Each is a start and a count.
struct Slice {
  samples: vec2u,
  blocks: vec2u,
  blended: vec2u,
}

// As in lib/render/metrics/stepped_tally.ts.
const STEPS_AT_ONCE = 16u;

var<storage> stepSamples: array<StepSample>;
var<uniform> slice: Slice;
// The first step and how many, which is a multiple of STEPS_AT_ONCE.
var<uniform> steps: vec2u;
var<storage, read_write> stepColors: array<vec4f>;

fn stepSlot(sample: u32, step: u32) -> u32 {
  return (sample - slice.samples.x) * steps.y + step;
}

fn pixelOfSample(sample: u32) -> vec2u {
  return vec2u(stepSamples[sample].place & 0xffffu, stepSamples[sample].place >> 16u);
}
