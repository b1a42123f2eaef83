import type * as gltf from "@gltf-transform/core";
import { uniqueNamer } from "../support/names.ts";
import type { Animation, Track } from "./animation.ts";
import { floatsOf } from "./gltf_primitive.ts";

const WIDTHS: Readonly<Record<string, number>> = { translation: 3, rotation: 4, scale: 3 };

function morphCountOf(node: gltf.Node): number {
  const primitives = node.getMesh()?.listPrimitives() ?? [];
  return Math.max(0, ...primitives.map((primitive) => primitive.listTargets().length));
}

/** A document's animations of nodes and morph weights. `indices` gives each node's place in the model. */
export function readAnimations(
  { root, json }: { root: gltf.Root; json: gltf.GLTF.IGLTF },
  indices: ReadonlyMap<gltf.Node, number>,
): Animation[] {
  const unique = uniqueNamer();
  const [nodes, accessors] = [root.listNodes(), root.listAccessors()];
  return (json.animations ?? []).map((animation, index) => {
    const name = unique(animation.name || `animation ${index}`);
    const tracks = (animation.channels ?? []).flatMap((channel): Track[] => {
      const [node, sampler] = [nodes[channel.target.node!], animation.samplers[channel.sampler]];
      // One with no node animates something else, through an extension.
      if (!node) return [];
      const track = {
        node: indices.get(node)!,
        property: channel.target.path,
        interpolation: sampler.interpolation ?? "LINEAR",
        times: floatsOf(accessors[sampler.input]),
        values: floatsOf(accessors[sampler.output]),
      };
      const keys = track.times.length * (track.interpolation === "CUBICSPLINE" ? 3 : 1);
      const width = WIDTHS[track.property] ?? morphCountOf(node);
      // Exporters leave such tracks behind when they strip a mesh's morph targets.
      if (width === 0) return [];
      const place = `in ${name}, the ${track.property} track of ${JSON.stringify(node.getName())}`;
      if (keys === 0 || track.values.length !== keys * width) {
        throw new Error(
          `${place} has ${track.values.length} numbers for ${track.times.length} keys`,
        );
      }
      if (!track.times.every((time, key) => time >= (track.times[key - 1] ?? -Infinity))) {
        throw new Error(`${place} has times that are out of order`);
      }
      return [track];
    });
    const duration = tracks.reduce((most, { times }) => Math.max(most, times.at(-1)!), 0);
    return { name, duration, tracks };
  });
}
