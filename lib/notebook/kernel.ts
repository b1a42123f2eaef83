import { createHmac } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { ZmtpSocket } from "./zmtp.ts";

/** A Jupyter message. */
export interface Message {
  readonly type: string;
  readonly content: Record<string, unknown>;
}

const HOST = "127.0.0.1";
const DELIMITER = "<IDS|MSG>";
const END_OF_CELL = "twinshade_end_of_cell";
const PORT_NAMES = ["shell_port", "iopub_port", "stdin_port", "control_port", "hb_port"];
const RETRY_MILLISECONDS = 20;

/** Left alone, the kernel hangs on a throw in a timer, and says nothing of a stray rejection. */
const REPORT_STRAY_ERRORS = `
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    Deno.jupyter.broadcast("error", { traceback: ["Uncaught " + Deno.inspect(event.error ?? event.reason)] });
  });
}`;

/** Deno's Jupyter kernel in a child process. */
export class Kernel implements AsyncDisposable {
  readonly #session = crypto.randomUUID();
  readonly #complaints: Promise<string>;
  #shell?: ZmtpSocket;
  #broadcasts?: ZmtpSocket;
  #hasEnded = false;

  private constructor(
    private readonly process: Deno.ChildProcess,
    private readonly key: string,
    private readonly connectionFile: string,
  ) {
    this.#complaints = new Response(process.stderr).text();
    process.status.then(() => this.#hasEnded = true);
  }

  static async start(cwd: string, env: Record<string, string>): Promise<Kernel> {
    const listeners = PORT_NAMES.map(() => Deno.listen({ hostname: HOST, port: 0 }));
    const ports = Object.fromEntries(PORT_NAMES.map((name, i) => [name, listeners[i].addr.port]));
    for (const listener of listeners) listener.close();
    const key = crypto.randomUUID();
    const connectionFile = await Deno.makeTempFile({ suffix: ".json" });
    await Deno.writeTextFile(
      connectionFile,
      JSON.stringify({
        ip: HOST,
        transport: "tcp",
        key,
        signature_scheme: "hmac-sha256",
        ...ports,
      }),
    );

    const args = ["jupyter", "--quiet", "--kernel", "--conn", connectionFile];
    const process = new Deno.Command(Deno.execPath(), {
      args,
      cwd,
      env: { ...env, NO_COLOR: "1" },
      stdin: "null",
      stdout: "null",
      stderr: "piped",
    }).spawn();
    const kernel = new Kernel(process, key, connectionFile);
    try {
      await kernel.#connect(ports);
    } catch (error) {
      await kernel[Symbol.asyncDispose]();
      throw error;
    }
    return kernel;
  }

  /** Runs code, and gives all that the kernel broadcast meanwhile. Throws if the code did. */
  async run(code: string): Promise<Message[]> {
    const [reply, messages] = await Promise.all([
      this.#execute(code),
      this.#broadcastsUpToMarker(),
    ]);
    const failure = messages.find(({ type }) => type === "error")?.content;
    if (failure) throw new Error((failure.traceback as string[]).join("\n"));
    if (reply.status !== "ok") {
      throw new Error("The kernel could not run it, and gives no reason. Check its syntax.");
    }
    return messages;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#shell?.close();
    this.#broadcasts?.close();
    if (!this.#hasEnded) this.process.kill("SIGKILL");
    await Promise.all([this.process.status, Deno.remove(this.connectionFile)]);
  }

  async #connect(ports: Record<string, number>): Promise<void> {
    this.#shell = await this.#open(ports.shell_port, "DEALER");
    this.#broadcasts = await this.#open(ports.iopub_port, "SUB");
    // What is broadcast before a subscription arrives is lost, so ask until an answer comes through.
    const heard = this.#receive(this.#broadcasts).then(() => true, () => true);
    do await this.#request("kernel_info_request", {}); while (
      !await Promise.race([heard, delay(RETRY_MILLISECONDS, false)])
    );
    await this.run(REPORT_STRAY_ERRORS);
  }

  async #open(port: number, type: "DEALER" | "SUB"): Promise<ZmtpSocket> {
    while (!this.#hasEnded) {
      try {
        return await ZmtpSocket.connect(HOST, port, type);
      } catch (error) {
        if (!(error instanceof Deno.errors.ConnectionRefused)) throw error;
        await delay(RETRY_MILLISECONDS);
      }
    }
    return this.#reportEnd();
  }

  /** The kernel reports idle before its output has drained, so a marker follows each cell. */
  async #execute(code: string): Promise<Message["content"]> {
    const options = {
      silent: false,
      store_history: false,
      user_expressions: {},
      allow_stdin: false,
      stop_on_error: false,
    };
    const { content } = await this.#request("execute_request", { ...options, code });
    await this.#request("execute_request", {
      ...options,
      code: `await Deno.jupyter.broadcast("${END_OF_CELL}", {});`,
    });
    return content;
  }

  async #broadcastsUpToMarker(): Promise<Message[]> {
    const messages: Message[] = [];
    while (messages.at(-1)?.type !== END_OF_CELL) {
      messages.push(await this.#receive(this.#broadcasts!));
    }
    return messages;
  }

  async #request(type: string, content: object): Promise<Message> {
    const header = {
      msg_id: crypto.randomUUID(),
      msg_type: type,
      session: this.#session,
      username: "",
      date: new Date().toISOString(),
      version: "5.3",
    };
    const body = [header, {}, {}, content].map((part) => JSON.stringify(part));
    const signature = createHmac("sha256", this.key).update(body.join("")).digest("hex");
    await this.#shell!.send([DELIMITER, signature, ...body]).catch(() => this.#reportEnd());
    return this.#receive(this.#shell!);
  }

  async #receive(socket: ZmtpSocket): Promise<Message> {
    const parts = await socket.receive().catch(() => this.#reportEnd());
    const [_signature, header, _parent, _metadata, content] = parts.slice(
      parts.indexOf(DELIMITER) + 1,
    );
    return { type: JSON.parse(header).msg_type, content: JSON.parse(content) };
  }

  /** A connection breaks only when the kernel ends, so this says how it ended. */
  async #reportEnd(): Promise<never> {
    const { code, signal } = await this.process.status;
    throw new Error(
      `The kernel ended with ${signal ?? `status ${code}`}.\n${await this.#complaints}`.trim(),
    );
  }
}
