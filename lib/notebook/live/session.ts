// Answers a live view's pages. Requests change the state at once, and drawing catches up with the latest.

import { setTimeout as sleep } from "node:timers/promises";
import type { Marker } from "../../figures/location.ts";
import type { Readings } from "../../study/readings.ts";
import { checked, messageOf } from "../../support/checked.ts";
import { hashOf } from "../../support/hash.ts";
import { clamp } from "../../support/ranges.ts";
import { BREAK_EVENT, isStopRequested, stopping } from "../../support/stop.ts";
import { inspect, markersIn, pickPixel } from "./inspection.ts";
import { type Painting, paintSides } from "./painting.ts";
import {
  type Details,
  type Failure,
  type Reply,
  type Request,
  REQUEST_SCHEMA,
  type RequestOf,
} from "./protocol.ts";
import type { LiveState } from "./state.ts";

/** One open page. */
export interface Page {
  send(message: string | Uint8Array): void;
}

/** What a session tells its view. */
export interface Listener {
  /** The state has stayed as it was painted for a while. */
  onRest?(painting: Painting, markers: readonly Marker[]): Promise<void>;
  onCloseRequest(): void;
}

/** A picture that takes longer is drafted smaller during a drag. */
const PICTURE_MILLISECONDS = 120;
const SMALLEST_DRAFT = 240;
/** A drag is over when it has paused for this long. */
const PAUSE_MILLISECONDS = 150;
const REST_MILLISECONDS = 1000;

const DRAGS: readonly Request["type"][] = ["set", "orbit", "pan", "dolly", "light"];

/** What pages were last given in answer to the state. */
type Shown =
  & { readonly key: string; readonly revision: number }
  & ({ readonly painting: Painting } | {
    readonly painting?: undefined;
    readonly failure: Failure;
  });

export class Session {
  readonly #readings: Readings;
  readonly #state: LiveState;
  readonly #listener: Listener;
  /** How many requests each has sent, and how many of those are done with. */
  readonly #pages = new Map<Page, { sent: number; heard: number }>();
  #requests = Promise.resolve();
  #following?: Promise<void>;
  #superseded = new AbortController();
  #revision = 0;
  #restedRevision = 0;
  #shown: Shown;
  #reduction = 1;
  #isDragging = false;
  #isEnding = false;

  constructor(readings: Readings, state: LiveState, first: Painting, listener: Listener) {
    this.#readings = readings;
    this.#state = state;
    this.#listener = listener;
    this.#shown = { key: this.#key(), revision: 0, painting: first };
    addEventListener(BREAK_EVENT, this.#recover);
  }

  /** Breaking a cell off can take this session's work with it, which then never settles. */
  readonly #recover = (): void => {
    this.#requests = Promise.resolve();
    this.#following = undefined;
    for (const [page, counts] of this.#pages) {
      counts.heard = counts.sent;
      this.#tellStatus(page);
    }
    this.#follow();
  };

  get isWatched(): boolean {
    return this.#pages.size > 0;
  }

