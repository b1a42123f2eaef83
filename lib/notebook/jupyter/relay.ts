// The kernel that Jupyter starts. It stands between the front end and Deno's kernel.

import { Channel, type Connection, type Message, messageOfType } from "./channel.ts";
import { failureOf } from "./failures.ts";
import { Kernel } from "./kernel.ts";
import type { SocketType } from "./zmtp.ts";

const PARENT_POLL_MILLISECONDS = 1000;
/** The shell's requests that Deno's kernel answers. */
const ANSWERED = /^(execute|kernel_info|complete|is_complete|inspect|history|comm_info)_request$/;

/** Serves a front end until the kernel ends. `project` says what cells can import. */
export async function relay(connection: Connection, project: string): Promise<void> {
  const { ip, key, stdin_port, hb_port } = connection;
  const subscribers = new Set<Channel>();
  const publish = (message: Message): void => subscribers.forEach((one) => one.send(message));
  const starting = Kernel.start({
    project,
    folder: Deno.cwd(),
    notebook: Deno.env.get("JPY_SESSION_NAME"),
    env: {},
    connection: { ip, key, stdin_port, hb_port },
    onOutput: publish,
  });
  const shell = new Shell(starting, publish);

  const serve = async (
    port: number,
    type: SocketType,
    attend: (peer: Channel) => Promise<void>,
  ): Promise<void> => {
    for await (const peer of Deno.listen({ hostname: ip, port })) {
      attend(new Channel(peer, type, key));
    }
  };
  serve(connection.iopub_port, "PUB", async (peer) => {
    subscribers.add(peer);
    await Array.fromAsync(peer);
    subscribers.delete(peer);
  });
  serve(connection.shell_port, "ROUTER", async (peer) => {
    for await (const request of peer) shell.enqueue(peer, request);
  });
  serve(connection.control_port, "ROUTER", async (peer) => {
    for await (const request of peer) control(await starting, peer, request);
  });

  await using kernel = await starting;
  const abandoned = Promise.withResolvers<void>();
  const parent = Deno.ppid;
  setInterval(() => Deno.ppid === parent || abandoned.resolve(), PARENT_POLL_MILLISECONDS);
  Deno.addSignalListener("SIGTERM", () => abandoned.resolve());
  await Promise.race([abandoned.promise, kernel.process.ended.then(() => shell.idle())]);
}

async function control(kernel: Kernel, peer: Channel, request: Message): Promise<void> {
  if (request.header.msg_type === "interrupt_request") {
    kernel.stop();
    return peer.send(messageOfType("interrupt_reply", { status: "ok" }, request.header));
  }
  await forward(kernel, "control", request).then((reply) => peer.send(reply), () => {});
}

/** It goes under a new id, since Jupyter's server gives requests on two connections the same one. */
async function forward(
  { process }: Kernel,
  channel: "shell" | "control",
  { header, content }: Message,
): Promise<Message> {
  return {
    ...await process.request(channel, messageOfType(header.msg_type, content)),
    parent: header,
  };
}

/** Takes requests one at a time. */
class Shell {
  #last: Promise<void> = Promise.resolve();
  #received = 0;
  /** Cells that were asked for up to this request are not run, since one before them failed. */
  #abortedUpTo = 0;

  constructor(
    private readonly kernel: Promise<Kernel>,
    private readonly publish: (message: Message) => void,
  ) {}

  enqueue(peer: Channel, request: Message): void {
    const number = ++this.#received;
    const report = (execution_state: string): void =>
      this.publish(messageOfType("status", { execution_state }, request.header));
    this.#last = this.#last.then(async () => {
      const kernel = await this.kernel;
      report("busy");
      const reply = await this.#answer(kernel, request, number);
      if (reply) peer.send(reply);
      report("idle");
    });
  }

  /** Resolves when every request has been answered, and the answers have had time to leave. */
  async idle(): Promise<void> {
    await this.#last;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }

  async #answer(kernel: Kernel, request: Message, number: number): Promise<Message | undefined> {
    const { header, content } = request;
    const reply = (content: Message["content"]): Message =>
      messageOfType(header.msg_type.replace(/request$/, "reply"), content, header);
    if (!ANSWERED.test(header.msg_type)) return void kernel.process.send("shell", request);
    const isCell = header.msg_type === "execute_request";
    if (isCell && number <= this.#abortedUpTo) return reply({ status: "aborted" });

    const answer = await (isCell ? kernel.execute(request) : forward(kernel, "shell", request))
      .catch(({ message }: Error) => {
        const failure = failureOf("KernelEnded", message);
        this.publish(messageOfType("error", failure, header));
        return reply({ status: "error", ...failure });
      });
    if (isCell && answer.content.status !== "ok" && content.stop_on_error !== false) {
      this.#abortedUpTo = this.#received;
    }
    return answer;
  }
}
