// The loopback server of one live view. It has one page and one socket, and serves no file.

import { timingSafeEqual } from "node:crypto";
import { sha256 } from "../../support/hash.ts";
import { isLoopback } from "./page/host.ts";
import { pageResponse } from "./page_document.ts";
import type { Session } from "./session.ts";

const HOST = "127.0.0.1";
const MOST_PAGES = 8;
const LONGEST_MESSAGE = 4096;
/** A page that reads nothing would have its pictures queued here without end. */
const MOST_UNSENT_BYTES = 2 ** 30;

export class LiveServer {
  /** Names the view in a saved notebook. It opens nothing. */
  readonly id: string = crypto.randomUUID();
  readonly #token = crypto.getRandomValues(new Uint8Array(32)).toHex();
  readonly #sockets = new Set<WebSocket>();
  readonly #server: Deno.HttpServer<Deno.NetAddr>;
  readonly #session: Session;
  #onKnock?: (url: string) => void;

  /** `onKnock` is called once at most, when a notebook's output asks for the page's address. */
  constructor(session: Session, onKnock?: (url: string) => void) {
    this.#session = session;
    this.#onKnock = onKnock;
    this.#server = Deno.serve(
      { hostname: HOST, port: 0, onListen: () => {} },
      (request) => this.#answer(request),
    );
  }

  get origin(): string {
    return `http://${HOST}:${this.#server.addr.port}`;
  }

  /** The page's address, with the token. */
  get url(): string {
    return `${this.origin}/?token=${this.#token}`;
  }

  /** Whether listening keeps the process from ending. */
  hold(isHeld: boolean): void {
    if (isHeld) this.#server.ref();
    else this.#server.unref();
  }

  async close(): Promise<void> {
    this.hold(true);
    for (const socket of this.#sockets) socket.close();
    await this.#server.shutdown();
  }

  #answer(request: Request): Response {
    // Another Host is a foreign site whose name has been pointed here.
    if (`http://${request.headers.get("host")}` !== this.origin) return refusal(403, "Wrong host.");
    const { pathname, searchParams } = new URL(request.url);
    const origin = request.headers.get("origin");
    if (request.method === "POST" && pathname === `/knock/${this.id}`) return this.#knock(origin);
    if (!isSame(searchParams.get("token") ?? "", this.#token)) return refusal(403, "Wrong token.");
    const isSocket = pathname === "/socket";
    // Browsers name no origin when they navigate, and always do for a socket.
    if (origin !== this.origin && (isSocket || origin !== null)) {
      return refusal(403, "Wrong origin.");
    }
    if (request.method !== "GET") return refusal(405, "Only GET is served.");
    if (isSocket) return this.#accept(request);
    return pathname === "/" ? pageResponse(this.origin) : refusal(404, "There is no such page.");
  }

  /** The answer says only that the view lives. The token goes by way of Jupyter, to those it has let in. */
  #knock(origin: string | null): Response {
    if (!isLoopback(origin ?? "")) return refusal(403, "Wrong origin.");
    this.#onKnock?.(this.url);
    this.#onKnock = undefined;
    return new Response(null, { status: 204, headers: { "access-control-allow-origin": origin! } });
  }

  #accept(request: Request): Response {
    if (this.#sockets.size >= MOST_PAGES) return refusal(503, "Too many pages are open.");
    let upgrade: Deno.WebSocketUpgrade;
    try {
      // A long cell keeps the kernel from reading the answers to its pings.
      upgrade = Deno.upgradeWebSocket(request, { idleTimeout: 0 });
    } catch {
      return refusal(400, "This is a WebSocket.");
    }
    const { socket, response } = upgrade;
    const page = {
      send(message: string | Uint8Array): void {
        if (socket.bufferedAmount > MOST_UNSENT_BYTES) socket.close();
        if (socket.readyState === WebSocket.OPEN) socket.send(message as string);
      },
    };
    this.#sockets.add(socket);
    socket.onopen = () => this.#session.join(page);
    socket.onmessage = ({ data }) => {
      if (typeof data === "string" && data.length <= LONGEST_MESSAGE) {
        this.#session.hear(page, data);
      } else socket.close(4000, "A request is a short text.");
    };
    socket.onclose = () => {
      this.#sockets.delete(socket);
      this.#session.leave(page);
    };
    return response;
  }
}

/** In constant time. Hashing makes the lengths equal. */
function isSame(given: string, secret: string): boolean {
  return timingSafeEqual(Uint8Array.fromHex(sha256(given)), Uint8Array.fromHex(sha256(secret)));
}

function refusal(status: number, reason: string): Response {
  return new Response(reason, { status });
}
