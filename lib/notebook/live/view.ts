import type { Marker } from "../../figures/location.ts";
import type { Change } from "../../scene/change.ts";
import type { Point } from "../../study/points.ts";
import type { Readings } from "../../study/readings.ts";
import { KERNEL_VARIABLES } from "../../support/kernel_variables.ts";
import { Frame } from "../frame.ts";
import { kernel, withProgress } from "../progress.ts";
import { markersIn } from "./inspection.ts";
import { Outputs } from "./outputs.ts";
import { type Painting, paintSides } from "./painting.ts";
import { LiveServer } from "./server.ts";
import { Session } from "./session.ts";
import { type LiveOptions, LiveState } from "./state.ts";
import { stillOf } from "./still.ts";

/** Running a cell again leaves its last view behind, with nothing to say so. */
const MOST_OPEN = 8;

/** Oldest first. */
const open = new Set<LiveView>();

/** A frame under controls in a browser. Later cells read where they stand. */
export class LiveView implements AsyncDisposable {
  readonly #start: Frame;
  readonly #state: LiveState;
  readonly #savedCode = Deno.env.get(KERNEL_VARIABLES.savedView);
  readonly #ended = Promise.withResolvers<void>();
  #serving?: { readonly session: Session; readonly server: LiveServer };

  private constructor(start: Frame, state: LiveState) {
    this.#start = start;
    this.#state = state;
  }

  /** Opens a view, and in a notebook shows it. Users call `Lab.live`. */
  static async open(
    readings: Readings,
    frame: Frame,
    options: LiveOptions = {},
  ): Promise<LiveView> {
    if (!(frame instanceof Frame)) {
      throw new TypeError("Cannot open a live view: give a frame. Is an await missing?");
    }
    const state = new LiveState(frame.scene, options);
    const view = new LiveView(frame, state);
    const first = await paintSides(readings, state);
    const jupyter = kernel();
    const outputs = jupyter && new Outputs(jupyter);
    const still = outputs &&
      await stillOf(first, await markersIn(readings, state), state.welcome.against);
    if (Deno.env.get(KERNEL_VARIABLES.headless)) view.#ended.resolve();
    else await view.#serve(readings, first, outputs);
    await outputs?.open(still!, view.#serving?.server);
    return view;
  }

  async #serve(readings: Readings, first: Painting, outputs?: Outputs): Promise<void> {
    const state = this.#state;
    const firstCode = state.code;
    const session = new Session(readings, state, first, {
      onCloseRequest: () => void this.close(),
      onRest: outputs && (async (painting: Painting, markers: readonly Marker[]) => {
        const code = state.code === firstCode ? undefined : state.code;
        await outputs.update(await stillOf(painting, markers, state.welcome.against), code);
      }),
    });
    const server = new LiveServer(session, outputs && ((url) => void outputs.handOver(url)));
    // A kernel lives on anyway, and a script must be able to end.
    server.hold(outputs !== undefined);
    this.#serving = { session, server };
    const others = [...open];
    open.add(this);
    if (open.size > MOST_OPEN) {
      await (others.find((view) => !view.#serving!.session.isWatched) ?? others[0]).close();
    }
  }

  /** A run with nobody at the controls would pass the first state off as the one that was saved. */
  get #present(): LiveState {
    if (!this.#savedCode) return this.#state;
    throw new Error(
      `Cannot read a live view that was moved by hand: this run starts it afresh. Paste its code into a cell, and use frame.with(...changes) and points in the view's place:\n${this.#savedCode}`,
    );
  }

  /** The address that opens it in a browser on this machine. It holds the token. Undefined once closed, or if headless. */
  get url(): string | undefined {
    return this.#serving?.server.url;
  }

  /** The points that have been kept, in the order of their numbers. Later clicks do not alter the list. */
  get points(): readonly Point[] {
    return this.#present.points;
  }

  /** What takes the first frame to the present one: a change for each control that has moved. */
  get changes(): readonly Change[] {
    return this.#present.settings.changes;
  }

  /** `changes` and `points` as TypeScript, to paste into a cell. */
  get code(): string {
    return this.#present.code;
  }

  /** The present frame, side B. */
  async frame(): Promise<Frame> {
    await this.#serving?.session.heard();
    return await this.#start.with(...this.changes);
  }

  /** Stops serving, and leaves the still. The frame, changes and points can still be read. */
  async close(): Promise<void> {
    const serving = this.#serving;
    this.#serving = undefined;
    open.delete(this);
    if (serving) {
      const endings = Promise.all([serving.session.end(), serving.server.close()]);
      this.#ended.resolve(endings.then(() => {}));
    }
    await this.#ended.promise;
  }

  /** Waits, and keeps a script running, until the view is closed here or in its page. Stop ends the wait. */
  closed(): Promise<void> {
    this.#serving?.server.hold(true);
    return withProgress<void>(
      "The wait for the view",
      ({ signal }) =>
        new Promise((resolve, reject) => {
          signal!.addEventListener("abort", () => reject(signal!.reason));
          this.#ended.promise.then(resolve, reject);
        }),
    ).finally(() => this.#serving?.server.hold(kernel() !== undefined));
  }

  /** Closes it at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  [Symbol.for("Deno.customInspect")](): string {
    const { settings, points } = this.#state;
    return `Live view (changes: ${settings.changes.length}, points: ${points.length})`;
  }
}
