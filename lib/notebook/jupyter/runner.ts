import { dirname, resolve } from "node:path";
import { z } from "zod";
import { checked, messageOf } from "../../support/checked.ts";
import { KERNEL_VARIABLES, VIEW_CODE_TYPE } from "../../support/kernel_variables.ts";
import { type Message, messageOfType } from "./channel.ts";
import { Kernel } from "./kernel.ts";

const NOTEBOOK = z.looseObject({
  cells: z.array(
    z.looseObject({
      cell_type: z.enum(["code", "markdown", "raw"]),
      source: z.union([z.string(), z.array(z.string())]),
    }),
  ),
});

/** The contents of an `.ipynb` file. */
export type Notebook = z.infer<typeof NOTEBOOK>;

export interface RunOptions {
  /** Added to the kernel's environment. */
  readonly env?: Record<string, string>;
  /** Takes each cell's error, and the next cell is run. By default the first error is thrown. */
  readonly onFailure?: (error: Error) => void;
  /** Called before each code cell. */
  readonly onCell?: (index: number, count: number) => void;
}

export function readNotebook(path: string): Notebook {
  let notebook: Notebook;
  try {
    notebook = JSON.parse(Deno.readTextFileSync(path));
  } catch (cause) {
    throw new Error(`Cannot read the notebook ${path}: ${messageOf(cause)}`, { cause });
  }
  checked(NOTEBOOK, notebook, `read the notebook ${path}`);
  return notebook;
}

/**
 * Runs a notebook's cells in a fresh kernel, in its own folder, and gives it back with outputs.
 * Cells import what the project in the current folder does.
 */
export async function runNotebook(
  path: string,
  { env = {}, onCell, onFailure }: RunOptions = {},
): Promise<Notebook> {
  const notebook = readNotebook(path);
  const cells = notebook.cells.filter(({ cell_type }) => cell_type === "code");

  const messages: Message[] = [];
  await using kernel = await Kernel.start({
    project: Deno.cwd(),
    folder: resolve(dirname(path)),
    notebook: resolve(path),
    env: { ...env, NO_COLOR: "1", [KERNEL_VARIABLES.headless]: "1" },
    onOutput: (message) => messages.push(message),
  });
  for (const [index, cell] of cells.entries()) {
    onCell?.(index, cells.length);
    const source = [cell.source].flat().join("");
    const savedView = viewCodeIn(cell.outputs);
    try {
      await kernel.setVariable(KERNEL_VARIABLES.savedView, savedView);
      await kernel.execute(messageOfType("execute_request", { code: source }));
      const failure = messages.find(({ header }) => header.msg_type === "error");
      if (failure) throw new Error((failure.content.traceback as string[]).join("\n"));
      cell.execution_count = index + 1;
      const outputs = outputsOf(messages.splice(0), index + 1);
      // What was set by hand is nowhere else.
      if (!savedView) cell.outputs = outputs;
    } catch (cause) {
      const excerpt = source.split("\n", 1)[0];
      const error = new Error(
        `Code cell ${index + 1} of ${path} failed, at "${excerpt}":\n${messageOf(cause)}`,
        { cause },
      );
      if (!onFailure) throw error;
      onFailure(error);
      messages.length = 0;
    }
  }
  return notebook;
}

/** The code of any live view among a cell's saved outputs that was moved by hand. */
function viewCodeIn(outputs: unknown): string {
  const saved = outputs as { data?: Record<string, string | string[]> }[] | undefined;
  return (saved ?? []).flatMap(({ data }) => data?.[VIEW_CODE_TYPE] ?? []).join("");
}

/** A cell's outputs as a notebook stores them: each display as it was last updated, and none that is empty. */
function outputsOf(messages: readonly Message[], count: number): object[] {
  const idOf = ({ content }: Message): unknown =>
    (content.transient as { display_id?: string } | undefined)?.display_id;
  const updates = new Map(
    messages.filter(({ header }) => header.msg_type === "update_display_data").map((
      one,
    ) => [idOf(one), one]),
  );
  const outputs: Record<string, unknown>[] = [];
  for (const message of messages) {
    const { header: { msg_type: type }, content } = message;
    const { data = {} } = (updates.get(idOf(message)) ?? message).content;
    const hasData = Object.keys(data as object).length > 0;
    const last = outputs.at(-1);
    if (type === "stream" && last?.name === content.name) last!.text += content.text as string;
    else if (type === "stream") {
      outputs.push({ name: content.name, output_type: type, text: content.text });
    } else if (type === "display_data" && hasData) {
      outputs.push({ data, metadata: {}, output_type: type });
    } else if (type === "execute_result" && hasData) {
      outputs.push({ data, execution_count: count, metadata: {}, output_type: type });
    }
  }
  return outputs;
}
