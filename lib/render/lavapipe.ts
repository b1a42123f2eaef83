import { existsSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { CONDA_TOOLS, CondaEnvironment, findProgram, succeeds } from "../support/conda.ts";

const DRIVER = new CondaEnvironment("lavapipe", ["mesa-lavapipe", "libvulkan-loader"]);
const APT_PACKAGES = ["mesa-vulkan-drivers", "libvulkan1"];
const [SHARED_MEMORY, LEAST_FREE_BYTES] = ["/dev/shm", 8 * 2 ** 30];

/** One way of getting the software driver. It resolves to false if it failed. */
export interface Installer {
  readonly description: string;
  install(): Promise<boolean>;
}

/** What to tell a user for whom no installer works. */
export const MANUAL_INSTALL = `sudo apt-get install ${APT_PACKAGES.join(" ")}`;

/** Held for the life of the thread: WebGPU finds the loader only because it is already open. */
let loader: Deno.DynamicLibrary<Record<never, never>> | undefined;

/** Points this process at the cached driver. False if there is none. */
export function useCachedLavapipe(): boolean {
  if (!DRIVER.isInstalled) return false;
  Deno.env.set(
    "VK_DRIVER_FILES",
    join(DRIVER.folder, "share/vulkan/icd.d", `lvp_icd.${Deno.build.arch}.json`),
  );
  // This build keeps GPU memory in a file in that folder, or else on disk, which is far slower.
  if (!Deno.env.has("XDG_RUNTIME_DIR") && hasRoom(SHARED_MEMORY)) {
    Deno.env.set("XDG_RUNTIME_DIR", SHARED_MEMORY);
  }
  loader ??= Deno.dlopen(loaderPath(), {});
  return true;
}

/** A container's may be tiny, and running out would end the process. */
function hasRoom(folder: string): boolean {
  if (!existsSync(folder)) return false;
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize >= LEAST_FREE_BYTES;
}

/** What another program needs, beyond this one's variables, to use the same driver. */
export function loaderEnvironment(): Record<string, string> {
  return loader ? { LD_PRELOAD: loaderPath() } : {};
}

function loaderPath(): string {
  return join(DRIVER.folder, "lib/libvulkan.so.1");
}

/** The installers that this machine offers, those that leave the system alone first. */
export function installers(isRoot: boolean, path: string): Installer[] {
  const isOnPath = (command: string): boolean => findProgram(command, path) !== undefined;
  const offered = CONDA_TOOLS.filter(isOnPath).map((tool): Installer => ({
    description: `with ${tool} into ${DRIVER.folder}`,
    install: async () => await DRIVER.install(tool) && useCachedLavapipe(),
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
