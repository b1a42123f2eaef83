import { NodeIO } from "@gltf-transform/core";
import { type Texture, writeTexture } from "@twinshade/lab";
import { Command, Option } from "commander";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runCommand, showProgress, userPath } from "../../lib/cli/command.ts";
import { characterDocument } from "./gltf.ts";
import { clothesMaps } from "./maps/clothes.ts";
import { coatingMaps } from "./maps/coatings.ts";
import { environmentMaps } from "./maps/environments.ts";
import { eyeMaps } from "./maps/eyes.ts";
import { hairMaps } from "./maps/hair.ts";
import { skinMaps } from "./maps/skin.ts";
import { irisMaps } from "./maps/iris.ts";
import { toonMaps } from "./maps/toon.ts";
import { BASE_MAPS } from "./materials.ts";
import { MATERIAL_FILES, MODELS } from "./files.ts";
import { streetMaps } from "./street.ts";
import { pieces } from "./parts.ts";

const PAINTERS: Readonly<Record<string, () => Record<string, Texture>>> = {
  skin: skinMaps,
  eyes: eyeMaps,
  hair: hairMaps,
  clothes: clothesMaps,
  coatings: coatingMaps,
  environments: environmentMaps,
  iris: irisMaps,
  toon: toonMaps,
  street: streetMaps,
};

async function build({ out, maps }: { out?: string; maps: string[] }): Promise<void> {
  const folder = out === undefined
    ? fileURLToPath(new URL("../sample", import.meta.url))
    : userPath(out);
  await Deno.mkdir(folder, { recursive: true });
  for (const name of maps) {
    showProgress(`Painting ${name}`);
    for (const [file, texture] of Object.entries(PAINTERS[name]())) {
      await writeTexture(join(folder, file), texture);
    }
  }
  showProgress("Modelling");
  const baseMaps = Object.entries(BASE_MAPS).map((
    [material, file],
  ) => [material, { file, png: Deno.readFileSync(join(folder, file)) }]);
  const all = pieces();
  for (const [file, addition] of Object.entries(MODELS)) {
    await new NodeIO().write(
      join(folder, file),
      characterDocument(all, Object.fromEntries(baseMaps), addition?.()),
    );
  }
  for (const [file, contents] of Object.entries(MATERIAL_FILES)) {
    await Deno.writeTextFile(join(folder, file), JSON.stringify(contents, null, 2) + "\n");
  }
  showProgress("");
  console.log(
    `Wrote ${
      all.reduce((sum, { patch }) => sum + patch.indices.length / 3, 0)
    } triangles to ${folder}.`,
  );
}

const names = Object.keys(PAINTERS);
await runCommand(
  new Command("deno task sample")
    .description("Builds the sample character's models, maps and material files.")
    .option("--out <folder>", "where to write them (default: data/sample)")
    .addOption(
      new Option("--maps <groups...>", "paint only these, and keep the other maps").choices(names)
        .default(names),
    )
    .action(build),
);
