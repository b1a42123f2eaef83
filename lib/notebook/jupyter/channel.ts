// Jupyter's messages, signed, over one connection.

import { Buffer } from "node:buffer";
import { createHmac, timingSafeEqual } from "node:crypto";
import { type SocketType, ZmtpSocket } from "./zmtp.ts";

export interface Header {
  readonly msg_id: string;
  readonly msg_type: string;
}

export interface Message {
  readonly header: Header;
  /** The header of the request that it answers. */
  readonly parent: Partial<Header>;
  readonly metadata: object;
  readonly content: Record<string, unknown>;
  readonly buffers: readonly Buffer[];
}

export const PORT_NAMES = [
  "shell_port",
  "iopub_port",
  "control_port",
  "stdin_port",
  "hb_port",
] as const;

/** What Jupyter's connection file holds. */
export interface Connection extends Readonly<Record<typeof PORT_NAMES[number], number>> {
  readonly ip: string;
  readonly key: string;
}

const DELIMITER = Buffer.from("<IDS|MSG>");
const SESSION = crypto.randomUUID();

export function messageOfType(
  type: string,
  content: Message["content"],
  parent: Message["parent"] = {},
): Message {
  const header = {
    msg_id: crypto.randomUUID(),
    msg_type: type,
    session: SESSION,
    username: "",
    date: new Date().toISOString(),
    version: "5.3",
  };
  return { header, parent, metadata: {}, content, buffers: [] };
}

export class Channel {
  readonly #socket: ZmtpSocket;

  constructor(
    connection: Deno.TcpConn,
    private readonly type: SocketType,
    private readonly key: string,
  ) {
    this.#socket = new ZmtpSocket(connection, type);
  }

  send({ header, parent, metadata, content, buffers }: Message): void {
    const body = [header, parent, metadata, content].map((part) =>
      Buffer.from(JSON.stringify(part))
    );
    this.#socket.send([DELIMITER, this.#sign(body), ...body, ...buffers]);
  }

  /** The messages that bear the key's signature, until the peer goes. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Message> {
    for await (const parts of this.#socket.receive(this.type === "SUB" ? DELIMITER : undefined)) {
      const [signature, ...rest] = parts.slice(parts.findIndex((one) => one.equals(DELIMITER)) + 1);
      const body = rest.slice(0, 4);
      const expected = this.#sign(body);
      if (signature?.length !== expected.length || !timingSafeEqual(signature, expected)) continue;
      const [header, parent, metadata, content] = body.map((part) => JSON.parse(part.toString()));
      yield { header, parent, metadata, content, buffers: rest.slice(4) };
    }
  }

  close(): void {
    this.#socket.close();
  }

  #sign(body: readonly Buffer[]): Buffer {
    const hmac = createHmac("sha256", this.key);
    for (const part of body) hmac.update(part);
    return Buffer.from(hmac.digest("hex"));
  }
}
