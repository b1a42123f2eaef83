import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };

/** Makes a folder a project whose cells and scripts import this checkout. */
export async function linkCheckout(folder: string): Promise<void> {
  const imports = {
    ...Object.fromEntries(
      Object.entries(manifest.dependencies).map(([name, pin]) => [name, `npm:${name}@${pin}`]),
    ),
    ...config.imports,
    [config.name]: import.meta.resolve("../../lib/mod.ts"),
  };
  await Deno.writeTextFile(join(folder, "deno.json"), JSON.stringify({ imports }));
  await Deno.copyFile(new URL("../../deno.lock", import.meta.url), join(folder, "deno.lock"));
}
