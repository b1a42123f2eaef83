// The picture: zoom, the wipe and flicker, markers, and the numbers of pixels.

import type { Marker } from "../../../figures/location.ts";
import type { Details, Mode, Picture, RequestOf, Side, Values } from "../protocol.ts";
import { element, type Send, within } from "./dom.ts";

export type Pair = readonly [number, number];

export class Stage {
  static readonly ZOOMS = [1, 2, 4, 8, 16, 32, 64];
  /** From this zoom, each pixel has room for its numbers. */
  static readonly READABLE = 64;
  /** Under three flashes a second. */
  static readonly FLICKER_MILLISECONDS = 500;

  readonly canvas: HTMLCanvasElement = element("canvas", {
    tabIndex: 0,
    role: "application",
    ariaLabel: "Picture",
    "aria-describedby": "hint",
  });
  readonly zoomChooser: HTMLSelectElement = element(
    "select",
    { ariaLabel: "Zoom", onchange: () => this.zoomTo(Number(this.zoomChooser.value)) },
    new Option("Fit", "0"),
    ...Stage.ZOOMS.map((zoom) => new Option(`${zoom}×`, String(zoom))),
  );
  readonly readout: HTMLElement = element("output", { ariaLabel: "Pixel", ariaLive: "off" });
  readonly root: HTMLElement;
  /** The pixel that the pointer or the arrow keys are on. */
  cursor?: Pair;

