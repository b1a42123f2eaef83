// Delimited text with no quotes. A mesh has tens of millions of cells, too many to make strings of.

const [RETURN, SPACE, MINUS, POINT, ZERO] = [..."\r -.0"].map((c) => c.charCodeAt(0));

/** So many digits are exact as an integer, as is their power of ten, so one division rounds rightly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, n) => Number(`1e${n}`));

function isDigit(code: number): boolean {
  return code >= ZERO && code <= ZERO + 9;
}

export class Cells {
  readonly #text: string;
  readonly #delimiter: string;
  /** Where each row starts, and then where another would. */
  readonly #starts = [0];

  constructor(text: string, delimiter: string) {
    this.#text = /\r(?!\n)/.test(text) ? text.replace(/\r\n?/g, "\n") : text;
    this.#delimiter = delimiter;
    for (let at = 0; (at = this.#text.indexOf("\n", at) + 1) > 0;) this.#starts.push(at);
    this.#starts.push(this.#text.length + 1);
  }

  get rowCount(): number {
    return this.#starts.length - 1;
  }

  #endOf(row: number): number {
    const end = this.#starts[row + 1] - 1;
    return this.#text.charCodeAt(end - 1) === RETURN ? end - 1 : end;
  }

  row(row: number): string[] {
    return this.#text.slice(this.#starts[row], this.#endOf(row)).split(this.#delimiter);
  }

  isBlank(row: number): boolean {
    return !isDigit(this.#text.charCodeAt(this.#starts[row])) &&
      !this.row(row).some((cell) => cell.trim());
  }

  /** Puts the `numberIn` of a row's first cells in `numbers`, with NaN for text. Gives how many cells it has. */
  readNumbers(row: number, numbers: Float64Array, wanted = Infinity): number {
    const text = this.#text, delimiter = this.#delimiter.charCodeAt(0), end = this.#endOf(row);
    let column = 0;
    for (let at = this.#starts[row]; at <= end && column < wanted; at++, column++) {
      const start = at;
      while (text.charCodeAt(at) === SPACE) at++;
      const sign = text.charCodeAt(at) === MINUS ? (at++, -1) : 1;
      let whole = 0, digits = 0, point = -1, isPlain = true;
      for (let code; at < end && (code = text.charCodeAt(at)) !== delimiter; at++) {
        if (isDigit(code)) {
          whole = 10 * whole + (code - ZERO);
          digits++;
        } else if (code === POINT && point < 0) point = digits;
        else isPlain = false;
      }
      numbers[column] = isPlain && digits > 0 && digits <= EXACT_DIGITS
        ? sign * whole / POWERS_OF_TEN[point < 0 ? 0 : digits - point]
        : numberIn(text.slice(start, at)) ?? NaN;
    }
    return column;
  }
}

const NO_NUMBER = /^(|-+|[-+]?(nan|inf|infinity)|n\/?a|#n\/a|null|none)$/i;

/** A cell's number, with a decimal point or comma. NaN if it says that there is none; undefined for text. */
export function numberIn(cell: string): number | undefined {
  const plain = Number(cell);
  if (plain !== 0 && Number.isFinite(plain)) return plain;
  const text = cell.trim();
  if (NO_NUMBER.test(text)) return NaN;
  const value = Number(text.replace(",", ".").replace("−", "-"));
  return Number.isFinite(value) ? value : undefined;
}
