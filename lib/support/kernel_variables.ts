// What Twinshade's kernel tells the library, through its environment.

export const KERNEL_VARIABLES = {
  /** The project's folder. */
  project: "TWINSHADE_PROJECT",
  /** The absolute path of the notebook, as it was named when the kernel started. */
  notebook: "TWINSHADE_NOTEBOOK",
  /** Set where nobody watches: a live view then opens no port. */
  headless: "TWINSHADE_HEADLESS",
  /** The code of the live view that this cell's saved output holds, if that was moved by hand. */
  savedView: "TWINSHADE_SAVED_VIEW",
} as const;

/** The media type under which a live view's output holds that code. */
export const VIEW_CODE_TYPE = "text/x.twinshade-view";