  readonly #size: Pair;
  readonly #send: Send;
  readonly #tags: Record<Side, HTMLElement>;
  readonly #draft = element("span", { className: "tag draft", hidden: true }, "Draft");
  readonly #wipe = element("input", {
    type: "range",
    className: "wipe",
    ariaLabel: "Wipe",
    oninput: () => this.draw(),
  });
  #images: Partial<Record<Side, OffscreenCanvas>> = {};
  #bytes: readonly ArrayBuffer[] = [];
  #picture?: Picture;
  #markers: readonly Marker[] = [];
  #inspected?: Pair;
  #values?: Values;
  #asked = "";
  #isAsking = false;
  #mode: Mode = "B";
  #flickered: Side = "B";
  /** Zero fits the frame to the stage. */
  #zoom = 0;
  #centre: Pair;

  constructor(size: Pair, against: string, send: Send) {
    this.#size = size;
    this.#send = send;
    this.#centre = [size[0] / 2, size[1] / 2];
    this.#tags = {
      A: element("span", { className: "tag a", title: against }, `A: ${against}`),
      B: element("span", { className: "tag b" }, "B: this view"),
    };
    this.#wipe.step = "0.5";
    const { A, B } = this.#tags;
    this.root = element("div", { className: "stage" }, this.canvas, this.#wipe, A, B, this.#draft);
    this.root.style.aspectRatio = size.join("/");
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    setInterval(() => {
      this.#flickered = this.#flickered === "A" ? "B" : "A";
      if (this.#mode === "flicker") this.draw();
    }, Stage.FLICKER_MILLISECONDS);
  }

  /** Screen pixels for each of the frame's. */
  get scale(): number {
    return this.#zoom || this.#fit();
  }

  /** The frame's height on screen. */
  get shownHeight(): number {
    return this.scale * this.#size[1];
  }

  /** With no picture, the stage is emptied. */
  show(picture?: Picture, bytes: readonly ArrayBuffer[] = []): void {
    this.#picture = picture;
    this.#bytes = bytes;
    this.#images = Object.fromEntries((picture?.sides ?? []).map((side, i) => {
      const { width, height } = picture!;
      const image = new OffscreenCanvas(width, height);
      const pixels = new ImageData(new Uint8ClampedArray(bytes[i]), width, height);
      image.getContext("2d")!.putImageData(pixels, 0, 0);
      return [side, image];
    }));
    this.#markers = [];
    this.#inspected = this.#values = undefined;
    this.#asked = "";
    this.draw();
  }

  setMode(mode: Mode): void {
    this.#mode = mode;
    this.draw();
  }

  setDetails({ markers, inspection }: Details): void {
    this.#markers = markers;
    this.#inspected = inspection?.pixel;
    this.draw();
  }

  setValues(values: Values): void {
    if (values.revision === this.#picture?.revision) this.#values = values;
    this.draw();
  }

  /** Values are asked for only while the view has nothing else to do. */
  allowAsking(isAllowed: boolean): void {
    this.#isAsking = isAllowed;
    this.#askForValues();
  }

  /** Keeps the pixel at `place` there, or else puts the cursor in the middle. */
  zoomTo(zoom: number, place?: Pair): void {
    const held = place ? this.#frameAt(place) : this.#inspected ?? this.cursor ?? this.#centre;
    this.#zoom = zoom;
    this.zoomChooser.value = String(zoom);
    const middle = this.#middle();
    this.#centreOn((axis) =>
      held[axis] + (place ? (middle[axis] - place[axis]) / this.scale : 0.5)
    );
  }

  stepZoom(isCloser: boolean, place?: Pair): void {
    const next = isCloser
      ? Stage.ZOOMS.find((zoom) => zoom > this.scale) ?? this.#zoom
      : Stage.ZOOMS.findLast((zoom) => zoom < this.scale && zoom > this.#fit()) ?? 0;
    this.zoomTo(next, place);
  }

  /** Drags a zoomed picture, by screen pixels. */
  slide(by: Pair): void {
    this.#centreOn((axis) => this.#centre[axis] - by[axis] / this.scale);
  }

  pointAt(place: Pair): void {
    const [x, y] = this.#frameAt(place).map(Math.floor);
    const isInside = x >= 0 && y >= 0 && x < this.#size[0] && y < this.#size[1];
    this.cursor = isInside ? [x, y] : undefined;
    this.draw();
  }

  /** Moves the cursor by pixels of the frame, and keeps it in the middle. */
  stepCursor(by: Pair): void {
    const [x, y] = (this.cursor ?? this.#centre)
      .map((at, axis) => within(Math.floor(at) + by[axis], 0, this.#size[axis] - 1));
    this.cursor = [x, y];
    this.#centreOn((axis) => this.cursor![axis] + 0.5);
  }

  /** Inspects the cursor's pixel, on the side that shows there. */
  pick(): void {
    if (!this.cursor || !this.#picture) return;
    const [x, y] = this.cursor;
    const side = this.#mode === "flicker" ? "B" : this.#sideAt(this.#screenAt([x + 0.5, y])[0]);
    this.#send({ type: "pick", x, y, side });
  }

  draw(): void {
    const { canvas } = this;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const pen = canvas.getContext("2d")!;
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, {
      font: "12px system-ui, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
    });
    const cut = this.#cut();
    this.#drawSide(pen, "A", 0, cut);
    this.#drawSide(pen, "B", cut, canvas.clientWidth);
    const isWiping = this.#mode === "wipe" && this.#picture !== undefined;
    pen.fillStyle = "white";
    if (isWiping) pen.fillRect(cut - 0.5, 0, 1, canvas.clientHeight);
    this.#drawMarkers(pen);
    this.#wipe.hidden = !isWiping;
    this.#tags.A.hidden = cut <= 0 || !this.#images.A;
    this.#tags.B.hidden = cut >= canvas.clientWidth || !this.#images.A || !this.#images.B;
    this.#draft.hidden = !this.#picture?.isDraft;
    this.readout.textContent = this.#readoutText();
    this.#askForValues();
  }

  #drawSide(pen: CanvasRenderingContext2D, side: Side, from: number, to: number): void {
    const image = this.#images[side];
    if (!image || from >= to) return;
    pen.save();
    pen.beginPath();
    pen.rect(from, 0, to - from, this.canvas.clientHeight);
    pen.clip();
    pen.imageSmoothingEnabled = !Number.isInteger(this.scale) || this.#picture!.isDraft;
    pen.imageSmoothingQuality = "high";
    pen.drawImage(image, ...this.#screenAt([0, 0]), this.#size[0] * this.scale, this.shownHeight);
    if (this.#values && this.scale >= Stage.READABLE) this.#drawValues(pen, side, this.#values);
    pen.restore();
  }

  #drawValues(pen: CanvasRenderingContext2D, side: Side, values: Values): void {
    const bytes = new Uint8Array(this.#bytes[this.#picture!.sides.indexOf(side)]);
    values.sides[side]?.forEach((numbers, i) => {
      const column = values.x + i % values.width, row = values.y + Math.floor(i / values.width);
      const [red, green, blue] = bytes.subarray(4 * (row * this.#size[0] + column));
      pen.fillStyle = 0.2 * red + 0.7 * green + 0.1 * blue > 120 ? "black" : "white";
      const [x, y] = this.#screenAt([column + 0.5, row + 0.5]);
      numbers.forEach((text, k) => pen.fillText(text, x, y + 14 * (k - (numbers.length - 1) / 2)));
    });
  }

  #drawMarkers(pen: CanvasRenderingContext2D): void {
    const { scale } = this;
    const outline = (pixel: Pair, color: string): Pair => {
      const [x, y] = this.#screenAt([pixel[0] + 0.5, pixel[1] + 0.5]);
      const half = Math.max(scale / 2, 4);
      pen.beginPath();
      pen.roundRect(x - half, y - half, 2 * half, 2 * half, scale < 8 ? half : 0);
      for (const [width, style] of [[3.5, "#1c2027"], [1.5, color]] as const) {
        Object.assign(pen, { lineWidth: width, strokeStyle: style }).stroke();
      }
      return [x + half + 6, y - half - 6];
    };
    for (const { label, x, y } of this.#markers) {
      const place = outline([x, y], "#f0e442");
      Object.assign(pen, { lineWidth: 3, strokeStyle: "#1c2027" }).strokeText(label, ...place);
      Object.assign(pen, { fillStyle: "#f0e442" }).fillText(label, ...place);
    }
    if (this.#inspected) outline(this.#inspected, "#56b4e9");
    if (this.cursor && this.#picture && (scale >= 8 || this.canvas.matches(":focus-visible"))) {
      outline(this.cursor, "white");
    }
  }

  #readoutText(): string {
    if (!this.cursor || !this.#picture) return "";
    const [x, y] = this.cursor;
    const values = this.#values;
    const [column, row] = values ? [x - values.x, y - values.y] : [-1, -1];
    if (!values || column < 0 || row < 0 || column >= values.width || row >= values.height) {
      return `(${x}, ${y})`;
    }
    const sides = Object.entries(values.sides).map(([side, numbers]) =>
      (this.#mode === "B" ? "" : `${side}: `) + numbers[row * values.width + column].join(", ")
    );
    return `(${x}, ${y})  ${sides.join("   ")}  ${this.#picture.valueDomain}`;
  }

  #askForValues(): void {
    const wanted = this.#wantedValues();
    const key = JSON.stringify(wanted);
    if (!wanted || key === this.#asked || !this.#isAsking || this.#picture?.isDraft !== false) {
      return;
    }
    this.#asked = key;
    this.#send(wanted);
  }

  #wantedValues(): RequestOf<"values"> | undefined {
    if (this.scale < Stage.READABLE) {
      const { cursor } = this;
      return cursor && { type: "values", x: cursor[0], y: cursor[1], width: 1, height: 1 };
    }
    const { clientWidth, clientHeight } = this.canvas;
    const [[x, y], [right, bottom]] = ([[0, 0], [clientWidth, clientHeight]] as const).map((
      corner,
    ) => this.#frameAt(corner).map((at, axis) => within(Math.floor(at), 0, this.#size[axis] - 1)));
    return { type: "values", x, y, width: right - x + 1, height: bottom - y + 1 };
  }

  /** A shows to the left of this, and B to the right. */
  #cut(): number {
    // Until a new mode's pictures arrive, the one that is here fills the stage.
    const { A, B } = this.#images;
    const mode = A && B ? this.#mode : A ? "A" : "B";
    const shares = { A: 1, B: 0, wipe: this.#wipe.valueAsNumber / 100 };
    const share = shares[mode === "flicker" ? this.#flickered : mode];
    const cut = share * this.canvas.clientWidth;
    if (share === 0 || share === 1) return cut;
    // Through a pixel, it would join half of one side's number to half of the other's.
    return Math.round(this.#screenAt([Math.round(this.#frameAt([cut, 0])[0]), 0])[0]);
  }

  #sideAt(x: number): Side {
    return x < this.#cut() ? "A" : "B";
  }

  /** As near as leaves no more of the stage empty than must be. */
  #centreOn(wanted: (axis: number) => number): void {
    const [x, y] = this.#middle().map((middle, axis) => {
      const reach = Math.min(middle / this.scale, this.#size[axis] / 2);
      return within(wanted(axis), reach, this.#size[axis] - reach);
    });
    this.#centre = [x, y];
    this.draw();
  }

  /** A whole number from 2 up, so that enlarged pixels are all of one size. */
  #fit(): number {
    const { clientWidth, clientHeight } = this.canvas;
    const most = Math.min(clientWidth / this.#size[0], clientHeight / this.#size[1]);
    return most < 2 ? most : Math.floor(most);
  }

  #middle(): Pair {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  /** Where the frame's corner is. A whole number keeps zoomed pixels square. */
  #corner(): Pair {
    const [x, y] = this.#middle().map((at, axis) =>
      Math.round(at - this.#centre[axis] * this.scale)
    );
    return [x, y];
  }

  #screenAt([x, y]: Pair): Pair {
    const [left, top] = this.#corner();
    return [left + x * this.scale, top + y * this.scale];
  }

  #frameAt([x, y]: Pair): Pair {
    const [left, top] = this.#corner();
    return [(x - left) / this.scale, (y - top) / this.scale];
  }
}
