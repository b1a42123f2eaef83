import { distance } from "fastest-levenshtein";

/** How far a typed name is from a real one, ignoring case. The start of a name counts as one slip. */
export function nameDistance(typed: string, name: string): number {
  const [given, real] = [typed.toLowerCase(), name.toLowerCase()];
  return Math.min(distance(given, real), real.startsWith(given) ? 1 : Infinity);
}

/** A sentence that offers the three candidates nearest to a mistyped name. */
export function suggestion(
  typed: string,
  candidates: Iterable<string>,
  measure: (typed: string, name: string) => number = nameDistance,
): string {
  const nearest = [...new Set(candidates)]
    .map((name) => ({ name, gap: measure(typed, name) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, 3);
  if (nearest.length === 0) return "There are none.";
  return `Nearest: ${nearest.map(({ name }) => JSON.stringify(name)).join(", ")}.`;
}

/** The error for a name that does not exist, such as `No part "hiar". Nearest: "hair".` */
export function unknownName(kind: string, typed: string, candidates: Iterable<string>): RangeError {
  return new RangeError(`No ${kind} ${JSON.stringify(typed)}. ${suggestion(typed, candidates)}`);
}

/** The entry under a name, or the error for one that does not exist. */
export function entryNamed<T>(kind: string, name: string, entries: Readonly<Record<string, T>>): T {
  if (Object.hasOwn(entries, name)) return entries[name];
  throw unknownName(kind, name, Object.keys(entries));
}

/** A function that returns each name as it is at first, then with `#2`, `#3` and so on. */
export function uniqueNamer(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let unique = name;
    for (let count = 2; taken.has(unique); count++) unique = `${name}#${count}`;
    taken.add(unique);
    return unique;
  };
}
