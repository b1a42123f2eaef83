import { type Level, levelSizes, type Shape, type Texture } from "../texture.ts";

/** What we use of Basis Universal's own WebAssembly build. */
interface BasisModule {
  initializeBasis(): void;
  transcoder_texture_format: Record<"cTFRGBA32" | "cTFRGBA_HALF", { value: number }>;
  KTX2File: new (bytes: Uint8Array) => {
    isValid(): boolean;
    isHDR(): boolean;
    getFaces(): number;
    startTranscoding(): boolean;
    transcodeImage(
      into: Uint8Array,
      mip: number,
      element: number,
      face: number,
      format: number,
      flags: number,
      firstChannel: number,
      secondChannel: number,
    ): boolean;
    close(): void;
    delete(): void;
  };
}

let loaded: Promise<BasisModule> | undefined;

/** The package's own interface only encodes, but the build that it carries transcodes too. */
async function loadBasis(): Promise<BasisModule> {
  // Deno resolves a package to its files only once it has been imported.
  await import("ktx2-encoder");
  const url = new URL("../basis/basis_encoder.js", import.meta.resolve("ktx2-encoder"));
  const basis: BasisModule = await (await import(url.href)).default();
  basis.initializeBasis();
  return basis;
}

/** Decodes to plain texels: going by way of a BC format would lose a second time. */
export async function transcodeBasis(
  bytes: Uint8Array,
  shape: Omit<Shape, "format">,
): Promise<Pick<Texture, "format" | "levels" | "note">> {
  const { KTX2File, transcoder_texture_format: targets } = await (loaded ??= loadBasis());
  const file = new KTX2File(bytes);
  try {
    if (!file.isValid() || !file.startTranscoding()) {
      throw new RangeError("it is damaged, or in a format that is not Basis Universal's");
    }
    const format = file.isHDR() ? "rgba16float" : "rgba8unorm";
    const target = (file.isHDR() ? targets.cTFRGBA_HALF : targets.cTFRGBA32).value;
    const faces = file.getFaces();
    const levels = levelSizes({ ...shape, format }).map(({ width, height, bytes }, mip): Level => {
      const data = new Uint8Array(bytes * shape.layers);
      for (let layer = 0; layer < shape.layers; layer++) {
        const into = data.subarray(layer * bytes, (layer + 1) * bytes);
        if (
          !file.transcodeImage(
            into,
            mip,
            Math.floor(layer / faces),
            layer % faces,
            target,
            0,
            -1,
            -1,
          )
        ) {
          throw new RangeError(`mip ${mip} of its layer ${layer} is damaged`);
        }
      }
      return { width, height, data };
    });
    return { format, levels, note: "transcoded from Basis Universal" };
  } finally {
    file.close();
    file.delete();
  }
}
