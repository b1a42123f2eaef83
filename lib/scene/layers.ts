/** The face of a pixel that shows nothing opaque. */
export const NO_FACE = 0xffffffff;

/**
 * The faces over each pixel, from the back: the opaque one if any, then the blended ones. A face is
 * twice its triangle's index, plus one for the back side.
 */
export interface Layers {
  readonly width: number;
  readonly height: number;
  /** Pixel `p` has the entries from `starts[p]` up to `starts[p + 1]`. */
  readonly starts: Uint32Array;
  readonly faces: Uint32Array;
}

/** Blended fragments in any order. */
export interface BlendedFragments {
  readonly pixels: number[];
  readonly faces: number[];
  readonly depths: number[];
}

/** Orders fragments as the composite pass does: by depth, then by face. */
export function stackLayers(
  width: number,
  height: number,
  opaque: Uint32Array,
  blended: BlendedFragments,
): Layers {
  // Fresh memory that is read before it is written faults twice.
  const starts = new Uint32Array(opaque.length + 1).fill(0);
  blended.pixels.forEach((pixel) => starts[pixel + 1]++);
  const room = new Uint32Array(opaque.length + blended.pixels.length);
  const faces = room.slice(0, layOpaque(opaque, starts, room));
  const depths = new Float32Array(faces.length).fill(-Infinity);
  const laid = new Uint32Array(opaque.length);

  blended.pixels.forEach((pixel, i) => {
    const face = blended.faces[i], depth = Math.fround(blended.depths[i]);
    let at = starts[pixel] + (opaque[pixel] === NO_FACE ? 0 : 1) + laid[pixel]++;
    for (
      ;
      at > starts[pixel] &&
      (depths[at - 1] > depth || (depths[at - 1] === depth && faces[at - 1] > face));
      at--
    ) {
      faces[at] = faces[at - 1];
      depths[at] = depths[at - 1];
    }
    faces[at] = face;
    depths[at] = depth;
  });
  return { width, height, starts, faces };
}

/** Turns each pixel's count of blended faces into its end, with its opaque face first. Gives the total. */
function layOpaque(opaque: Uint32Array, starts: Uint32Array, faces: Uint32Array): number {
  let at = 0;
  for (let pixel = 0; pixel < opaque.length; pixel++) {
    if (opaque[pixel] !== NO_FACE) faces[at++] = opaque[pixel];
    starts[pixel + 1] = at += starts[pixel + 1];
  }
  return at;
}

/** The indices of the pixels that have any face, in reading order. */
export function coveredPixels({ width, height, starts }: Layers): number[] {
  const covered: number[] = [];
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (starts[pixel] < starts[pixel + 1]) covered.push(pixel);
  }
  return covered;
}

/** The faces over one pixel, from the back. */
export function facesAt({ width, starts, faces }: Layers, x: number, y: number): Uint32Array {
  return faces.subarray(starts[y * width + x], starts[y * width + x + 1]);
}
