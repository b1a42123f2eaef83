import * as wesl from "wesl/core";
import { addClone, programOf, type Shader } from "./clone.ts";
import type { Splice } from "./mapped_text.ts";
import { type LetSite, type Loop, type Outline, outlineEntries } from "./outline.ts";
import { leavesOf } from "./types.ts";

const READOUT = "package::passes::readout";

/** A shader whose entries take a readout site as a further, first argument. */
export interface Instrumented extends Shader {
  /** For each entry, the WGSL for that argument. */
  readonly sites: readonly string[];
}

/** Makes every term offer its value, so that one pipeline can read any of them. */
export function instrument(shader: Shader): Instrumented {
  const modules = { ...shader.modules };
  const clones = new Map<Outline, string>();

  function cloneOf(outline: Outline): string {
    if (clones.has(outline)) return clones.get(outline)!;
    const { fn } = outline;
    const source = modules[fn.name.srcModule.modulePath].text;
    const loops = [...outline.loops.keys()];
    const siteIn = (loop?: Loop): string => `readout_site${loop ? loops.indexOf(loop) : ""}`;
    const splices: Splice[] = [];
    const insert = (at: number, text: string): number => splices.push({ start: at, end: at, text });

    insert(afterToken(source, fn.name.end, "("), `${siteIn()}: ${READOUT}::Site, `);
    const marks: [number, number, string][] = [];
    loops.forEach((loop, i) => {
      const enter = `${READOUT}::nextIteration(${
        siteIn(outline.loops.get(loop))
      }, &readout_trips${i})`;
      marks.push([afterToken(source, loop.body.start, "{"), 0, `let ${siteIn(loop)} = ${enter};`]);
      marks.push([loop.start, 1, `var readout_trips${i} = 0u; `]);
    });
    for (const site of outline.sites) {
      const here = siteIn(site.loops.at(-1));
      if ("call" in site) {
        const end = afterToken(source, site.call.function.end, "(");
        const text = `${cloneOf(site.callee)}(${READOUT}::advance(${here}, ${site.slot}u), `;
        splices.push({ start: site.call.function.start, end, text });
      } else {
        insert(site.statement.end, offers(site, here));
      }
    }
    // Where a loop opens directly inside another, the outer one's site must come first.
    for (const [at, , text] of marks.sort((a, b) => a[1] - b[1])) insert(at, text);

    clones.set(outline, addClone(modules, fn, splices));
    return clones.get(outline)!;
  }

  const outlines = outlineEntries(programOf(shader));
  const entries = outlines.map(cloneOf);
  let slot = 0;
  const sites = outlines.map(({ slotCount }) =>
    `${READOUT}::Site(${(slot += slotCount) - slotCount}u, 0u)`
  );
  return { modules, entries, sites };
}

function offers({ statement, type, slot }: LetSite, site: string): string {
  return leavesOf(type).map((leaf, i) => {
    const size = leaf.type.kind === "vector" ? leaf.type.size : 1;
    const isReal = wesl.isFloatScalar(wesl.elemScalar(leaf.type)!);
    const value = statement.name.decl.ident.originalName + leaf.access;
    const converted = isReal ? value : `${size === 1 ? "u32" : `vec${size}u`}(${value})`;
    const padded = `${isReal ? "vec4f" : "vec4u"}(${converted}${", 0".repeat(4 - size)})`;
    return ` ${READOUT}::${isReal ? "offerReal" : "offerBits"}(${site}, ${slot + i}u, ${padded});`;
  }).join("");
}

/** The offset just past the next token with this text. Comments are not tokens. */
function afterToken(source: string, from: number, text: string): number {
  const stream = new wesl.WeslStream(source);
  stream.reset(from);
  let token = stream.nextToken()!;
  while (token.text !== text) token = stream.nextToken()!;
  return token.end;
}
