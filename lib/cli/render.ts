import { Command, InvalidArgumentError } from "commander";
import { frameFormatOf } from "../notebook/frame.ts";
import { openLab } from "../notebook/lab.ts";
import type { Size } from "../scene/camera.ts";
import { runCommand, showProgress, userPath } from "./command.ts";

function parseSize(text: string): Size {
  const [, width, height] = text.match(/^(\d+)\s*[x×]\s*(\d+)$/i) ?? [];
  if (!width) throw new InvalidArgumentError("Write it like 1920x1080.");
  return [Number(width), Number(height)];
}

async function render(model: string, { out, size }: { out: string; size?: Size }): Promise<void> {
  frameFormatOf(out);
  const lab = await openLab();
  showProgress(`Loading ${model}`);
  const scene = await lab.load(userPath(model), { size });
  showProgress(`Drawing on ${lab.adapter}`);
  const frame = await lab.render(scene);
  await frame.save(userPath(out));
  showProgress("");
  for (const note of [...scene.model.notes, ...frame.expansions]) console.error(note);
  console.log(`Wrote ${out}, ${scene.size.join("×")}, on ${lab.adapter}.`);
}

await runCommand(
  new Command("deno task render")
    .description("Draws one frame of a model, with every part as cloth.")
    .argument("<model>", "a glTF or GLB file")
    .requiredOption(
      "--out <file>",
      "a .png for the picture, or an .exr or .dds for scene-linear light",
    )
    .option("--size <WxH>", "the size in pixels (default: 960x960)", parseSize)
    .action(render),
);
