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
  // The converter knows only normal and bold.
  const drawn = source.replace(/<style>[^<]*<\/style>/, "")
    .replaceAll(/(<[^<]* font-weight=")[6-9]00"/g, '$1bold"');

  // The file's id is a hash of `info`, and its creation date is otherwise the present.
  const pdf = new PdfDocument({ size, margin: 0, font: null, info: { CreationDate: new Date(0) } });
  Object.defineProperty(pdf.info, "CreationDate", { enumerable: false });
  const [regular, bold] = await readFaces();
  pdf.registerFont("regular", Buffer.from(regular.bytes));
  pdf.registerFont("bold", Buffer.from(bold.bytes));
  drawSvg(pdf, drawn, 0, 0, {
    fontCallback: (_family: string, isBold: boolean) => isBold ? "bold" : "regular",
  });
  pdf.end();
  return new Uint8Array(await buffer(pdf));
}
