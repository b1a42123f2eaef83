import { Buffer } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { readFaces } from "./fonts.ts";
import { parseSvg } from "./plot_figure.ts";

const POINTS_PER_PIXEL = 0.75;

/** A plot as one page of vectors and text, with the letters that it uses embedded, and no date. */
export async function plotToPdf(source: string): Promise<Uint8Array> {
  const [{ default: PdfDocument }, { default: drawSvg }] = await Promise.all([
    import("pdfkit"),
    import("svg-to-pdfkit"),
  ]);
  const root = parseSvg(source);
  const size = ["width", "height"].map((side) =>
    POINTS_PER_PIXEL * Number(root.getAttribute(side))
  );
  simplify(root);

  // The file's id is a hash of `info`, and its creation date is otherwise the present.
  const pdf = new PdfDocument({ size, margin: 0, font: null, info: { CreationDate: new Date(0) } });
  Object.defineProperty(pdf.info, "CreationDate", { enumerable: false });
  const [regular, bold] = await readFaces();
  pdf.registerFont("regular", Buffer.from(regular.bytes));
  pdf.registerFont("bold", Buffer.from(bold.bytes));
  drawSvg(pdf, root.outerHTML, 0, 0, {
    fontCallback: (_family: string, isBold: boolean) => isBold ? "bold" : "regular",
  });
  pdf.end();
  return new Uint8Array(await buffer(pdf));
}

/** The converter knows only normal and bold, and always strokes last, so that a halo hides its text. */
function simplify(root: Element): void {
  for (const element of root.querySelectorAll("[font-weight]")) {
    if (Number(element.getAttribute("font-weight")) > 500) {
      element.setAttribute("font-weight", "bold");
    }
  }
  for (const halo of root.querySelectorAll('[paint-order^="stroke"]')) {
    const front = halo.cloneNode(true) as Element;
    for (const element of [front, ...front.querySelectorAll("[stroke]")]) {
      element.setAttribute("stroke", "none");
    }
    halo.after(front);
  }
}
