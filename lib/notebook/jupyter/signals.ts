// What the kernel and its supervisor tell each other, which no front end sees.

/** Types of message that the kernel broadcasts. */
export const SIGNALS = {
  /** All of a cell's output has been sent. */
  endOfCell: "twinshade_end_of_cell",
  /** A break has been heard, so the cell is waiting and not computing. */
  notBusy: "twinshade_not_busy",
  /** `count` says how much work is running that ends by itself on Stop. */
  supervised: "twinshade_supervised",
} as const;

/** What the stop file holds once asking has not been enough. */
export const BREAK = "break";
