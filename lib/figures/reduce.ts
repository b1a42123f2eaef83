import type { Image } from "../assets/image.ts";
import { halve, shrink } from "../assets/mips.ts";

/** An sRGB picture at a size no larger than its own. */
export function reduced(image: Image, width: number, height: number): Image {
  const isTimes = (factor: number): boolean =>
    image.width === factor * width && image.height === factor * height;
  if (isTimes(1)) return image;
  return isTimes(2) ? halve(image, "srgb") : shrink(image, width, height, "srgb");
}

/** An sRGB picture, reduced if it is wider than `width`. */
export function fitted(image: Image, width: number): Image {
  if (image.width <= width) return image;
  return reduced(image, width, Math.max(1, Math.round(image.height * width / image.width)));
}
