import type { Scene } from "../scene/scene.ts";
import { generatedModule } from "../wgsl/modules.ts";
import { Program } from "../wgsl/program.ts";
import type { Renderer } from "./renderer.ts";

const GATHER = new Program({
  "package::gather": generatedModule(
    "var<storage> colors: array<vec4u>;",
    "var<storage> places: array<u32>;",
    "var<storage, read_write> gathered: array<vec4u>;",
    "@compute @workgroup_size(64) fn gather(@builtin(global_invocation_id) id: vec3u) {",
    "if id.x < arrayLength(&places) { gathered[id.x] = colors[places[id.x]]; }",
    "}",
  ),
}, ["package::gather::gather"]);

/** What `Renderer.readLinear` has at some pixels, which are indices in reading order, each given once. */
export async function readPixels(
  renderer: Renderer,
  scene: Scene,
  pixels: Uint32Array,
): Promise<Float32Array> {
  const [width] = scene.size;
  const found = new Float32Array(4 * pixels.length);
  await renderer.paint((painter) =>
    Promise.all(
      painter.regionsOf(scene).map(async (region) => {
        const { origin, size } = region;
        const [here, places]: number[][] = [[], []];
        pixels.forEach((pixel, i) => {
          const x = pixel % width - origin[0], y = Math.floor(pixel / width) - origin[1];
          if (x < 0 || y < 0 || x >= size[0] || y >= size[1]) return;
          here.push(i);
          places.push(y * size[0] + x);
        });
        if (here.length === 0) return;
        const { bytes } = await renderer.gpu.run((batch) => {
          const { colors } = painter.draw(batch, scene, region);
          const gathered = batch.scratch(16 * here.length);
          const bindings = { colors, places: new Uint32Array(places), gathered };
          batch.dispatch(GATHER, [bindings], Math.ceil(here.length / 64));
          return batch.readBuffer(gathered);
        });
        const texels = new Float32Array(bytes);
        here.forEach((index, i) => found.set(texels.subarray(4 * i, 4 * i + 4), 4 * index));
      }),
    )
  );
  return found;
}
