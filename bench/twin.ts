import { change, type Frame, type Lab } from "@twinshade/lab";
// @ts-types="wgsl_reflect"
import { WgslExec, WgslParser } from "wgsl_reflect/wgsl_reflect.module.js";
import { link } from "../lib/wgsl/link.ts";
import { generatedModule, modulesOf, readShaderLibrary } from "../lib/wgsl/modules.ts";
import { Program } from "../lib/wgsl/program.ts";
import { type Row, timeInTurns } from "./row.ts";

/** The cloth formulas, with the texture reads as inputs. */
const SHADER = `
import package::cloth::{endpoints::clothEndpoints, environment::clothEnvironment, ramp::clothRampCoordinates};

fn shadePoint(direction: vec4f, base: vec4f, rampE: vec4f, rampQ: vec4f) -> vec4f {
  let normal = normalize(direction.xyz - 0.5);
  let rampU = clothRampCoordinates(normal, vec3f(0.6, 0.8, 0.0), vec3f(0.0, 0.0, 1.0));
  let endpoints = clothEndpoints(base.rgb, rampE * rampU.x, rampQ * rampU.y, base.a, direction.w);
  return vec4f(endpoints.color * clothEnvironment(normal, endpoints.gate), endpoints.blend);
}

var<storage> inputs: array<vec4f>;
var<storage, read_write> outputs: array<vec4f>;

@compute @workgroup_size(1)
fn shadeAll(@builtin(global_invocation_id) id: vec3u) {
  let at = id.x * 4u;
  outputs[id.x] = shadePoint(inputs[at], inputs[at + 1u], inputs[at + 2u], inputs[at + 3u]);
}`;

const [OUR_POINTS, PEER_POINTS] = [500_000, 2_000];

/** Points a second on one core: the compiled twin beside `wgsl_reflect`'s interpreter. */
export async function benchTwin(lab: Lab): Promise<Row> {
  const inputs = new Float64Array(OUR_POINTS * 16).map((_, i) => Math.fround(i * 0.6180339887 % 1));
  const twin = lab.shader(SHADER).twin("shadePoint");
  const ourOutputs = new Float64Array(OUR_POINTS * 4);

  const modules = { ...modulesOf(readShaderLibrary()), "package::bench": generatedModule(SHADER) };
  const { source, entryPoints: [entry], groups: [resources] } = link(
    new Program(modules, ["package::bench::shadeAll"]),
  );
  const interpreter = new WgslExec(WgslParser.Parse(source.text));
  const buffers: Record<string, Float32Array> = {
    inputs: new Float32Array(inputs.subarray(0, PEER_POINTS * 16)),
    outputs: new Float32Array(PEER_POINTS * 4),
  };
  const group = Object.fromEntries(resources.map(({ name }, binding) => [binding, buffers[name]]));

  const [ourTime, peerTime] = await timeInTurns(
    () => twin.batch(inputs, ourOutputs),
    () => interpreter.dispatchWorkgroups(entry, PEER_POINTS, { 0: group }),
  );
  if (!buffers.outputs.every((value, i) => Math.abs(value - ourOutputs[i]) < 1e-4)) {
    throw new Error("The twin and wgsl_reflect did not compute the same colours.");
  }
  const [ours, peer] = [1000 * OUR_POINTS / ourTime, 1000 * PEER_POINTS / peerTime];
  return {
    name: "twin, cloth formulas, beside wgsl_reflect (points/s)",
    ours,
    peer,
    ratio: ours / peer,
    target: 500,
  };
}

const FRAME_LIMIT_MS = 3000;

/** `checkTwin` on the sample at 1080p. Each round is at another time of her wave, so its twin is new. */
export async function benchTwinFrame(lab: Lab): Promise<Row> {
  const scene = await lab.sample({ size: [1920, 1080] });
  let round = 0, frame: Frame;
  const [, ours] = await timeInTurns(
    async () => frame = await lab.render(scene, change.animation("wave", 0.1 * ++round)),
    async () => {
      const { coveredPixels, medianError } = await frame.checkTwin();
      if (coveredPixels > 400_000 && medianError! < 0.002) return;
      throw new Error(
        `The twin shaded ${coveredPixels} pixels, with a median error of ${medianError}.`,
      );
    },
  );
  return {
    name: "twin, whole 1080p frame of the sample, beside a limit of 3 s (ms)",
    ours,
    peer: FRAME_LIMIT_MS,
    ratio: FRAME_LIMIT_MS / ours,
    target: 1,
  };
}
