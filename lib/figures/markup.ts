import { linkedom } from "../support/libraries.ts";

let made: Document | undefined;

/** The document in which plots, sheets and tables are built, so that text is escaped for us. */
export function theDocument(): Document {
  return made ??= linkedom.parseHTML("<!doctype html><html><body></body></html>").document;
}

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

type Attributes = Readonly<Record<string, string | number>>;

export function svg(
  tag: string,
  attributes: Attributes,
  ...children: (Element | string)[]
): Element {
  return filled(theDocument().createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

export function html(
  tag: string,
  attributes: Attributes,
  ...children: (Element | string)[]
): Element {
  return filled(theDocument().createElement(tag), attributes, children);
}

function filled(element: Element, attributes: Attributes, children: (Element | string)[]): Element {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** A number to a few significant digits, with a true minus sign. */
export function formatNumber(value: number, digits = 4): string {
  if (Number.isInteger(value)) return String(value).replace("-", "−");
  const rounded = Number(value.toPrecision(digits));
  return (Math.abs(rounded) < 1e-3 ? rounded.toExponential() : String(rounded)).replaceAll(
    "-",
    "−",
  );
}

/** A share as a percentage, such as `12.3%`. */
export function percent(share: number | null): string {
  return share === null ? "no value" : `${(100 * share).toFixed(1)}%`;
}
