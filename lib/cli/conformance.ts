import { Command } from "commander";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openLab } from "../notebook/lab.ts";
import { messageOf } from "../support/checked.ts";
import { showProgress, userPath } from "./command.ts";
import { type Expected, fileChecks } from "./conformance/files.ts";
import { vectorChecks, type Vectors } from "./conformance/vectors.ts";

interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

function readJson<T>(path: string): T | undefined {
  try {
    return existsSync(path) ? JSON.parse(Deno.readTextFileSync(path)) : undefined;
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}

function describe({ passed, failed, skipped }: Tally): string {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}

async function checkCorpus(given: string): Promise<void> {
  const folder = userPath(given);
  const [vectors, expected] = [
    readJson<Vectors>(join(folder, "vectors.json")),
    readJson<Expected>(join(folder, "expected.json")),
  ];
  if (!vectors && !expected) {
    throw new Error(`Cannot find vectors.json or expected.json in ${given}.`);
  }
  const lab = await openLab();
  console.log(`Checking on the twin and on ${lab.adapter}.`);

  const checks = [...vectorChecks(lab, vectors ?? {}), ...fileChecks(lab, folder, expected ?? {})];
  const total: Tally = { passed: 0, failed: 0, skipped: 0 };
  for (const [group, members] of Map.groupBy(checks, (check) => check.group)) {
    const tally: Tally = { passed: 0, failed: 0, skipped: 0 };
    for (const { name, run } of members) {
      showProgress(name);
      const problems = await run?.().catch((error) => [messageOf(error)]) ?? "skipped";
      const outcome = problems === "skipped" ? problems : problems.length > 0 ? "failed" : "passed";
      showProgress("");
      if (outcome === "failed") console.log(`FAILED ${name}: ${problems[0]}`);
      tally[outcome]++;
      total[outcome]++;
    }
    console.log(`  ${group} (${describe(tally)})`);
  }
  console.log(describe(total));
  if (total.failed > 0) Deno.exitCode = 1;
}

export const command: Command = new Command("conformance")
  .description("Checks formulas and file readers against a corpus, on the twin and on the GPU.")
  .argument("<folder>", "a folder with vectors.json, expected.json or both")
  .action(checkCorpus);
