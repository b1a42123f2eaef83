import { editedFilesNote } from "../scene/edited_files.ts";
import { BASELINE, type ExperimentData, type ExperimentPlan } from "../study/experiment.ts";
import { isForeign, type Source } from "../study/source.ts";

const LONGEST_TITLE = 60;

/** The frames of an experiment, by their roles. */
export function framesOf(
  { reference, baseline, variants }: ExperimentPlan,
): Record<string, Source> {
  const named = Object.entries(variants).map(([name, drawing]) => [`variant: ${name}`, drawing]);
  return { reference, baseline, ...Object.fromEntries(named) };
}

/** What has been edited since the frames among some sources were drawn. */
export function notesOn(sources: Readonly<Record<string, Source>>): string[] {
  return editedFilesNote(Object.values(sources).flatMap((one) => isForeign(one) ? [] : one.scene));
}

/** A caption, with what its reader must know of the variants that it shows. */
export function withCaveats(caption: string, summary: ExperimentData["summary"]): string {
  const noted = summary.filter(({ note }) => note);
  const alike = Map.groupBy(noted, ({ note }) => note);
  const sentences = [...alike].map(([note, rows]) =>
    `${
      rows.map(({ variant }) => variant === BASELINE ? "Baseline" : `“${variant}”`).join(", ")
    }: ${note}`
  );
  return [caption, ...sentences].join(" ");
}

/** The names of the changes that the baseline has and the reference does not, in one line. */
export function baselineTitle({ reference, baseline }: ExperimentPlan): string {
  const shared = new Set(
    (isForeign(reference) ? [] : reference.scene.history).map(({ hash }) => hash),
  );
  const names = new Set(
    baseline.scene.history.filter(({ hash }) => !shared.has(hash)).map(({ change }) => change),
  );
  const text = [...names].join("; ");
  return text === "" || text.length > LONGEST_TITLE ? "baseline" : `baseline, ${text}`;
}
