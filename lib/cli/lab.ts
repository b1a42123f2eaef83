import { Command } from "commander";
import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { pathBelow } from "../figures/set/ownership.ts";
import { findJupyterLab, userDataFolder, writeKernelspec } from "../notebook/jupyter/jupyterlab.ts";
import { FIGURES_VARIABLE } from "../figures/set/destination.ts";
import { announceAdapter } from "./announce_adapter.ts";
import { enterProject, userPath } from "./command.ts";

interface LabOptions {
  readonly port?: string;
  readonly browser: boolean;
  readonly register?: boolean;
}

async function openJupyterLab(notebook: string | undefined, options: LabOptions): Promise<void> {
  const project = enterProject();
  const env = { [FIGURES_VARIABLE]: join(project, "figures") };
  if (options.register) {
    const name = `twinshade-${basename(project).toLowerCase().replace(/[^a-z0-9]+/g, "-")}`;
    const title = `Twinshade (${basename(project)})`;
    const folder = await writeKernelspec(userDataFolder(), { name, title, project, env });
    return console.log(`Registered the kernel "${title}" in ${folder}.`);
  }
  const opened = notebook === undefined ? [] : [notebookPath(project, notebook)];
  const program = await findJupyterLab();
  await announceAdapter();

  const data = await Deno.makeTempDir({ prefix: "twinshade-jupyter-" });
  try {
    // Under Deno's own name, so that a notebook also opens where only that kernel is known.
    await writeKernelspec(data, { name: "deno", title: "Twinshade", project, env });
    const jupyter = new Deno.Command(program, {
      args: [
        `--ServerApp.root_dir=${project}`,
        "--MappingKernelManager.default_kernel_name=deno",
        // Above its limit, the server drops output.
        "--ZMQChannelsWebsocketConnection.limit_rate=False",
        ...options.port ? [`--port=${options.port}`] : [],
        ...options.browser ? [] : ["--no-browser"],
        ...Deno.uid() === 0 ? ["--allow-root"] : [],
        ...opened,
      ],
      env: { JUPYTER_PATH: [data, Deno.env.get("JUPYTER_PATH")].filter(Boolean).join(delimiter) },
    }).spawn();
    // From a terminal Jupyter hears Ctrl+C too, and asks before it ends any kernel.
    Deno.addSignalListener("SIGINT", () => Deno.stdin.isTerminal() || jupyter.kill("SIGTERM"));
    Deno.addSignalListener("SIGTERM", () => jupyter.kill("SIGTERM"));
    const { success, code } = await jupyter.status;
    if (!success) throw new Error(`JupyterLab (${program}) ended with status ${code}.`);
  } finally {
    await Deno.remove(data, { recursive: true });
  }
}

/** A path, or the name of one of the project's notebooks. */
function notebookPath(project: string, given: string): string {
  const path = [userPath(given), join(project, "notebooks", `${given}.ipynb`)].find(existsSync);
  if (!path) throw new Error(`Cannot find the notebook ${given}.`);
  if (pathBelow(project, path) === null) {
    throw new Error(`Cannot open ${given}: JupyterLab shows only what is in ${project}.`);
  }
  return path;
}

export const command: Command = new Command("lab")
  .description("Opens JupyterLab with the kernel ready, installing it if need be.")
  .argument("[notebook]", "a notebook to open: its path, or its name in notebooks/")
  .option("--port <number>", "the port to try first (default: 8888)")
  .option("--no-browser", "only print the address")
  .option("--register", "add the kernel to your own Jupyter or VS Code instead")
  .action(openJupyterLab);
