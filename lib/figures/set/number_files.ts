// The numbers that prose quotes, as files that an article can include.

import { formatNumber } from "../markup.ts";
import { latexNumber, oneLine } from "./escape.ts";

export type Numbers = Readonly<Record<string, number>>;

/** Several sets' files can be included together. */
const MACROS = String.raw`\providecommand\twinshadelookup[1]{\ifcsname twinshade/#1\endcsname
  \csname twinshade/#1\endcsname\else\errmessage{Twinshade exported no #1}\fi}
\providecommand\twinshadenumber[2]{\twinshadelookup{number/\detokenize{#1/#2}}}
\providecommand\twinshadepercent[2]{\twinshadelookup{percent/\detokenize{#1/#2}}}
\providecommand\twinshadedefine[4]{%
  \expandafter\gdef\csname twinshade/number/\detokenize{#1/#2}\endcsname{#3}%
  \expandafter\gdef\csname twinshade/percent/\detokenize{#1/#2}\endcsname{#4\%}}
`;

/** A name without what TeX cannot pass to a macro. */
function latexKey(name: string): string {
  return oneLine(name).replace(/[\\{}%#^]/g, "-");
}

/** How an article quotes a number. */
export function numberMacro(set: string, name: string): string {
  return `\\twinshadenumber{${set}}{${latexKey(name)}}`;
}

/** Nothing, if there are no numbers. */
export function numberFiles(set: string, numbers: Numbers): Record<string, string> {
  const keys = new Map<string, string>();
  const lines = Object.entries(numbers).map(([name, value]) => {
    if (!Number.isFinite(value)) {
      throw new RangeError(`Cannot export the number ${name}: it is ${Deno.inspect(value)}.`);
    }
    const key = latexKey(name);
    if (keys.has(key)) {
      throw new RangeError(
        `Cannot export the numbers "${
          keys.get(key)
        }" and "${name}": LaTeX would call both "${key}".`,
      );
    }
    keys.set(key, name);
    const forms = [formatNumber(value), formatNumber(Number((100 * value).toPrecision(3)))];
    return `\\twinshadedefine{${set}}{${key}}{${forms.map(latexNumber).join("}{")}}\n`;
  });
  return lines.length === 0 ? {} : {
    "numbers.json": JSON.stringify(numbers, null, 2) + "\n",
    "numbers.tex": MACROS + lines.join(""),
  };
}
