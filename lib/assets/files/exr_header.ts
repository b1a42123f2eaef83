import { Buffer } from "node:buffer";

/** The little of an EXR file's first header that decides how it is decoded. */
export interface ExrHeader {
  readonly width: number;
  readonly height: number;
  readonly channels: ReadonlyMap<string, "uint" | "half" | "float">;
  /** For DWAA and DWAB, the scan lines in a chunk. */
  readonly dwaLines?: number;
  /** The same file with its display window on its data window. Both decoders need that. */
  readonly rewindowed: Uint8Array;
}

const SAMPLE_TYPES = ["uint", "half", "float"] as const;
const DWA_LINES: Readonly<Record<number, number>> = { 8: 32, 9: 256 };
const [TILED, DEEP, MULTI_PART] = [0x200, 0x800, 0x1000];

export function readExrHeader(bytes: Uint8Array): ExrHeader {
  const file = Buffer.from(bytes);
  let at = 8;
  const text = (): string => {
    const end = file.indexOf(0, at);
    if (end < 0) throw new RangeError("it ends in its header");
    const found = file.toString("utf8", at, end);
    at = end + 1;
    return found;
  };
  const parts: Map<string, number>[] = [];
  const flags = file.readUInt32LE(4);
  if (flags & DEEP) throw new RangeError("it is a deep image, with many samples to a pixel");
  do {
    const attributes = new Map<string, number>();
    for (let name = text(); name !== ""; name = text()) {
      text();
      attributes.set(name, at + 4);
      at += 4 + file.readUInt32LE(at);
    }
    parts.push(attributes);
  } while (flags & MULTI_PART && file[at] !== 0);

  const valueAt = (name: string): number => {
    if (!parts[0].has(name)) throw new RangeError(`its header has no ${name}`);
    return parts[0].get(name)!;
  };
  const window = valueAt("dataWindow");
  const [left, top, right, bottom] = [0, 4, 8, 12].map((offset) =>
    file.readInt32LE(window + offset)
  );
  const [width, height] = [right - left + 1, bottom - top + 1];
  const dwaLines = DWA_LINES[file[valueAt("compression")]];
  if (dwaLines) {
    if (flags & (TILED | MULTI_PART)) {
      throw new RangeError(
        "DWA compression is read only in single-part scan-line files. Save it as ZIP",
      );
    }
    // The DWA decoder also needs the first line to be line 0.
    for (let chunk = 0; chunk * dwaLines < height; chunk++) {
      const start = Number(file.readBigUInt64LE(at + 8 * chunk));
      file.writeInt32LE(file.readInt32LE(start) - top, start);
    }
    [0, 0, width - 1, height - 1].forEach((edge, i) => file.writeInt32LE(edge, window + 4 * i));
  }
  for (const part of parts) {
    file.copy(file, part.get("displayWindow") ?? window, window, window + 16);
  }

  const channels = new Map<string, typeof SAMPLE_TYPES[number]>();
  at = valueAt("channels");
  for (let name = text(); name !== ""; at += 16, name = text()) {
    channels.set(name, SAMPLE_TYPES[file.readUInt32LE(at)]);
  }
  return { width, height, channels, dwaLines, rewindowed: file };
}
