// Programs from conda-forge, kept in the user's cache.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

export const CONDA_TOOLS: readonly string[] = ["micromamba", "mamba", "conda"];

/** Where a program is on a search path, if it is. */
export function findProgram(
  name: string,
  path: string = Deno.env.get("PATH") ?? "",
): string | undefined {
  const file = Deno.build.os === "windows" ? `${name}.exe` : name;
  return path.split(delimiter).filter(Boolean).map((folder) => join(folder, file)).find(existsSync);
}

/** Runs a command quietly. If it fails, prints why and gives false. */
export async function succeeds(command: string, args: string[]): Promise<boolean> {
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  const { success, stderr } = await new Deno.Command(command, { args, env, stdin: "null" })
    .output();
  if (!success) console.error(`${command} failed:\n${new TextDecoder().decode(stderr)}`);
  return success;
}

/** Some packages in a folder of their own. */
export class CondaEnvironment {
  constructor(private readonly name: string, private readonly packages: readonly string[]) {}

  get folder(): string {
    return join(
      Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache"),
      "twinshade",
      this.name,
    );
  }

  get isInstalled(): boolean {
    return existsSync(this.#completionMark);
  }

  /** Installs it with one of the conda tools, unless another process has. False if that failed. */
  async install(tool: string): Promise<boolean> {
    const { folder } = this;
    await Deno.mkdir(join(folder, ".."), { recursive: true });
    using lock = await Deno.open(`${folder}.lock`, { create: true, write: true });
    await lock.lock(true);
    if (this.isInstalled) return true;
    if (existsSync(folder)) await Deno.remove(folder, { recursive: true });
    const args = ["create", "-y", "-q", "-p", folder, "--override-channels", "-c", "conda-forge"];
    if (!await succeeds(tool, [...args, ...this.packages])) return false;
    await Deno.writeTextFile(this.#completionMark, "");
    return true;
  }

  /** Written last, so that an interrupted install is done again. */
  get #completionMark(): string {
    return join(this.folder, "complete");
  }
}
