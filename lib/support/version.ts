import declared from "../../package.json" with { type: "json" };

/** Twinshade's version. */
export const VERSION: string = declared.version;
