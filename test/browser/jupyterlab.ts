// deno-lint-ignore-file no-explicit-any -- JupyterLab's application object has no types here.
// Real JupyterLab, started by the `lab` command, in headless Chromium.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, type Locator, type Page } from "playwright-core";
import { findProgram } from "../../lib/support/conda.ts";
import { linkCheckout } from "../support/project.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PATIENCE = 180_000;

export type Theme = "Light" | "Dark";

/** A notebook that is open in the browser. */
export class OpenNotebook {
  constructor(readonly page: Page, readonly path: string) {}

  cell(index: number): Locator {
    return this.page.locator(".jp-Notebook:visible .jp-Cell").nth(index);
  }

  output(index: number): Locator {
    return this.cell(index).locator(".jp-OutputArea");
  }

  /** Runs one of JupyterLab's commands, and does not wait for it. */
  async start(id: string, args = {}): Promise<void> {
    await this.page.evaluate(
      ([id, args]) => void (globalThis as any).jupyterapp.commands.execute(id, args),
      [id, args] as const,
    );
  }

  async command(id: string, args = {}): Promise<void> {
    await this.page.evaluate(
      async ([id, args]) => void await (globalThis as any).jupyterapp.commands.execute(id, args),
      [id, args] as const,
    );
  }

  runAll(): Promise<void> {
    return this.command("notebook:run-all-cells");
  }

  /** Types a new last cell, runs it, and gives its output. */
  async run(code: string): Promise<Locator> {
    const index = await this.add(code);
    await this.command("notebook:run-cell");
    return this.output(index);
  }

  /** Adds a last cell, makes it the active one, and gives its index. */
  add(code: string): Promise<number> {
    return this.page.evaluate((source) => {
      const { content } = (globalThis as any).jupyterapp.shell.currentWidget;
      content.model.sharedModel.addCell({ cell_type: "code", source, metadata: { trusted: true } });
      content.deselectAll();
      return content.activeCellIndex = content.widgets.length - 1;
    }, code);
  }

  /** Presses the toolbar's Stop. */
  stop(): Promise<void> {
    return this.page.locator('.jp-NotebookPanel:visible [data-command="notebook:interrupt-kernel"]')
      .first().click();
  }

  /** Saves it, and gives the file's contents. */
  async save(): Promise<any> {
    await this.command("docmanager:save");
    return JSON.parse(await Deno.readTextFile(this.path));
  }

  async theme(theme: Theme): Promise<void> {
    await this.command("apputils:change-theme", { theme: `JupyterLab ${theme}` });
    await this.page.waitForSelector(`body[data-jp-theme-name="JupyterLab ${theme}"]`, {
      state: "attached",
    });
    await this.page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
  }

  /** Writes NAME-light.png and NAME-dark.png to `$TWINSHADE_SCREENSHOTS`, if that is set. */
  async screenshots(name: string, target: Locator | Page = this.page): Promise<void> {
    const folder = Deno.env.get("TWINSHADE_SCREENSHOTS");
    if (!folder) return;
    for (const theme of ["Dark", "Light"] as const) {
      await this.theme(theme);
      await target.screenshot({ path: join(folder, `${name}-${theme.toLowerCase()}.png`) });
    }
  }
}

/** Opens a notebook of these code cells, in a project of its own that imports the checkout. */
export async function inJupyterLab(
  cells: readonly string[],
  use: (notebook: OpenNotebook, project: string) => Promise<void>,
): Promise<void> {
  const home = await Deno.makeTempDir({ prefix: "twinshade browser " });
  try {
    const project = join(home, "project");
    await Deno.mkdir(join(project, "notebooks"), { recursive: true });
    await linkCheckout(project);
    await Deno.writeTextFile(join(project, "notebooks/test.ipynb"), notebookOf(cells));
    const command = [Deno.execPath(), "run", "-A", join(ROOT, "lib/cli/main.ts")];
    await withJupyterLab(command, project, "notebooks/test.ipynb", (open) => use(open, project));
  } finally {
    await Deno.remove(home, { recursive: true });
  }
}

/** Runs `COMMAND lab` in a project, and opens one of its notebooks. */
export async function withJupyterLab(
  [program, ...args]: readonly string[],
  project: string,
  notebook: string,
  use: (notebook: OpenNotebook) => Promise<void>,
): Promise<void> {
  const executablePath = findProgram("chromium");
  if (!executablePath) throw new Error("Cannot find chromium on the PATH.");
  const home = await Deno.makeTempDir();
  const server = new Deno.Command(program, {
    args: [...args, "lab", "--no-browser"],
    cwd: project,
    env: { ...await privateSettings(home), INIT_CWD: project },
    stdin: "null",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  try {
    const address = await addressOf(server);
    address.pathname = `/lab/tree/${notebook}`;
    await using browser = await chromium.launch({ executablePath });
    const page = await browser.newPage({ viewport: { width: 1280, height: 1000 } });
    page.setDefaultTimeout(PATIENCE);
    await page.goto(address.href);
    await page.getByText("Twinshade | Idle").waitFor();
    await use(new OpenNotebook(page, join(project, notebook)));
  } finally {
    await Promise.try(() => server.kill("SIGTERM")).catch(() => {});
    await server.status;
    await Deno.remove(home, { recursive: true });
  }
}

function notebookOf(cells: readonly string[]): string {
  return JSON.stringify({
    cells: cells.map((source, i) => ({
      cell_type: "code",
      id: `cell-${i}`,
      source,
      metadata: {},
      outputs: [],
      execution_count: null,
    })),
    metadata: { kernelspec: { name: "deno", display_name: "Twinshade", language: "typescript" } },
    nbformat: 4,
    nbformat_minor: 5,
  });
}

/** Keeps Jupyter away from the user's own settings, and from the network. */
async function privateSettings(home: string) {
  const files = {
    "config/jupyter_lab_config.json": {
      LabApp: {
        expose_app_in_browser: true,
        extension_manager: "readonly",
        check_for_updates_class: "jupyterlab.NeverCheckForUpdate",
      },
    },
    "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings": {
      fetchNews: "false",
      checkForUpdates: false,
    },
    "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings": {
      windowingMode: "none",
    },
  };
  for (const [file, content] of Object.entries(files)) {
    await Deno.mkdir(join(home, file, ".."), { recursive: true });
    await Deno.writeTextFile(join(home, file), JSON.stringify(content));
  }
  return {
    JUPYTER_CONFIG_DIR: join(home, "config"),
    JUPYTER_DATA_DIR: join(home, "data"),
    JUPYTERLAB_SETTINGS_DIR: join(home, "settings"),
    JUPYTERLAB_WORKSPACES_DIR: join(home, "workspaces"),
  };
}

/** The address that the server prints. The rest of its log is read too, so that it never blocks. */
function addressOf(server: Deno.ChildProcess): Promise<URL> {
  return new Promise((resolve, reject) => {
    let log = "";
    server.stderr.pipeThrough(new TextDecoderStream()).pipeTo(
      new WritableStream({
        write(text) {
          const found = (log += text).match(/http:\/\/127\.0\.0\.1:\d+\/lab\?token=\w+(?=\s)/);
          if (found) resolve(new URL(found[0]));
        },
      }),
    ).finally(() => reject(new Error(`JupyterLab did not start:\n${log}`)));
  });
}
