import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { hashOf, sha256 } from "../../support/hash.ts";
import { filesOf, FORMAT, MANIFEST, type Manifest, readManifest } from "../set/manifest.ts";
import { pictureDifference } from "./pictures.ts";
import { plotDifferences } from "./plots.ts";
import { both, keysOfEither, type Pair, sourceDifferences } from "./sources.ts";
import { tableDifferences } from "./tables.ts";
import { numbersAgree, textsAgree, TOLERANCES } from "./tolerances.ts";

export interface Difference {
  /** An item, a number or a file. */
  readonly subject: string;
  readonly sentence: string;
}

export interface SetComparison {
  /** What drew the stored set, if it is not what drew the fresh one. Then tolerances apply. */
  readonly otherAdapter?: string;
  readonly differences: readonly Difference[];
  /** The paths of the pictures of differences. */
  readonly pictures: readonly string[];
}

interface Sides {
  readonly folders: Pair<string>;
  readonly sets: Pair<Manifest>;
  readonly isExact: boolean;
}

/** Compares the folders of a stored set and a fresh one, and draws what differs in a third. */
export async function compareSets(
  folders: Pair<string>,
  pictureFolder: string,
): Promise<SetComparison> {
  const refusal = (sentence: string): SetComparison => (
    { differences: [{ subject: MANIFEST, sentence }], pictures: [] }
  );
  if (!existsSync(join(folders[0], MANIFEST))) return refusal("no such set is stored");
  const sets = [await readManifest(folders[0]), await readManifest(folders[1])] as const;
  const [stored, fresh] = sets;
  if (stored.format !== FORMAT) return refusal(`it is in format ${stored.format}, not ${FORMAT}`);
  const isExact =
    hashOf([stored.adapter, stored.versions]) === hashOf([fresh.adapter, fresh.versions]);
  const sides = { folders, sets, isExact };

  const differences = damageIn(folders[0], stored);
  if (differences.length > 0) return { differences, pictures: [] };
  const pictures: string[] = [];
  for (const subject of keysOfEither(both(sets, ({ figures }) => figures))) {
    const { sentences, drawn } = await compareItem(sides, subject);
    differences.push(...sentences.map((sentence) => ({ subject, sentence })));
    for (const [name, png] of drawn) {
      await Deno.mkdir(pictureFolder, { recursive: true });
      pictures.push(join(pictureFolder, name));
      await Deno.writeFile(pictures.at(-1)!, png);
    }
  }
  differences.push(...numberDifferences(sides));
  if (differences.length === 0) differences.push(...indexDifferences(sides));
  const { adapter, versions: { twinshade, deno, platform } } = stored;
  const otherAdapter = `${adapter}, with Twinshade ${twinshade} and Deno ${deno} for ${platform}`;
  return { ...!isExact && { otherAdapter }, differences, pictures };
}

/** Stored files that are not as their manifest says. */
function damageIn(folder: string, manifest: Manifest): Difference[] {
  return Object.entries(filesOf(manifest)).flatMap(([subject, hash]) => {
    const path = join(folder, subject);
    if (!existsSync(path)) return { subject, sentence: "the stored file is missing" };
    const bytes = Deno.readFileSync(path);
    // Git may check text out with other line endings.
    const isIntact = sha256(bytes) === hash ||
      sha256(new TextDecoder().decode(bytes).replaceAll("\r\n", "\n")) === hash;
    return isIntact ? [] : { subject, sentence: "the stored file was altered after its export" };
  });
}

