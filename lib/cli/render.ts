import { Command, InvalidArgumentError } from "commander";
import { frameFormatOf } from "../notebook/frame.ts";
import { openLab } from "../notebook/lab.ts";
import type { Size } from "../scene/camera.ts";
import { change } from "../scene/change.ts";
import { showProgress, userPath } from "./command.ts";

function parseSize(text: string): Size {
  const [, width, height] = text.match(/^(\d+)\s*[x×]\s*(\d+)$/i) ?? [];
  if (!width) throw new InvalidArgumentError("Write it like 1920x1080.");
  return [Number(width), Number(height)];
}

interface Options {
  out: string;
  size?: Size;
  materials?: string;
  root?: string;
  camera?: string;
  rig?: string;
  guess: boolean;
}

async function render(
  model: string,
  { out, size, materials, root, camera, rig, guess }: Options,
): Promise<void> {
  frameFormatOf(out);
  const lab = await openLab();
  showProgress(`Loading ${model}`);
  const scene = await lab.load(userPath(model), {
    size,
    // Without the flag, the material file decides.
    guess: guess ? undefined : false,
    materialFile: materials && userPath(materials),
    root: root && userPath(root),
  });
  showProgress(`Drawing on ${lab.adapter}`);
  const frame = await lab.render(
    scene,
    ...camera ? [change.camera(camera)] : [],
    ...rig ? [change.rig(rig)] : [],
  );
  await frame.save(userPath(out));
  showProgress("");
  for (const note of [...scene.model.notes, ...frame.expansions, ...frame.fallbacks]) {
    console.error(note);
  }
  console.log(`Wrote ${out}, ${scene.size.join("×")}, on ${lab.adapter}.`);
}

export const command: Command = new Command("render")
  .description(
    "Draws one frame of a model, with the NAME.materials.json beside it if there is one.",
  )
  .argument("<model>", "a glTF, GLB or VRM file")
  .requiredOption(
    "--out <file>",
    "a .png for the picture, or an .exr or .dds for scene-linear light",
  )
  .option(
    "--size <WxH>",
    "the size in pixels (default: the material file's, or 960x960)",
    parseSize,
  )
  .option("--materials <file>", "another material file")
  .option(
    "--root <folder>",
    "the folder that its textures and shaders must lie in (default: its own)",
  )
  .option("--camera <name>", "one of the material file's cameras, or face")
  .option("--rig <name>", "one of its light rigs")
  .option("--no-guess", "draw as cloth what the material file does not name")
  .action(render);
