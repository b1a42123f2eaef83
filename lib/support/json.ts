/** JSON has no infinity, which is the PSNR of equal images, so it is written as text and not as null. */
export function jsonWithInfinity(value: object, indent?: number): string {
  return JSON.stringify(value, (_, one) => one === Infinity ? "Infinity" : one, indent);
}
