import { NodeIO } from "@gltf-transform/core";
import { type LoadOptions, type Scene, stackTextures, writeTexture } from "@twinshade/lab";
import { encode } from "fast-png";
import { quadDocument } from "./gltf_file.ts";
import { inTempFolder, lab, texture } from "./lab.ts";

/** Writes `doll.materials.json`, as JSON with a version and no guessing unless it is text or bytes, and loads the doll. */
export type Load = (file: object | string | Uint8Array, options?: LoadOptions) => Promise<Scene>;

/**
 * A folder with `doll.glb`, whose node `outfit` holds the parts `coat` (of `wool`), `cuff` (of
 * `wool`) and `belt` (of `coat`), and whose part `face` (of `skin`) lies in front. `wool` is half red,
 * half metal and double-sided. `nod` raises the face by a metre in a second.
 */
export function withDoll(use: (load: Load, folder: string) => Promise<void>): Promise<void> {
  return inTempFolder(async (outer) => {
    const folder = `${outer}/doll`;
    await Deno.mkdir(`${folder}/maps`, { recursive: true });
    await new NodeIO().write(`${folder}/doll.glb`, dollDocument());
    const png = encode({
      width: 2,
      height: 2,
      data: new Uint8Array(Array(4).fill([204, 51, 153, 102]).flat()),
    });
    await Deno.writeFile(`${folder}/maps/é map.png`, png);
    await Deno.writeFile(`${outer}/shared.png`, png);
    const grey = texture(1, 1, [128, 128, 128, 255]);
    await writeTexture(`${folder}/grey.dds`, grey);
    await writeTexture(`${folder}/sky.dds`, stackTextures(Array(6).fill(grey), "cube"));
    await use(async (file, options) => {
      const text = typeof file === "string"
        ? file
        : JSON.stringify({ version: 1, guess: false, ...file });
      const bytes = file instanceof Uint8Array ? file : new TextEncoder().encode(text);
      await Deno.writeFile(`${folder}/doll.materials.json`, bytes);
      return lab.load(`${folder}/doll.glb`, options);
    }, folder);
  });
}

function dollDocument(): ReturnType<typeof quadDocument>["document"] {
  const { document, primitive, material, floats } = quadDocument();
  material.setName("skin");
  const face = document.getRoot().listNodes()[0].setName("face").setTranslation([0, 0, 0.1]);
  const wool = document.createMaterial("wool").setBaseColorFactor([0.5, 0, 0, 1])
    .setMetallicFactor(0.5).setDoubleSided(true);
  const outfit = document.createNode("outfit");
  const materials = { coat: wool, cuff: wool, belt: document.createMaterial("coat") };
  for (const [name, own] of Object.entries(materials)) {
    const mesh = document.createMesh().addPrimitive(primitive.clone().setMaterial(own));
    outfit.addChild(document.createNode(name).setMesh(mesh));
  }
  document.getRoot().listScenes()[0].addChild(outfit);
  const sampler = document.createAnimationSampler()
    .setInput(floats("VEC2", [0, 1]).setType("SCALAR")).setOutput(
      floats("VEC3", [0, 0, 0, 0, 1, 0]),
    );
  document.createAnimation("nod").addSampler(sampler).addChannel(
    document.createAnimationChannel().setSampler(sampler).setTargetNode(face).setTargetPath(
      "translation",
    ),
  );
  return document;
}
