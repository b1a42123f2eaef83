// Values as short text.

const DIGITS = 4;
const MOST_ITEMS = 16;

/** Four significant digits. Trailing zeros mark a rounded number, so only an exact 1 reads `1`. */
export function numberText(value: number): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return signed(String(value).replace("Infinity", "∞"));
  if (Number.isSafeInteger(value)) return signed(String(value));
  const isExact = Number(value.toPrecision(DIGITS)) === value;
  if (size < 1e-3 || size >= 1e9) {
    return signed(value.toExponential(isExact ? undefined : DIGITS - 2));
  }
  // A pixel's coordinate must not round into the next pixel's number unmarked.
  if (size >= 999.5) return signed(value.toFixed(1));
  return signed(isExact ? String(value) : value.toPrecision(DIGITS));
}

/** A fraction as a percentage, to a tenth of one, or to two digits if it is smaller. */
export function shareText(share: number): string {
  const value = 100 * share;
  if (!Number.isFinite(value)) return numberText(value);
  if (Math.abs(value) >= 1) return `${signed(value.toFixed(1))}%`;
  return `${numberText(Number(value.toPrecision(2)))}%`;
}

/** Any value on one line: a dash for null, and brackets round a vector. */
export function valueText(value: unknown): string {
  if (value === null || value === undefined) return "–";
  if (typeof value === "string") return value;
  if (typeof value === "number") return numberText(value);
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
    const list = value as unknown[];
    const items = Array.from(list.slice(0, MOST_ITEMS), valueText);
    if (list.length > MOST_ITEMS) {
      items.push(`… ${counted(list.length - MOST_ITEMS, "more", "more")}`);
    }
    return typeof list[0] === "string" ? items.join(", ") : `(${items.join(", ")})`;
  }
  return Deno.inspect(value, { depth: 1, compact: true, breakLength: Infinity, iterableLimit: 6 });
}

/** Such as `1 part` or `33,660 triangles`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

function signed(text: string): string {
  return text.replaceAll("-", "−");
}