async function compareItem(
  { folders, sets, isExact }: Sides,
  name: string,
): Promise<{ sentences: string[]; drawn: Map<string, Uint8Array> }> {
  const drawn = new Map<string, Uint8Array>();
  const items = both(sets, ({ figures }) => Object.hasOwn(figures, name) && figures[name]);
  const [was, is] = items;
  if (!was || !is) return { sentences: [was ? "it is no longer exported" : "it is new"], drawn };
  if (was.kind !== is.kind) {
    return { sentences: [`it was a ${was.kind}, and is a ${is.kind}`], drawn };
  }

  const sentences = sourceDifferences(sets, name, isExact);
  const varies = (key: string): boolean => !isExact && sets[1].varies.includes(key);
  const captions = [was, is].map(({ caption }) => caption ?? "");
  const isSameCaption = isExact
    ? captions[0] === captions[1]
    : varies(name) || textsAgree(captions[0], captions[1], TOLERANCES.measured);
  if (!isSameCaption) sentences.push(`its caption was “${captions[0]}”, and is “${captions[1]}”`);

  const pathsOf = (files: Pair<string>): Pair<string> =>
    both(folders, (folder, side) => join(folder, files[side]));
  const textsOf = (file: string): Pair<string> =>
    both(pathsOf([file, file]), (path) => Deno.readTextFileSync(path).replaceAll("\r\n", "\n"));
  if (!varies(name) && is.kind === "table") {
    const isVarying = (column: string): boolean => varies(`${name}.${column}`);
    sentences.push(...tableDifferences(textsOf(`${name}.csv`), isExact, isVarying));
  }
  const isJudgedByMarks = !isExact && is.kind === "plot";
  if (!varies(name) && isJudgedByMarks) sentences.push(...plotDifferences(textsOf(`${name}.svg`)));

  const originals = [was.originals ?? {}, is.originals ?? {}] as const;
  const pictureFiles = new Map<string, Pair<string>>([
    ...Object.keys(is.files).filter((file) => [".png", ".webp"].includes(extname(file)))
      .map((file) => [file, [file, file]] as const),
    ...Object.keys(originals[1]).filter((label) => originals[0][label])
      .map((label) =>
        [`${name}.${label}-original.png`, both(originals, (one) => one[label])] as const
      ),
  ]);
  const hashes = both(sets, filesOf);
  const unequal = [];
  for (const [file, files] of pictureFiles) {
    if (hashes[0][files[0]] === hashes[1][files[1]]) continue;
    const difference = await pictureDifference(pathsOf(files));
    if (!difference) continue;
    unequal.push({ file, ...difference });
    if (isExact || !(difference.isTolerable || isJudgedByMarks || varies(name))) {
      sentences.push(`${file}: ${difference.sentence}`);
    }
  }
  // Whatever failed, the pictures show what it did, even if that is within the tolerances.
  for (const { file, sentence, draw } of sentences.length > 0 ? unequal : []) {
    const heading = `${sets[1].name}/${file}: ${sentence}.`;
    drawn.set(`${file.replace(/\.png$/, "")}.difference.png`, await draw(heading));
  }
  if (isExact && sentences.length === 0) {
    const others = Object.keys(is.files).filter((file) =>
      !file.endsWith(".png") && is.files[file] !== was.files[file]
    );
    sentences.push(...others.map((file) => `${file} has other bytes`));
  }
  return { sentences, drawn };
}

function numberDifferences({ sets, isExact }: Sides): Difference[] {
  const numbers = both(sets, ({ numbers }) => numbers);
  return keysOfEither(numbers).flatMap((name) => {
    const [was, is] = both(numbers, (all) => Object.hasOwn(all, name) ? all[name] : undefined);
    const isTolerable = !isExact && was !== undefined && is !== undefined &&
      (sets[1].varies.includes(name) || numbersAgree(was, is, TOLERANCES.measured));
    if (was === is || isTolerable) return [];
    return {
      subject: `number ${name}`,
      sentence: `it was ${was ?? "absent"}, and is ${is ?? "absent"}`,
    };
  });
}

/** What is left once every item and number agrees. */
function indexDifferences({ sets, isExact }: Sides): Difference[] {
  const [stored, fresh] = sets;
  const fields = (["title", "author", "url", "varies"] as const)
    .filter((field) => hashOf(stored[field]) !== hashOf(fresh[field]))
    .map((field) => ({ subject: MANIFEST, sentence: `its ${field} field has changed` }));
  if (!isExact || fields.length > 0) return fields;
  return keysOfEither([stored.files, fresh.files])
    .filter((file) => stored.files[file] !== fresh.files[file])
    .map((subject) => ({ subject, sentence: "it has other bytes" }));
}
