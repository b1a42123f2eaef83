/** A text as its author wrote it: a shader file, or an expression typed in a cell. */
export interface Origin {
  readonly name: string;
  readonly text: string;
  /** True for the text of a change, which is the first suspect when compiling fails. */
  readonly isEdit?: boolean;
}

/** A stretch of an origin. */
export interface Location {
  readonly origin: Origin;
  readonly start: number;
  readonly end: number;
}

/** Puts `text` in place of the characters from `start` to `end`. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string | MappedText;
}

interface Piece {
  readonly text: string;
  readonly origin?: Origin;
  readonly offset: number;
  /** Set on generated text that stands for this many characters of the origin. */
  readonly standsFor?: number;
}

/** Shader text that remembers, through any rewriting, where each character was written. */
export class MappedText {
  #text?: string;

  private constructor(private readonly pieces: readonly Piece[]) {}

  get text(): string {
    return this.#text ??= this.pieces.map((piece) => piece.text).join("");
  }

  static of(origin: Origin): MappedText {
    return new MappedText([{ text: origin.text, origin, offset: 0 }]);
  }

  /** Plain strings count as generated, and have no origin. */
  static join(parts: readonly (string | MappedText)[]): MappedText {
    const pieces: Piece[] = [];
    for (const part of parts) {
      if (typeof part === "string") pieces.push({ text: part, offset: 0 });
      else for (const piece of part.pieces) pieces.push(piece);
    }
    return new MappedText(pieces);
  }

  /** The text from `start` to `end`, with the splices applied. They must not overlap. */
  slice(start: number, end: number, splices: readonly Splice[] = []): MappedText {
    const parts: (string | MappedText)[] = [];
    let cursor = start;
    for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      parts.push(new MappedText(this.#piecesIn(cursor, splice.start)), this.#standIn(splice));
      cursor = splice.end;
    }
    return MappedText.join([...parts, new MappedText(this.#piecesIn(cursor, end))]);
  }

  /** Where a span was written. If it holds the text of a change, that is the answer. */
  locate(start: number, end: number): Location | undefined {
    const written = this.#piecesIn(start, Math.max(end, start + 1)).filter(({ origin }) => origin);
    const first = written.find(({ origin }) => origin!.isEdit) ?? written[0];
    if (!first) return undefined;
    const last = written.findLast(({ origin }) => origin === first.origin)!;
    return {
      origin: first.origin!,
      start: first.offset,
      end: last.offset + (last.standsFor ?? last.text.length),
    };
  }

  /** A renamed identifier still belongs where its author wrote it. */
  #standIn({ start, end, text }: Splice): string | MappedText {
    const replaced = typeof text === "string" && start < end && this.locate(start, end);
    if (!replaced) return text;
    return new MappedText([{
      text,
      origin: replaced.origin,
      offset: replaced.start,
      standsFor: replaced.end - replaced.start,
    }]);
  }

  #piecesIn(start: number, end: number): Piece[] {
    const found: Piece[] = [];
    let at = 0;
    for (const { text, origin, offset, standsFor } of this.pieces) {
      if (at >= end) break;
      const from = Math.max(start - at, 0);
      const to = Math.min(end - at, text.length);
      if (from < to) {
        found.push({
          text: text.slice(from, to),
          origin,
          offset: standsFor ? offset : offset + from,
          standsFor,
        });
      }
      at += text.length;
    }
    return found;
  }
}
