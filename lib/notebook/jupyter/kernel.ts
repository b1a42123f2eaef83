import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { KERNEL_VARIABLES } from "../../support/kernel_variables.ts";
import { STOP_VARIABLE } from "../../support/stop.ts";
import { type Message, messageOfType } from "./channel.ts";
import { type Failure, failureOf, readable, syntaxFailure } from "./failures.ts";
import { KernelProcess, type ProcessOptions } from "./kernel_process.ts";
import { BREAK, SIGNALS } from "./signals.ts";

export interface KernelOptions extends Omit<ProcessOptions, "onBroadcast"> {
  /** The working folder, where the notebook is. */
  readonly folder: string;
  /** The notebook's absolute path, if it is known. */
  readonly notebook?: string;
  /** Takes each output, with its cell's request as its parent. */
  readonly onOutput: (message: Message) => void;
}

/** A cell that is running. */
interface Cell {
  readonly drained: PromiseWithResolvers<void>;
  /** Held back, since the kernel sends them ahead of the output that came before. */
  readonly failures: Failure[];
  stops: number;
  supervised: number;
  isBroken: boolean;
  isBusy: boolean;
}

const GUARDS = JSON.stringify(new URL("./guards.ts", import.meta.url).href);
/** How long a cell has to end by itself after Stop, and then to answer a break. */
const [GRACE_MILLISECONDS, ANSWER_MILLISECONDS] = [1500, 750];
const STILL_WAITING =
  "This cell waits for something that Stop cannot reach, such as a file or a process.\n";

/** Deno's kernel, made to keep each output with its cell, report every error, and survive Stop. */
export class Kernel implements AsyncDisposable {
  readonly process: KernelProcess;
  readonly #scratch = Deno.makeTempDirSync({ prefix: "twinshade-kernel-" });
  readonly #stopFile = join(this.#scratch, "stop");
  /** The request of the last cell, which late output belongs to. */
  #parent?: Message["header"];
  #cell?: Cell;

  private constructor(private readonly options: KernelOptions) {
    const flags = [Deno.env.get("DENO_V8_FLAGS"), "--expose-gc"].filter(Boolean).join();
    this.process = new KernelProcess(this.#scratch, {
      ...options,
      env: {
        ...options.env,
        [KERNEL_VARIABLES.project]: options.project,
        [KERNEL_VARIABLES.notebook]: options.notebook ?? "",
        [STOP_VARIABLE]: this.#stopFile,
        DENO_V8_FLAGS: flags,
        // glibc would keep the memory of freed arrays of up to 32 MiB, which is a frame's.
        MALLOC_MMAP_THRESHOLD_: String(2 ** 22),
      },
      onBroadcast: (message) => this.#hear(message),
    });
    this.process.ended.then(() => this.#cell?.drained.resolve());
  }

  static async start(options: KernelOptions): Promise<Kernel> {
    const kernel = new Kernel(options);
    try {
      await kernel.process.connect();
      const { content } = await kernel.#guard(`install(${JSON.stringify(options.folder)})`);
      if (content.status !== "ok") throw new Error(`Cannot start the kernel: ${content.evalue}`);
    } catch (error) {
      await kernel[Symbol.asyncDispose]();
      throw error;
    }
    return kernel;
  }

  /** Runs one cell, and gives its reply once all its output has been passed on. Throws if the kernel ends. */
  async execute(request: Message): Promise<Message> {
    const cell: Cell = this.#cell = {
      drained: Promise.withResolvers(),
      failures: [],
      stops: 0,
      supervised: 0,
      isBroken: false,
      isBusy: true,
    };
    this.#parent = request.header;
    const reply = await this.process.request("shell", request);
    // The kernel replies before its output has drained. A break may take this request too.
    const endCell = (): Promise<Message> => this.#guard(`endCell(${cell.isBroken})`);
    if ((await endCell()).content.status === "ok" || (await endCell()).content.status === "ok") {
      await cell.drained.promise;
    }
    this.#cell = undefined;

    const { failures } = cell;
    if (cell.stops > 0) {
      Deno.removeSync(this.#stopFile);
      // The cells that wait their turn must not run, even if this one ended in good order.
      if (failures.length === 0) failures.push(failureOf("Stopped", "The cell was stopped."));
    } else if (reply.content.status !== "ok" && failures.length === 0) {
      failures.push(await syntaxFailure(request.content.code as string));
    }
    for (const failure of failures) this.#output("error", failure);
    const { execution_count } = reply.content;
    return failures.length === 0
      ? reply
      : { ...reply, content: { status: "error", execution_count, ...failures[0] } };
  }

  /** Asks the running cell to end, and breaks it off if it does not, or if it is asked twice. */
  async stop(): Promise<void> {
    const cell = this.#cell;
    if (!cell || cell.stops++ > 0) return;
    const outlasts = async (milliseconds: number): Promise<boolean> => {
      await delay(milliseconds, undefined, { ref: false });
      return this.#cell === cell;
    };
    Deno.writeTextFileSync(this.#stopFile, "");
    do {
      if (!await outlasts(GRACE_MILLISECONDS)) return;
    } while (cell.supervised > 0 && cell.stops === 1);

    cell.isBroken = true;
    Deno.writeTextFileSync(this.#stopFile, BREAK);
    if (!await outlasts(ANSWER_MILLISECONDS)) return;
    // Sent to a cell that only waits, an interrupt would hit the guards instead.
    if (cell.isBusy) this.process.send("control", messageOfType("interrupt_request", {}));
    else if (await outlasts(GRACE_MILLISECONDS)) {
      this.#output("stream", { name: "stderr", text: STILL_WAITING });
    }
  }

  /** Sets a variable of the kernel's environment, between cells. */
  async setVariable(name: string, value: string): Promise<void> {
    await this.#runUnseen(`Deno.env.set(...${JSON.stringify([name, value])})`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#cell = undefined;
    await this.process[Symbol.asyncDispose]();
    await Deno.remove(this.#scratch, { recursive: true });
  }

  #guard(call: string): Promise<Message> {
    return this.#runUnseen(`await (await import(${GUARDS})).${call};`);
  }

  #runUnseen(code: string): Promise<Message> {
    return this.process.request("shell", messageOfType("execute_request", { code, silent: true }));
  }

  #hear(message: Message): void {
    const { header: { msg_type: type }, parent, content } = message;
    const cell = this.#cell;
    if (type === "status" || !this.#parent) return;
    if (type === "execute_input" && parent.msg_id !== this.#parent.msg_id) return;
    if (type === SIGNALS.endOfCell) cell?.drained.resolve();
    else if (type === SIGNALS.notBusy) cell && (cell.isBusy = false);
    else if (type === SIGNALS.supervised) cell && (cell.supervised = content.count as number);
    else if (type !== "error") this.options.onOutput({ ...message, parent: this.#parent });
    else if (!cell) this.#output("error", readable(content as Failure));
    // A promise that is shown may first have been reported as not handled.
    else if (!cell.failures.some(({ evalue }) => evalue === content.evalue)) {
      cell.failures.push(readable(content as Failure));
    }
  }

  #output(type: string, content: Message["content"]): void {
    this.options.onOutput(messageOfType(type, content, this.#parent));
  }
}
