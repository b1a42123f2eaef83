// The scripts that a browser runs are the text of the functions in `page/`. So each module there
// exports all that it declares, declares only functions and classes, and imports values only from
// the others.

import * as dom from "./page/dom.ts";
import * as gestures from "./page/gestures.ts";
import * as host from "./page/host.ts";
import * as inspector from "./page/inspector.ts";
import * as main from "./page/main.ts";
import * as sliders from "./page/sliders.ts";
import * as stage from "./page/stage.ts";
import * as terms from "./page/terms.ts";

/** A script that declares some modules' exports, out of other scripts' sight, and calls one. */
function scriptOf<A extends readonly string[]>(
  modules: readonly object[],
  entry: (...given: [...A]) => unknown,
  ...given: A
): string {
  const declarations = modules.flatMap(Object.values).join("\n");
  return `(() => {\n${declarations}\n${entry.name}(...${JSON.stringify(given)});\n})();`;
}

/** The view's page. It may run its own script, and reach its own socket, and nothing else. */
export function pageResponse(origin: string): Response {
  const nonce = crypto.randomUUID();
  const style = Deno.readTextFileSync(new URL("./page/style.css", import.meta.url));
  const script = scriptOf([dom, gestures, inspector, main, sliders, stage, terms], main.startPage);
  const page = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>Twinshade live view</title>
<style nonce="${nonce}">${style}</style><body><script nonce="${nonce}">${script}</script></html>`;
  return new Response(page, {
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": [
        "default-src 'none'",
        `script-src 'nonce-${nonce}'`,
        `style-src 'nonce-${nonce}'`,
        `connect-src ${origin.replace("http", "ws")}`,
      ].join("; "),
      "cache-control": "no-store",
      "referrer-policy": "no-referrer",
    },
  });
}

/** For a notebook's output: puts the page in the still's place, if the view lives. */
export function hostScript(id: string, origin: string): string {
  return scriptOf([host], host.embedView, id, origin);
}

/** Hands the page's address to that script. */
export function addressScript(id: string, url: string): string {
  return scriptOf([{ announceAddress: host.announceAddress }], host.announceAddress, id, url);
}
