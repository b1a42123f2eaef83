// Finding JupyterLab, and telling it about the kernel.

import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CONDA_TOOLS, CondaEnvironment, findProgram } from "../../support/conda.ts";

const PROGRAM = "jupyter-lab";
const CACHED = new CondaEnvironment("jupyterlab", ["jupyterlab>=4,<5"]);

/** The path of the user's JupyterLab, or else of the cached one, installed first if need be. */
export async function findJupyterLab(): Promise<string> {
  const own = findProgram(PROGRAM);
  if (own) return own;
  for (const tool of CONDA_TOOLS.filter((name) => findProgram(name))) {
    if (CACHED.isInstalled) break;
    console.error(`Installing JupyterLab from conda-forge with ${tool}, into ${CACHED.folder}.`);
    await CACHED.install(tool);
  }
  if (CACHED.isInstalled) {
    return findProgram(
      PROGRAM,
      join(CACHED.folder, Deno.build.os === "windows" ? "Scripts" : "bin"),
    )!;
  }
  throw new Error(
    `Cannot find or install JupyterLab. Put ${PROGRAM} on the PATH, for example with "pipx install jupyterlab", or put micromamba, mamba or conda there and it will be installed for you.`,
  );
}

/** Where every Jupyter of this user looks for kernels. */
export function userDataFolder(): string {
  const { env, build: { os } } = Deno;
  if (env.has("JUPYTER_DATA_DIR")) return env.get("JUPYTER_DATA_DIR")!;
  if (os === "darwin") return join(homedir(), "Library", "Jupyter");
  if (os === "windows") return join(env.get("APPDATA")!, "jupyter");
  return join(env.get("XDG_DATA_HOME") || join(homedir(), ".local", "share"), "jupyter");
}

export interface Kernelspec {
  readonly name: string;
  readonly title: string;
  readonly project: string;
  readonly env: Readonly<Record<string, string>>;
}

/** Describes the kernel in one of Jupyter's data folders. Gives the folder that it wrote. */
export async function writeKernelspec(
  dataFolder: string,
  { name, title, project, env }: Kernelspec,
): Promise<string> {
  const script = fileURLToPath(new URL("./relay_main.ts", import.meta.url));
  const spec = {
    argv: [
      Deno.execPath(),
      "run",
      "-A",
      "--quiet",
      "--no-config",
      script,
      "{connection_file}",
      project,
    ],
    display_name: title,
    language: "typescript",
    interrupt_mode: "message",
    env,
  };
  const folder = join(dataFolder, "kernels", name);
  await Deno.mkdir(folder, { recursive: true });
  await Deno.writeTextFile(join(folder, "kernel.json"), JSON.stringify(spec, null, 2) + "\n");
  return folder;
}
