import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Channel, type Connection, type Message, messageOfType, PORT_NAMES } from "./channel.ts";

export interface ProcessOptions {
  /** The folder whose `deno.json` or `package.json` says what cells can import. */
  readonly project: string;
  /** Added to the kernel's environment. */
  readonly env: Readonly<Record<string, string>>;
  /** A front end's key, and the ports on which it reaches the kernel directly. */
  readonly connection?: Partial<Connection>;
  readonly onBroadcast: (message: Message) => void;
}

const HOST = "127.0.0.1";
const RETRY_MILLISECONDS = 20;

/** A port looks free until its kernel has started, so kernels that start together could share one. */
const promisedPorts = new Set<number>();

function promisePort(): number {
  for (;;) {
    using listener = Deno.listen({ hostname: HOST, port: 0 });
    const { port } = listener.addr;
    if (promisedPorts.has(port)) continue;
    promisedPorts.add(port);
    return port;
  }
}

/** Deno's Jupyter kernel as it is, in a child process. */
export class KernelProcess implements AsyncDisposable {
  /** Says how it ended, once it has. */
  readonly ended: Promise<string>;
  readonly #process: Deno.ChildProcess;
  readonly #connection: Connection;
  readonly #channels = new Map<string, Channel>();
  readonly #awaited = new Map<string | undefined, (reply: Message | undefined) => void>();
  #hasEnded = false;

  /** `scratch` is a private folder, for the connection file. */
  constructor(scratch: string, private readonly options: ProcessOptions) {
    const ports = Object.fromEntries(PORT_NAMES.map((name) => [name, promisePort()]));
    this.#connection = {
      ip: HOST,
      key: crypto.randomUUID(),
      ...ports,
      ...options.connection,
    } as Connection;
    const file = join(scratch, "connection.json");
    const scheme = { transport: "tcp", signature_scheme: "hmac-sha256" };
    Deno.writeTextFileSync(file, JSON.stringify({ ...scheme, ...this.#connection }));

    this.#process = new Deno.Command(Deno.execPath(), {
      args: ["jupyter", "--quiet", "--kernel", "--conn", file],
      cwd: options.project,
      env: options.env,
      stdin: "null",
      stdout: "null",
      stderr: "piped",
    }).spawn();
    const complaints = new Response(this.#process.stderr).text();
    this.ended = this.#process.status.then(async ({ code, signal }) => {
      this.#hasEnded = true;
      for (const port of Object.values(ports)) promisedPorts.delete(port);
      for (const settle of this.#awaited.values()) settle(undefined);
      return `The kernel ended with ${signal ?? `status ${code}`}.\n${await complaints}`.trim();
    });
  }

  async connect(): Promise<void> {
    const answer = (reply: Message): void => this.#awaited.get(reply.parent.msg_id)?.(reply);
    let isHeard = false;
    await this.#open("shell", answer);
    await this.#open("control", answer);
    await this.#open("iopub", (message) => {
      isHeard = true;
      this.options.onBroadcast(message);
    });
    // What is broadcast before a subscription arrives is lost, so ask until an answer comes through.
    while (!isHeard) await this.request("shell", messageOfType("kernel_info_request", {}));
  }

  /** Sends a message that has no reply. */
  send(channel: "shell" | "control", message: Message): void {
    this.#channels.get(channel)!.send(message);
  }

  /** Sends a request and gives its reply. Throws if the kernel ends first. */
  async request(channel: "shell" | "control", message: Message): Promise<Message> {
    const { promise, resolve } = Promise.withResolvers<Message | undefined>();
    this.#awaited.set(message.header.msg_id, resolve);
    this.send(channel, message);
    const reply = this.#hasEnded ? undefined : await promise;
    this.#awaited.delete(message.header.msg_id);
    if (!reply) throw new Error(await this.ended);
    return reply;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const channel of this.#channels.values()) channel.close();
    if (!this.#hasEnded) this.#process.kill("SIGKILL");
    await this.ended;
  }

  async #open(
    name: "shell" | "control" | "iopub",
    onMessage: (message: Message) => void,
  ): Promise<void> {
    const { ip, key, [`${name}_port` as const]: port } = this.#connection;
    while (!this.#hasEnded) {
      try {
        const connection = await Deno.connect({ hostname: ip, port });
        const channel = new Channel(connection, name === "iopub" ? "SUB" : "DEALER", key);
        this.#channels.set(name, channel);
        (async () => {
          for await (const message of channel) onMessage(message);
        })();
        return;
      } catch (error) {
        if (!(error instanceof Deno.errors.ConnectionRefused)) throw error;
        await delay(RETRY_MILLISECONDS);
      }
    }
    throw new Error(await this.ended);
  }
}
