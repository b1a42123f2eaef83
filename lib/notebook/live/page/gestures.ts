// What the pointer, the wheel and the keys do to the picture.

import { choices, element, type Send, within } from "./dom.ts";
import type { Pair, Stage } from "./stage.ts";

export type Tool = "orbit" | "light" | "pixels";

export class Gestures {
  static readonly HINTS: Readonly<Record<Tool, string>> = {
    orbit: "Drag or arrows orbit, and with Shift pan. Wheel, + and − dolly.",
    light: "Drag or arrows turn the light.",
    pixels: "Drag slides and arrows step. Wheel, + and − zoom, to numbers at 64×.",
  };
  static readonly ARROWS: Readonly<Record<string, Pair>> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
  };
  static readonly DEGREES_A_PIXEL = 0.4;
  /** An arrow key is a drag of this many pixels. */
  static readonly ARROW_PIXELS = 12.5;
  /** A press that moves less is a click. */
  static readonly CLICK_PIXELS = 4;
  /** A wheel's notch. */
  static readonly NOTCH = 100;

  readonly hint: HTMLElement = element("p", { id: "hint", className: "faint" });
  readonly tools: ReturnType<typeof choices<Tool>> = choices(
    "Tool",
    { orbit: "Orbit", light: "Light", pixels: "Pixels" },
    (tool) => this.#take(tool),
  );
  readonly #stage: Stage;
  readonly #send: Send;
  #tool: Tool = "orbit";
  #press?: { last: Pair; isDrag: boolean };
  #wheeled = 0;

  constructor(stage: Stage, send: Send) {
    this.#stage = stage;
    this.#send = send;
    const { canvas } = stage;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#press = { last: [event.offsetX, event.offsetY], isDrag: false };
    };
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = ({ button, offsetX, offsetY }) => {
      stage.pointAt([offsetX, offsetY]);
      if (button === 0 && this.#press?.isDrag === false) stage.pick();
    };
    canvas.onlostpointercapture = () => this.#press = undefined;
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onkeydown = (event) => this.#key(event);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#take("orbit");
  }

  #take(tool: Tool): void {
    this.#tool = this.#stage.canvas.dataset.tool = tool;
    this.tools.choose(tool);
    this.hint.textContent = `${Gestures.HINTS[tool]} Click or Enter keeps a point.`;
  }

  #move({ offsetX, offsetY, shiftKey, buttons }: PointerEvent): void {
    const press = this.#press;
    if (!press) return this.#stage.pointAt([offsetX, offsetY]);
    const by: Pair = [offsetX - press.last[0], offsetY - press.last[1]];
    if (!press.isDrag && Math.hypot(...by) < Gestures.CLICK_PIXELS) return;
    this.#press = { last: [offsetX, offsetY], isDrag: true };
    this.#stage.cursor = undefined;
    this.#drag(by, shiftKey || buttons > 1);
  }

  /** What is dragged follows the pointer, so the camera goes the other way. */
  #drag(by: Pair, isPan: boolean): void {
    if (this.#tool === "pixels") return this.#stage.slide(by);
    if (isPan) {
      const [right, down] = by.map((x) => within(x / this.#stage.shownHeight, -16, 16));
      return this.#send({ type: "pan", across: -right, up: down });
    }
    const [right, down] = by.map((x) => within(x * Gestures.DEGREES_A_PIXEL, -360, 360));
    this.#send(
      this.#tool === "light"
        ? { type: "light", across: right, up: -down }
        : { type: "orbit", across: -right, up: down },
    );
  }

  /** Until the picture has the focus, the wheel scrolls the notebook. */
  #wheel(event: WheelEvent): void {
    if (document.activeElement !== this.#stage.canvas || !document.hasFocus()) return;
    event.preventDefault();
    const notches = within(event.deltaY / Gestures.NOTCH, -4, 4);
    if (this.#tool !== "pixels") return this.#approach(-notches);
    // A touchpad sends a notch in many small parts.
    this.#wheeled += notches;
    if (Math.abs(this.#wheeled) < 0.5) return;
    this.#approach(-this.#wheeled, [event.offsetX, event.offsetY]);
    this.#wheeled = 0;
  }

  #approach(steps: number, place?: Pair): void {
    if (this.#tool === "pixels") this.#stage.stepZoom(steps > 0, place);
    else if (steps !== 0) this.#send({ type: "dolly", factor: 0.9 ** steps });
  }

  #key(event: KeyboardEvent): void {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = Gestures.ARROWS[key];
    const times = (count: number): Pair => [arrow[0] * count, arrow[1] * count];
    if (arrow && this.#tool === "pixels") this.#stage.stepCursor(times(shiftKey ? 10 : 1));
    else if (arrow) this.#drag(times(Gestures.ARROW_PIXELS), shiftKey);
    else if (["+", "=", "-"].includes(key)) this.#approach(key === "-" ? -1 : 1);
    else if (key === "Enter") {
      if (!this.#stage.cursor) this.#stage.stepCursor([0, 0]);
      this.#stage.pick();
    } else return;
    event.preventDefault();
  }
}
