// The view's page: it lays out the parts, and passes the socket's replies to them.

import type { Mode, Picture, Reply, Request, Status, Welcome } from "../protocol.ts";
import { button, choices, element } from "./dom.ts";
import { Gestures } from "./gestures.ts";
import type { HostNews, PageNews } from "./host.ts";
import { Inspector } from "./inspector.ts";
import { Sliders } from "./sliders.ts";
import { Stage } from "./stage.ts";
import { Terms } from "./terms.ts";

export function startPage(): void {
  const tellHost = (news: PageNews): void => parent.postMessage(news, "*");
  addEventListener("message", ({ source, data }: MessageEvent<HostNews>) => {
    if (source !== parent || source === window) return;
    document.documentElement.style.colorScheme = data.isDark ? "dark" : "light";
  });
  const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.binaryType = "arraybuffer";
  const images: ArrayBuffer[] = [];
  let viewer: Viewer;
  socket.onmessage = ({ data }) => {
    if (typeof data !== "string") return void images.push(data);
    const reply: Reply = JSON.parse(data);
    if (reply.type !== "welcome") return viewer.hear(reply, images.splice(0));
    viewer = new Viewer(reply, (request) => socket.send(JSON.stringify(request)));
    document.body.replaceChildren(viewer.root);
    // Browsers hold back observers in a frame that has no height yet.
    const tellHeight = (): void =>
      tellHost({ height: Math.ceil(document.body.getBoundingClientRect().height) });
    tellHeight();
    new ResizeObserver(tellHeight).observe(document.body);
  };
  socket.onclose = () => {
    document.body.replaceChildren(element("p", { role: "status" }, "This view is closed."));
    tellHost({ isClosed: true });
  };
}

export class Viewer {
  readonly root: HTMLElement;
  readonly #stage: Stage;
  readonly #sliders: Sliders;
  readonly #terms: Terms;
  readonly #inspector: Inspector;
  readonly #modes: ReturnType<typeof choices<Mode>>;
  readonly #failure = element("pre", { className: "failure", role: "alert" });
  readonly #faults = element("p", { className: "problem", role: "alert" });
  readonly #refusal = element("p", { className: "problem", role: "alert" });
  readonly #caption = element("p", { className: "faint caption" });
  readonly #code = element("pre", { ariaLabel: "Code", tabIndex: 0 });
  #sent = 0;
  #status?: Status;
  #detailed = -1;

  constructor(welcome: Welcome, transmit: (request: Request) => void) {
    const send = (request: Request): void => {
      this.#sent++;
      transmit(request);
      if (request.type !== "values") this.#refusal.textContent = "";
      this.#showBusy();
    };
    const stage = this.#stage = new Stage(welcome.size, welcome.against, send);
    const gestures = new Gestures(stage, send);
    this.#sliders = new Sliders(welcome.controls, send);
    this.#terms = new Terms(welcome.terms, send);
    this.#inspector = new Inspector(send, (name) => this.#terms.choose(name));
    this.#modes = choices<Mode>(
      "Sides",
      { A: "A", wipe: "Wipe", flicker: "Flicker", B: "B" },
      (mode) => send({ type: "mode", mode }),
    );
    stage.root.append(this.#failure);
    const copy = button("Copy", () => {
      getSelection()!.selectAllChildren(this.#code);
      navigator.clipboard.writeText(this.#code.textContent);
    }, "Copy the code");
    this.root = element(
      "main",
      {},
      element(
        "div",
        { className: "toolbar" },
        gestures.tools.root,
        this.#modes.root,
        stage.zoomChooser,
        this.#terms.chooser,
        button("Reset", () => {
          stage.zoomTo(0);
          send({ type: "reset" });
        }),
        button("Close", () => send({ type: "close" })),
      ),
      element(
        "div",
        { className: "columns" },
        element(
          "section",
          { className: "picture" },
          stage.root,
          this.#faults,
          this.#refusal,
          this.#terms.legend,
          stage.readout,
          this.#caption,
          gestures.hint,
        ),
        this.#sliders.root,
      ),
      this.#inspector.root,
      element("section", { className: "code" }, this.#code, copy),
    );
  }

  hear(reply: Exclude<Reply, Welcome>, images: readonly ArrayBuffer[]): void {
    switch (reply.type) {
      case "status":
        this.#update(reply);
        break;
      case "picture":
        this.#show(reply, images);
        break;
      case "failure":
        this.#show();
        this.#failure.textContent = reply.message;
        break;
      case "details":
        this.#detailed = reply.revision;
        this.#stage.setDetails(reply);
        this.#inspector.show(reply.inspection);
        break;
      case "values":
        this.#stage.setValues(reply);
    }
    this.#showBusy();
  }

  #update(status: Status): void {
    this.#status = status;
    if (status.refusal) this.#refusal.textContent = status.refusal;
    if (this.#code.textContent !== status.code) this.#code.textContent = status.code;
    this.#inspector.update(status.points);
    // An answer to an earlier request would pull a control back from under the hand.
    if (status.heard < this.#sent) return;
    this.#sliders.update(status.sliders);
    this.#terms.update(status.term);
    this.#modes.choose(status.mode);
    this.#stage.setMode(status.mode);
  }

  #show(picture?: Picture, images?: readonly ArrayBuffer[]): void {
    this.#stage.show(picture, images);
    this.#terms.show(picture?.legend);
    this.#failure.textContent = "";
    const { faults = [], domain = "", differences, notes = [] } = picture ?? {};
    this.#faults.textContent = faults.join(" ");
    const comparison = differences &&
      (differences.length > 0
        ? `A and B differ in: ${differences.join(", ")}.`
        : "A and B are the same.");
    this.#caption.textContent = [domain, comparison, ...notes].filter(Boolean).join(" ");
  }

  /** What is shown is marked while it lags behind the controls. */
  #showBusy(): void {
    const { heard = 0, revision = 0 } = this.#status ?? {};
    this.#inspector.root.classList.toggle("stale", this.#detailed < revision);
    const isBusy = heard < this.#sent || this.#detailed < revision;
    this.root.ariaBusy = String(isBusy);
    this.#stage.allowAsking(!isBusy);
  }
}
