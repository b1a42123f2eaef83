// The twin's own posed and displaced vertices.

import { type FramePlan, sharedPass } from "../scene/frame_plan.ts";
import { RecentResults } from "../support/memo.ts";
import { Columns } from "../wgsl/layout.ts";
import { twinOf, type TwinOptions } from "./twin.ts";

/** A `Vertex` in a buffer: the position, normal and tangent start at words 0, 4 and 8. */
const VERTEX_WORDS = 12;
/** What a twin holds for a vertex, posed and displaced. */
export const VERTEX_BYTES = 2 * 4 * VERTEX_WORDS;

/** The variants of an experiment nearly always share one pose and one camera. */
const buffers = new RecentResults<Float32Array>(6);

/** A large model keeps fewer. */
function weightOf({ geometry }: FramePlan): number {
  return geometry.vertexCount * VERTEX_BYTES / 2 ** 24;
}

export function indicesUpTo(count: number, first = 0): Float64Array {
  const indices = new Float64Array(count);
  for (let i = 0; i < count; i++) indices[i] = first + i;
  return indices;
}

/** `posed` is a position, a normal and a tangent, and is reused. */
function forEachPosed(
  plan: FramePlan,
  { precision }: TwinOptions,
  visit: (vertex: number, posed: Float64Array) => void,
): void {
  const pose = twinOf(sharedPass(plan.scene, "passes::pose::poseVertex"), precision)(plan.bindings);
  const [index, posed] = [new Float64Array(1), new Float64Array(10)];
  for (let vertex = 0; vertex < plan.geometry.vertexCount; vertex++) {
    index[0] = vertex;
    visit(vertex, pose.batch(index, posed));
  }
}

/** With all their digits, for measuring. */
export function posedVertices(plan: FramePlan, options: TwinOptions): Columns {
  const { vertexCount } = plan.geometry;
  const [position, normal, tangent] = [3, 3, 4].map((size) => new Float64Array(size * vertexCount));
  forEachPosed(plan, options, (vertex, posed) => {
    for (let k = 0; k < 3; k++) position[3 * vertex + k] = posed[k];
    for (let k = 0; k < 3; k++) normal[3 * vertex + k] = posed[3 + k];
    for (let k = 0; k < 4; k++) tangent[4 * vertex + k] = posed[6 + k];
  });
  return new Columns(vertexCount, { position, normal, tangent });
}

/** What shaders read as `undisplaced`. */
export function posedBuffer(plan: FramePlan, { precision = "float64" }: TwinOptions): Float32Array {
  return buffers.get(plan.keys.vertices + precision, () => {
    const words = new Float32Array(Math.max(plan.geometry.vertexCount, 1) * VERTEX_WORDS);
    forEachPosed(plan, { precision }, (vertex, posed) => {
      const at = VERTEX_WORDS * vertex;
      for (let k = 0; k < 3; k++) words[at + k] = posed[k];
      for (let k = 0; k < 3; k++) words[at + 4 + k] = posed[3 + k];
      for (let k = 0; k < 4; k++) words[at + 8 + k] = posed[6 + k];
    });
    return words;
  }, weightOf(plan));
}

/** Visits the vertices that a material moves. `position` is reused. */
function forEachDisplaced(
  plan: FramePlan,
  options: TwinOptions,
  visit: (vertex: number, position: Float64Array) => void,
): void {
  const undisplaced = posedBuffer(plan, options);
  const [index, position] = [new Float64Array(1), new Float64Array(3)];
  for (const { displacement, shader, bindings, firstVertex, vertexCount } of plan.runs) {
    if (!displacement) continue;
    const bind = twinOf(shader.pass("displace::displaceVertex"), options.precision);
    const displace = bind({ ...plan.bindings, ...bindings, undisplaced }, options.sampling);
    for (let vertex = firstVertex; vertex < firstVertex + vertexCount; vertex++) {
      index[0] = vertex;
      visit(vertex, displace.batch(index, position));
    }
  }
}

/** With all their digits, for measuring. */
export function displacedVertices(plan: FramePlan, options: TwinOptions): Columns {
  const vertices = posedVertices(plan, options);
  const positions = vertices.members.position as Float64Array;
  forEachDisplaced(plan, options, (vertex, position) => positions.set(position, 3 * vertex));
  return vertices;
}

/** What shaders read as `vertices`. */
export function displacedBuffer(plan: FramePlan, options: TwinOptions): Float32Array {
  const { precision = "float64", sampling } = options;
  if (plan.keys.displaced === plan.keys.vertices) return posedBuffer(plan, options);
  return buffers.get(plan.keys.displaced + precision + sampling, () => {
    const words = posedBuffer(plan, options).slice();
    forEachDisplaced(plan, options, (vertex, position) => {
      for (let k = 0; k < 3; k++) words[VERTEX_WORDS * vertex + k] = position[k];
    });
    return words;
  }, weightOf(plan));
}
