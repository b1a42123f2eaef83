/** Twinshade's own. A test holds it to deno.json, which is not there once the package is installed. */
export const VERSION = "0.1.0";
