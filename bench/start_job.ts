// What the two processes of `bench/start.ts` are told, and how they answer.

type Vec3 = readonly [number, number, number];

/** Our side takes its default camera and light, which are these. */
export interface StartJob {
  readonly model: string;
  readonly size: readonly [number, number];
  readonly camera: { readonly position: Vec3; readonly target: Vec3; readonly fieldOfView: number };
  readonly sun: Sun;
}

/** A light, and the square that its shadow map covers. */
export interface Sun {
  readonly position: Vec3;
  readonly target: Vec3;
  readonly halfWidth: number;
  readonly texels: number;
}

/** Prints the time at which the pixels were in hand. Then, off the clock, saves them if asked to. */
export async function report(pixels: ArrayLike<number>): Promise<void> {
  console.log(String(Date.now()));
  if (Deno.args[1]) {
    await Deno.writeFile(Deno.args[1], new Uint8Array(new Float32Array(pixels).buffer));
  }
}