  join(page: Page): void {
    this.#pages.set(page, { sent: 0, heard: 0 });
    tell([page], this.#state.welcome);
    this.#tellStatus(page);
    this.#show([page]);
    this.#follow();
  }

  leave(page: Page): void {
    this.#pages.delete(page);
  }

  /** Requests are met in order. One that is malformed or impossible is refused, and changes nothing. */
  hear(page: Page, message: unknown): void {
    const counts = this.#pages.get(page);
    if (!counts) return;
    const number = ++counts.sent;
    this.#requests = this.#requests.then(async () => {
      let refusal: string | undefined;
      try {
        await this.#meet(page, checked(REQUEST_SCHEMA, JSON.parse(String(message)), "read this"));
      } catch (error) {
        refusal = messageOf(error);
      }
      counts.heard = Math.max(counts.heard, number);
      for (const one of this.#pages.keys()) {
        this.#tellStatus(one, one === page ? refusal : undefined);
      }
    });
  }

  /** Resolves when every request that has arrived has changed the state. */
  heard(): Promise<void> {
    return this.#requests;
  }

  /** Finishes what is under way, with no more pauses. */
  async end(): Promise<void> {
    this.#isEnding = true;
    removeEventListener(BREAK_EVENT, this.#recover);
    this.#pages.clear();
    await this.#requests;
    if (this.#following) this.#follow();
    await this.#following;
  }

  async #meet(page: Page, request: Request): Promise<void> {
    if (request.type === "close") return this.#listener.onCloseRequest();
    if (request.type === "values") return await this.#tellValues(page, request);
    if (request.type === "pick") await pickPixel(this.#readings, this.#state, request);
    else this.#state.adjust(request);
    this.#isDragging = DRAGS.includes(request.type);
    this.#revision++;
    this.#follow();
  }

  #follow(): void {
    this.#superseded.abort();
    this.#following ??= (async () => {
      const { breaks } = stopping;
      do {
        this.#superseded = new AbortController();
        await this.#catchUp(this.#superseded.signal);
        // Another has taken over.
        if (stopping.breaks !== breaks) return;
      } while (this.#superseded.signal.aborted);
      this.#following = undefined;
    })();
  }

  /** Draft, picture, details and rest, each only if nothing newer has been asked for. */
  async #catchUp(signal: AbortSignal): Promise<void> {
    const revision = this.#revision;
    const stays = async (milliseconds: number): Promise<boolean> => {
      if (!this.#isEnding) await sleep(milliseconds, undefined, { signal }).catch(() => {});
      return !signal.aborted;
    };
    if (this.#shown.key !== this.#key() && this.#isDragging && this.#reduction > 1) {
      await this.#paint(this.#reduction);
      if (!await stays(PAUSE_MILLISECONDS)) return;
    }
    if (this.#shown.key !== this.#key() || this.#shown.painting?.picture.isDraft) {
      await this.#paint(1);
    }
    if (!await stays(this.#isDragging ? PAUSE_MILLISECONDS : 0)) return;
    const { painting } = this.#shown;
    const details = painting ? await this.#details() : { markers: [] };
    if (signal.aborted) return;
    tell(this.#pages.keys(), { type: "details", revision, ...details });
    const { onRest } = this.#listener;
    if (!onRest || !painting || this.#restedRevision === revision) return;
    if (!await stays(REST_MILLISECONDS)) return;
    this.#restedRevision = revision;
    await despiteStop(() => onRest(painting, details.markers)).catch((error) => {
      const refusal = `The notebook's still is out of date: ${messageOf(error)}`;
      for (const page of this.#pages.keys()) this.#tellStatus(page, refusal);
    });
  }

  async #paint(reduction: number): Promise<void> {
    const began = performance.now();
    let [key, revision] = ["", 0];
    try {
      const painting = await despiteStop(() => {
        [key, revision] = [this.#key(), this.#revision];
        return paintSides(this.#readings, this.#state, reduction);
      });
      this.#shown = { key, revision, painting };
    } catch (error) {
      const failure = { type: "failure", revision, message: messageOf(error) } as const;
      this.#shown = { key, revision, failure };
    }
    if (reduction === 1) {
      const wanted = Math.ceil(Math.sqrt((performance.now() - began) / PICTURE_MILLISECONDS));
      const most = Math.floor(Math.max(...this.#state.welcome.size) / SMALLEST_DRAFT);
      this.#reduction = clamp(wanted, 1, Math.max(most, 1));
    }
    this.#show([...this.#pages.keys()]);
  }

  async #details(): Promise<Pick<Details, "markers" | "inspection">> {
    try {
      const [markers, inspection] = await despiteStop(() =>
        Promise.all([markersIn(this.#readings, this.#state), inspect(this.#readings, this.#state)])
      );
      return { markers, inspection };
    } catch (error) {
      return { markers: [], inspection: { title: messageOf(error), history: [], terms: [] } };
    }
  }

  /** All that decides the pictures. */
  #key(): string {
    const { settings, term, sides } = this.#state;
    return hashOf([settings.changes, term, sides]);
  }

  #show(pages: readonly Page[]): void {
    const shown = this.#shown;
    if (!shown.painting) return tell(pages, shown.failure);
    for (const page of pages) for (const { data } of shown.painting.images) page.send(data);
    tell(pages, { ...shown.painting.picture, revision: shown.revision });
  }

  #tellStatus(page: Page, refusal?: string): void {
    const { heard } = this.#pages.get(page)!;
    tell([page], { ...this.#state.status(), heard, revision: this.#revision, refusal });
  }

  async #tellValues(page: Page, request: RequestOf<"values">): Promise<void> {
    const { painting, revision } = this.#shown;
    if (!painting || painting.picture.isDraft) return;
    const { x, y, width, height } = request;
    const { picture } = painting;
    if (x + width > picture.width || y + height > picture.height) {
      throw new RangeError("Cannot read values outside the frame.");
    }
    const pixels = Array.from(
      { length: width * height },
      (_, i) => (y + Math.floor(i / width)) * picture.width + x + i % width,
    );
    const sides = (await painting.readers()).map((read, i) => [picture.sides[i], pixels.map(read)]);
    tell([page], { ...request, revision, sides: Object.fromEntries(sides) });
  }
}

/** Stop is meant for a cell, but refuses all drawing until that cell has ended. */
async function despiteStop<T>(work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isStopRequested()) throw error;
      await sleep(PAUSE_MILLISECONDS);
    }
  }
}

function tell(pages: Iterable<Page>, reply: Reply): void {
  const text = JSON.stringify(reply);
  for (const page of pages) page.send(text);
}
