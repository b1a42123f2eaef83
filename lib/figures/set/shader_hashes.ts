// Hashes of the WGSL that a frame runs, which no comment, layout or unused function alters.

import { WeslStream } from "wesl/core";
import { planFrame } from "../../scene/frame_plan.ts";
import { type MaterialShader, materialShader } from "../../scene/material_shader.ts";
import { OWN_MODULE } from "../../scene/own_module.ts";
import type { Scene } from "../../scene/scene.ts";
import { digest } from "../../support/hash.ts";
import { memoByIdentity } from "../../support/memo.ts";
import type { ShaderFiles } from "../../wgsl/modules.ts";
import type { Hashes } from "./manifest.ts";

/** Every pass that a frame's pixels go through. */
const PASSES = ["pose", "displace", "raster", "targets", "shade", "composite", "store", "display"];
const ENTRY_POINT = /@(?:compute|vertex|fragment) .*?\bfn (\S+)/g;

function tokensOf(text: string): string {
  const [stream, tokens] = [new WeslStream(text), [] as string[]];
  for (let token = stream.nextToken(); token; token = stream.nextToken()) tokens.push(token.text);
  return tokens.join(" ");
}

const entryPointsOf = memoByIdentity((files: ShaderFiles) =>
  PASSES.flatMap((pass) =>
    [...tokensOf(files[`passes/${pass}.wgsl`]).replaceAll("@ ", "@").matchAll(ENTRY_POINT)]
      .map(([, name]) => `${pass}::${name}`)
  )
);

const declarationsOf = memoByIdentity((files: ShaderFiles) =>
  memoByIdentity((shader: MaterialShader) =>
    shader.pass(...entryPointsOf(files)).globals.map(({ srcModule, declElem }) => {
      const start = Math.min(...[declElem!, ...declElem!.attributes ?? []].map((one) => one.start));
      return { ...srcModule, code: tokensOf(srcModule.src.slice(start, declElem!.end)) };
    })
  )
);

/**
 * For each file, a hash of the declarations that the shown parts reach. The text of an edit is left
 * to the frame's changes, since it may hold a number that was measured on one adapter.
 */
export function shaderHashes(scene: Scene): Hashes {
  const { shaders: files } = scene;
  const reached = new Map<string, Set<string>>();
  const add = (file: string, code: string): unknown =>
    reached.set(file, (reached.get(file) ?? new Set<string>()).add(code));
  for (const { parts: [part], shader } of planFrame(scene).runs) {
    const { material } = scene.parts[part];
    const unedited = materialShader(files, { ...material, edits: [] });
    for (const version of new Set([unedited, shader])) {
      for (const { modulePath, src, code } of declarationsOf(files)(version)) {
        const file = `${modulePath.split("::").slice(1).join("/")}.wgsl`;
        if (files[file] === src) add(file, code);
        else if (version !== unedited) continue;
        else if (modulePath === OWN_MODULE) add(material.source!.name, code);
        else if (material.source?.imports?.[file]) add(file, code);
      }
    }
  }
  return Object.fromEntries(
    [...reached.keys()].sort()
      .map((file) => [file, digest([...reached.get(file)!].sort().join("\n")).slice(0, 16)]),
  );
}
