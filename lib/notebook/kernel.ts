import { createHmac } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { Dealer, Subscriber } from "zeromq";

/** A Jupyter message. */
export interface Message {
  readonly type: string;
  readonly content: Record<string, unknown>;
}

const HOST = "127.0.0.1";
const DELIMITER = "<IDS|MSG>";
const END_OF_CELL = "twinshade_end_of_cell";
const PORT_NAMES = ["shell_port", "iopub_port", "stdin_port", "control_port", "hb_port"];

/** Deno's Jupyter kernel in a child process, driven over ZeroMQ. */
export class Kernel implements AsyncDisposable {
  readonly #shell = new Dealer({ linger: 0 });
  readonly #broadcasts = new Subscriber({ linger: 0, receiveHighWaterMark: 0 });
  readonly #session = crypto.randomUUID();
  /** Rejects when the kernel ends, so that nothing waits on it for ever. */
  readonly #death: Promise<never>;
  #hasEnded = false;

  private constructor(
    private readonly process: Deno.ChildProcess,
    private readonly key: string,
    private readonly connectionFile: string,
  ) {
    const complaints = new Response(process.stderr).text();
    this.#death = process.status.then(async ({ code, signal }) => {
      this.#hasEnded = true;
      throw new Error(
        `The kernel ended with ${signal ?? `status ${code}`}.\n${await complaints}`.trim(),
      );
    });
    this.#death.catch(() => {});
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

    const args = ["jupyter", "--kernel", "--conn", connectionFile];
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

  /** Runs code, and gives all that the kernel broadcast meanwhile. */
  async run(code: string): Promise<Message[]> {
    await this.#request("execute_request", { code, silent: false, store_history: true });
    // The kernel reports idle before its output has drained, so a marker shows where a cell ends.
    const marker = `await Deno.jupyter.broadcast("${END_OF_CELL}", {});`;
    await this.#request("execute_request", { code: marker, silent: true, store_history: false });
    const messages: Message[] = [];
    for (
      let next = await this.#receive(this.#broadcasts);
      next.type !== END_OF_CELL;
      next = await this.#receive(this.#broadcasts)
    ) {
      messages.push(next);
    }
    return messages;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#shell.close();
    this.#broadcasts.close();
    if (!this.#hasEnded) this.process.kill("SIGKILL");
    await this.#death.catch(() => {});
    await Deno.remove(this.connectionFile);
  }

  async #connect(ports: Record<string, number>): Promise<void> {
    // A socket that connects before the kernel listens is never answered.
    for (const port of [ports.shell_port, ports.iopub_port]) {
      while (!await isListening(port)) await this.#pause();
    }
    this.#shell.connect(`tcp://${HOST}:${ports.shell_port}`);
    this.#broadcasts.connect(`tcp://${HOST}:${ports.iopub_port}`);
    this.#broadcasts.subscribe();
    // What is broadcast before a subscription arrives is lost, so ask until an answer comes through.
    while (!this.#broadcasts.readable) {
      await this.#request("kernel_info_request", {});
      await this.#pause();
    }
  }

  #pause(): Promise<void> {
    return Promise.race([delay(20), this.#death]);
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
    const body = [header, {}, {}, {
      user_expressions: {},
      allow_stdin: false,
      stop_on_error: false,
      ...content,
    }].map((part) => JSON.stringify(part));
    await this.#shell.send([
      DELIMITER,
      createHmac("sha256", this.key).update(body.join("")).digest("hex"),
      ...body,
    ]);
    return this.#receive(this.#shell);
  }

  async #receive(socket: Dealer | Subscriber): Promise<Message> {
    const frames = (await Promise.race([socket.receive(), this.#death])).map(String);
    const [_signature, header, _parent, _metadata, content] = frames.slice(
      frames.indexOf(DELIMITER) + 1,
    );
    return { type: JSON.parse(header).msg_type, content: JSON.parse(content) };
  }
}

function isListening(port: number): Promise<boolean> {
  return Deno.connect({ hostname: HOST, port }).then(
    (connection) => (connection.close(), true),
    () => false,
  );
}
