// The twin's own posed and displaced vertices.

import { type FramePlan, sharedPass } from "../scene/frame_plan.ts";
import { RecentResults } from "../support/memo.ts";
import { Columns } from "../wgsl/layout.ts";
import { twinOf, type TwinOptions } from "./twin.ts";

/** What the twin holds for a vertex: ten doubles, and the same packed as the GPU has it. */
export const VERTEX_BYTES = 128;

/** The variants of an experiment nearly always share one pose and one camera. */
const recent = new RecentResults<Columns>(4);

/** A large model keeps fewer. */
function weightOf({ geometry }: FramePlan): number {
  return geometry.vertexCount * VERTEX_BYTES / 2 ** 24;
}

export function indicesUpTo(count: number, first = 0): Float64Array {
  const indices = new Float64Array(count);
  for (let i = 0; i < count; i++) indices[i] = first + i;
  return indices;
}

export function posedVertices(plan: FramePlan, { precision = "float64" }: TwinOptions): Columns {
  return recent.get(plan.keys.vertices + precision, () => {
    const { vertexCount } = plan.geometry;
    const pose = twinOf(sharedPass(plan.scene, "passes::pose::poseVertex"), precision)(
      plan.bindings,
    );
    const [position, normal, tangent] = [3, 3, 4].map((size) =>
      new Float64Array(size * vertexCount)
    );
    const [index, posed] = [new Float64Array(1), new Float64Array(10)];
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      index[0] = vertex;
      pose.batch(index, posed);
      for (let k = 0; k < 3; k++) position[3 * vertex + k] = posed[k];
      for (let k = 0; k < 3; k++) normal[3 * vertex + k] = posed[3 + k];
      for (let k = 0; k < 4; k++) tangent[4 * vertex + k] = posed[6 + k];
    }
    return new Columns(vertexCount, { position, normal, tangent });
  }, weightOf(plan));
}

export function displacedVertices(plan: FramePlan, options: TwinOptions): Columns {
  const { precision = "float64", sampling } = options;
  const undisplaced = posedVertices(plan, options);
  if (plan.keys.displaced === plan.keys.vertices) return undisplaced;
  return recent.get(plan.keys.displaced + precision + sampling, () => {
    const position = new Float64Array(undisplaced.members.position);
    for (const { displacement, shader, bindings, firstVertex, vertexCount } of plan.runs) {
      if (!displacement) continue;
      const bind = twinOf(shader.pass("displace::displaceVertex"), precision);
      const displace = bind({ ...plan.bindings, ...bindings, undisplaced }, sampling);
      displace.batch(indicesUpTo(vertexCount, firstVertex), position.subarray(3 * firstVertex));
    }
    return new Columns(undisplaced.count, { ...undisplaced.members, position });
  }, weightOf(plan));
}
