// Runs in the notebook's own page. Until the view answers it changes nothing, so the still stays.

/** What the view's page tells the notebook's. */
export type PageNews = { readonly height: number } | { readonly isClosed: true };

/** What the notebook's page tells the view's. */
export interface HostNews {
  readonly isDark: boolean;
}

export function isLoopback(origin: string): boolean {
  return /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/.test(origin);
}

export function announceAddress(id: string, url: string): void {
  dispatchEvent(new CustomEvent(`twinshade ${id}`, { detail: url }));
}

/** Whether the view lives. */
export function knock(id: string, origin: string): Promise<boolean> {
  return fetch(`${origin}/knock/${id}`, { method: "POST" }).then(({ ok }) => ok, () => false);
}

/** Undefined if the view is gone. The tab remembers the address, which is handed over only once. */
export async function addressOf(id: string, origin: string): Promise<string | undefined> {
  const key = `twinshade ${id}`;
  const announced = new Promise<string>((resolve) =>
    addEventListener(key, (event) => resolve((event as CustomEvent<string>).detail), { once: true })
  );
  if (!await knock(id, origin)) return void sessionStorage.removeItem(key);
  const url = sessionStorage.getItem(key) ?? await announced;
  sessionStorage.setItem(key, url);
  return url;
}

export async function embedView(id: string, origin: string): Promise<void> {
  // Under a remote Jupyter, that port belongs to another machine than the view's.
  if (!isLoopback(location.origin)) return;
  const url = await addressOf(id, origin);
  if (!url) return;
  for (const holder of document.querySelectorAll(`[data-twinshade-host="${id}"]:empty`)) {
    showView(holder, id, url);
  }
}

export function showView(holder: Element, id: string, url: string): void {
  const { origin } = new URL(url);
  const frame = Object.assign(document.createElement("iframe"), {
    title: "Live view",
    src: url,
    allow: "clipboard-write",
  });
  frame.style.cssText = "display: block; width: 100%; height: 0; border: 0";
  const note = `[data-twinshade-note="${id}"]`;
  const hiding = document.createElement("style");
  hiding.textContent = `.jp-OutputArea-child:has(${note}),
    .jp-OutputArea-child:has(img):has(+ .jp-OutputArea-child ${note}) { display: none }`;
  const tellTheme = (): void => {
    const news: HostNews = { isDark: document.body.dataset.jpThemeLight === "false" };
    frame.contentWindow?.postMessage(news, origin);
  };
  const themes = new MutationObserver(tellTheme);
  const withdraw = (): void => {
    holder.replaceChildren();
    themes.disconnect();
    removeEventListener("message", hear);
  };
  const hear = ({ source, data }: MessageEvent<PageNews>): void => {
    if (source !== frame.contentWindow) return;
    if (!("height" in data)) return withdraw();
    // A page in a hidden tab has no height, and browsers stop laying out a frame that has none.
    frame.style.height = `${Math.max(data.height, 100)}px`;
    if (!hiding.isConnected) holder.append(hiding);
  };
  addEventListener("message", hear);
  // A frame loads again when its cell is moved, and the view may have gone by then.
  frame.addEventListener("load", async () => {
    tellTheme();
    if (!await knock(id, origin)) withdraw();
  });
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  holder.append(frame);
}
