import Papa from "papaparse";
import { mean } from "../../support/statistics.ts";
import { formatNumber } from "../markup.ts";
import { ADAPTER_COLUMNS, isWithin, textsAgree, TOLERANCES } from "./tolerances.ts";

/**
 * How two CSV files differ, a sentence for each column. Unless `isExact`, that is beyond the
 * tolerances, and leaves out the columns that vary.
 */
export function tableDifferences(
  files: readonly string[],
  isExact: boolean,
  varies: (column: string) => boolean,
): string[] {
  const [[names = [], ...stored], [freshNames = [], ...fresh]] = files.map((text) =>
    Papa.parse<string[]>(text.replace(/\n$/, ""), { delimiter: "," }).data
  );
  if (JSON.stringify(names) !== JSON.stringify(freshNames)) {
    return [`the columns were ${names.join(", ")}, and are ${freshNames.join(", ")}`];
  }
  if (stored.length !== fresh.length) {
    return [`it had ${stored.length} rows, and has ${fresh.length}`];
  }
  return names.flatMap((name, column) => {
    if (!isExact && (varies(name) || ADAPTER_COLUMNS.test(name))) return [];
    const cells = stored.map((row, i) => {
      const [was, is] = [row[column], fresh[i][column]];
      const values = [was, is].map((text) => text.trim() === "" ? NaN : Number(text));
      const size = Math.max(...values.map(Math.abs));
      return { row: i + 1, was, is, size, gap: Math.abs(values[0] - values[1]) };
    });
    const describe = ({ row, was, is }: typeof cells[number]): string =>
      `row ${row} was ${JSON.stringify(was)}, and is ${JSON.stringify(is)}`;
    const text = cells.find(({ was, is, gap }) =>
      !Number.isFinite(gap) && (isExact ? was !== is : !textsAgree(was, is, TOLERANCES.measured))
    );
    if (text) return `column ${name}: ${describe(text)}`;
    const numbers = cells.filter(({ gap }) => Number.isFinite(gap));
    if (numbers.every(({ gap }) => gap === 0)) return [];
    const [gap, size] = (["gap", "size"] as const).map((key) =>
      mean(numbers.map((one) => one[key]))!
    );
    if (!isExact && isWithin(gap, size, TOLERANCES.measured)) return [];
    const worst = numbers.reduce((a, b) => b.gap > a.gap ? b : a);
    return `column ${name} differs by ${formatNumber(gap, 2)} in ${
      formatNumber(size, 2)
    } on average: ${describe(worst)}`;
  });
}
