// ZMTP 3.0, the wire protocol of ZeroMQ, with no security mechanism. The native `zeromq` package
// can stall for good under Deno once one of its peers has gone.

import { Buffer } from "node:buffer";

const [MORE, LONG, COMMAND] = [1, 2, 4];
const GREETING_BYTES = 64;

export type SocketType = "DEALER" | "ROUTER" | "PUB" | "SUB";

/** Asks for so many bytes at a time, and ends with what they held. */
type Grammar<T> = Generator<number, T, Buffer>;

/** One connection of a ZeroMQ socket, from either end. */
export class ZmtpSocket {
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;

  /** ZeroMQ can stop reading for good if it is sent a message before it has subscribed. */
  #isWanted: boolean;

  /** A `SUB` socket is subscribed to everything. */
  constructor(private readonly connection: Deno.TcpConn, type: SocketType) {
    this.#isWanted = type !== "PUB";
    connection.setNoDelay();
    this.#writer = connection.writable.getWriter();
    const greeting = Buffer.alloc(GREETING_BYTES);
    greeting.write("\xff\0\0\0\0\0\0\0\0\x7f\x03\0NULL", "latin1");
    const ready = `\x05READY\x0bSocket-Type\0\0\0${String.fromCharCode(type.length)}${type}`;
    this.#write([greeting, ...frame(COMMAND, Buffer.from(ready))]);
    if (type === "SUB") this.send([Buffer.of(1)]);
  }

  /** Queues a message. It is dropped if the peer has gone, which ends `receive`. */
  send(parts: readonly Buffer[]): void {
    if (!this.#isWanted) return;
    this.#write(parts.flatMap((part, i) => frame(i < parts.length - 1 ? MORE : 0, part)));
  }

  /**
   * The parts of each message, until the peer goes.
   *
   * Deno's kernel does not take turns at its socket: between two writes of a large message it may
   * write a whole small one. Given the `opening` part of every message, these are told apart.
   */
  async *receive(opening?: Buffer): AsyncGenerator<Buffer[]> {
    const mark = opening && Buffer.concat(frame(MORE, opening));
    const unfinished = [new Reading(firstMessage())];
    for await (const [piece, isOpening] of cutAt(mark, this.#chunks())) {
      if (isOpening) unfinished.push(new Reading(message()));
      for (let rest = piece; rest.length > 0;) {
        if (unfinished.length === 0) unfinished.push(new Reading(message()));
        const reading = unfinished.at(-1)!;
        rest = reading.take(rest);
        if (!reading.parts) continue;
        unfinished.pop();
        if (reading.parts.length === 0) continue;
        this.#isWanted = true;
        yield reading.parts;
      }
    }
  }

  close(): void {
    this.#writer.close().catch(() => {});
  }

  async *#chunks(): AsyncGenerator<Buffer> {
    try {
      for await (const chunk of this.connection.readable) yield Buffer.from(chunk);
    } catch {
      // A connection that is reset has ended like any other.
    }
  }

  #write(pieces: readonly Buffer[]): void {
    this.#writer.write(Buffer.concat(pieces)).catch(() => {});
  }
}

/** A message that is coming in. */
class Reading {
  parts?: Buffer[];
  #wanted: number;
  #held: Buffer[] = [];

  constructor(private readonly grammar: Grammar<Buffer[]>) {
    this.#wanted = grammar.next().value as number;
  }

  /** Takes what it needs of some bytes, and gives back the rest. */
  take(bytes: Buffer): Buffer {
    while (!this.parts && (bytes.length > 0 || this.#wanted === 0)) {
      const piece = bytes.subarray(0, this.#wanted);
      bytes = bytes.subarray(piece.length);
      this.#held.push(piece);
      if ((this.#wanted -= piece.length) > 0) break;
      const step = this.grammar.next(Buffer.concat(this.#held.splice(0)));
      if (step.done) this.parts = step.value;
      else this.#wanted = step.value;
    }
    return bytes;
  }
}

function* firstMessage(): Grammar<Buffer[]> {
  yield GREETING_BYTES;
  return yield* message();
}

/** A command, such as READY, has no parts. */
function* message(): Grammar<Buffer[]> {
  const parts: Buffer[] = [];
  for (;;) {
    const [flags] = yield 1;
    const size = flags & LONG ? Number((yield 8).readBigUInt64BE()) : (yield 1)[0];
    parts.push(yield size);
    if (!(flags & MORE)) return flags & COMMAND ? [] : parts;
  }
}

/** The same bytes, in pieces that have the mark at their start or nowhere. */
async function* cutAt(
  mark: Buffer | undefined,
  chunks: AsyncIterable<Buffer>,
): AsyncGenerator<[piece: Buffer, isOpening: boolean]> {
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    if (!mark) {
      yield [chunk, false];
      continue;
    }
    let bytes: Buffer = Buffer.concat([held, chunk]);
    for (let at; (at = bytes.indexOf(mark)) >= 0; bytes = bytes.subarray(at + mark.length)) {
      yield [bytes.subarray(0, at), false];
      yield [mark, true];
    }
    // The chunk may end partway through a mark.
    let length = Math.min(mark.length - 1, bytes.length);
    while (!mark.subarray(0, length).equals(bytes.subarray(bytes.length - length))) length--;
    held = bytes.subarray(bytes.length - length);
    yield [bytes.subarray(0, bytes.length - length), false];
  }
}

function frame(flags: number, body: Buffer): Buffer[] {
  if (body.length < 256) return [Buffer.of(flags, body.length), body];
  const head = Buffer.alloc(9, flags | LONG);
  head.writeBigUInt64BE(BigInt(body.length), 1);
  return [head, body];
}
