import package::finite::isFinite;
import package::inputs::takeStep;
import package::passes::shade::{isInRun, run, shadeSurface};
import package::steps::{pixelOfSample, slice, stepColors, steps, STEPS_AT_ONCE, stepSamples, stepSlot};
import package::surface::{Surface, surfaceAt};

// Set if any step gives a colour that is not finite.
var<storage, read_write> hasFault: u32;

fn isWanted(sample: u32) -> bool {
  return sample < slice.samples.x + slice.samples.y && isInRun(stepSamples[sample].face);
}

fn surfaceOf(sample: u32) -> Surface {
  return surfaceAt(stepSamples[sample].face, vec2f(pixelOfSample(sample)) + 0.5);
}

fn shadeStep(surface: Surface, sample: u32, step: u32) -> bool {
  takeStep(steps.x + step);
  let color = shadeSurface(surface, run.isBlended == 1u);
  stepColors[stepSlot(sample, step)] = color;
  return isFinite(color);
}

fn shadeFour(surface: Surface, sample: u32, first: u32) -> bool {
  return shadeStep(surface, sample, first) & shadeStep(surface, sample, first + 1u)
    & shadeStep(surface, sample, first + 2u) & shadeStep(surface, sample, first + 3u);
}

@compute @workgroup_size(64)
fn shadeOneStep(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
  let sample = slice.samples.x + id.x;
  if isWanted(sample) && !shadeStep(surfaceOf(sample), sample, group.y) {
    hasFault = 1u;
  }
}

// With the calls written out, and not in a loop, the driver works out only once what the steps share.
@compute @workgroup_size(64)
fn shadeManySteps(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
  let sample = slice.samples.x + id.x;
  if isWanted(sample) {
    let surface = surfaceOf(sample);
    let first = group.y * STEPS_AT_ONCE;
    let areFinite = shadeFour(surface, sample, first) & shadeFour(surface, sample, first + 4u)
      & shadeFour(surface, sample, first + 8u) & shadeFour(surface, sample, first + 12u);
    if !areFinite {
      hasFault = 1u;
    }
  }
}
