import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const CONDA_PACKAGES = ["mesa-lavapipe", "libvulkan-loader"];
const APT_PACKAGES = ["mesa-vulkan-drivers", "libvulkan1"];

/** One way of getting the software driver. It resolves to false if it failed. */
export interface Installer {
  readonly description: string;
  install(): Promise<boolean>;
}

/** What to tell a user for whom no installer works. */
export const MANUAL_INSTALL = `sudo apt-get install ${APT_PACKAGES.join(" ")}`;

/** Held for the life of the thread: WebGPU finds the loader only because it is already open. */
let loader: Deno.DynamicLibrary<Record<never, never>> | undefined;

function cacheFolder(): string {
  return join(Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache"), "twinshade");
}

function driverFolder(): string {
  return join(cacheFolder(), "lavapipe");
}

/** Written last, so that an interrupted install is done again. */
function completionMark(): string {
  return join(driverFolder(), "complete");
}

/** Points this process at the cached driver. False if there is none. */
export function useCachedLavapipe(): boolean {
  if (!existsSync(completionMark())) return false;
  Deno.env.set(
    "VK_DRIVER_FILES",
    join(driverFolder(), "share/vulkan/icd.d", `lvp_icd.${Deno.build.arch}.json`),
  );
  loader ??= Deno.dlopen(join(driverFolder(), "lib/libvulkan.so.1"), {});
  return true;
}

/** The installers that this machine offers, those that leave the system alone first. */
export function installers(isRoot: boolean, path: string): Installer[] {
  const isOnPath = (command: string): boolean =>
    path.split(delimiter).some((folder) => existsSync(join(folder, command)));
  const offered = ["micromamba", "mamba", "conda"].filter(isOnPath).map((tool): Installer => ({
    description: `with ${tool} into ${driverFolder()}`,
    install: () => installFromCondaForge(tool),
  }));
  if (isRoot && isOnPath("apt-get")) {
    offered.push({
      description: "with apt-get",
      install: async () =>
        await succeeds("apt-get", ["update", "-q"]) &&
        await succeeds("apt-get", [
          "install",
          "-q",
          "-y",
          "--no-install-recommends",
          ...APT_PACKAGES,
        ]),
    });
  }
  return offered;
}

async function installFromCondaForge(tool: string): Promise<boolean> {
  await Deno.mkdir(cacheFolder(), { recursive: true });
  using lock = await Deno.open(join(cacheFolder(), "lavapipe.lock"), { create: true, write: true });
  await lock.lock(true);
  if (!existsSync(completionMark())) {
    if (existsSync(driverFolder())) await Deno.remove(driverFolder(), { recursive: true });
    const args = [
      "create",
      "-y",
      "-q",
      "-p",
      driverFolder(),
      "--override-channels",
      "-c",
      "conda-forge",
    ];
    if (!await succeeds(tool, [...args, ...CONDA_PACKAGES])) return false;
    await Deno.writeTextFile(completionMark(), "");
  }
  return useCachedLavapipe();
}

async function succeeds(command: string, args: string[]): Promise<boolean> {
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  const { success, stderr } = await new Deno.Command(command, { args, env, stdin: "null" })
    .output();
  if (!success) console.error(`${command} failed:\n${new TextDecoder().decode(stderr)}`);
  return success;
}
