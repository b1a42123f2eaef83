// The client's side of ZMTP 3.0, the wire protocol of ZeroMQ, with no security mechanism. The
// native `zeromq` package can stall for good under Deno once one of its peers has gone.

import { Buffer } from "node:buffer";

const [MORE, LONG, COMMAND] = [1, 2, 4];
const GREETING_BYTES = 64;

/** One connection of a ZeroMQ socket. */
export class ZmtpSocket {
  private constructor(private readonly connection: Deno.TcpConn) {}

  /** A `SUB` socket is subscribed to everything. */
  static async connect(
    hostname: string,
    port: number,
    type: "DEALER" | "SUB",
  ): Promise<ZmtpSocket> {
    const socket = new ZmtpSocket(await Deno.connect({ hostname, port }));
    socket.connection.setNoDelay();
    const greeting = Buffer.alloc(GREETING_BYTES);
    greeting.write("\xff\0\0\0\0\0\0\0\0\x7f\x03\0NULL", "latin1");
    await socket.#write(greeting);
    await socket.#read(GREETING_BYTES);
    await socket.#write(
      frame(COMMAND, `\x05READY\x0bSocket-Type\0\0\0${String.fromCharCode(type.length)}${type}`),
    );
    if (type === "SUB") await socket.send(["\x01"]);
    return socket;
  }

  send(parts: readonly string[]): Promise<void> {
    return this.#write(
      Buffer.concat(parts.map((part, i) => frame(i < parts.length - 1 ? MORE : 0, part))),
    );
  }

  /** The parts of the next message. */
  async receive(): Promise<string[]> {
    const parts: string[] = [];
    for (;;) {
      const [flags] = await this.#read(1);
      const size = flags & LONG
        ? Number((await this.#read(8)).readBigUInt64BE())
        : (await this.#read(1))[0];
      const body = await this.#read(size);
      if (flags & COMMAND) continue;
      parts.push(body.toString());
      if (!(flags & MORE)) return parts;
    }
  }

  close(): void {
    this.connection.close();
  }

  async #read(size: number): Promise<Buffer> {
    const bytes = Buffer.alloc(size);
    for (let filled = 0; filled < size;) {
      const count = await this.connection.read(bytes.subarray(filled));
      if (count === null) throw new Deno.errors.UnexpectedEof("The peer closed the connection.");
      filled += count;
    }
    return bytes;
  }

  async #write(bytes: Uint8Array): Promise<void> {
    for (let sent = 0; sent < bytes.length;) {
      sent += await this.connection.write(bytes.subarray(sent));
    }
  }
}

function frame(flags: number, text: string): Buffer {
  const body = Buffer.from(text);
  if (body.length < 256) return Buffer.concat([Buffer.of(flags, body.length), body]);
  const head = Buffer.alloc(9, flags | LONG);
  head.writeBigUInt64BE(BigInt(body.length), 1);
  return Buffer.concat([head, body]);
}
