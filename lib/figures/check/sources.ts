// What made a figure. Unlike its pixels, this is the same on every adapter.

import type { Citation } from "../../study/source.ts";
import { hashOf } from "../../support/hash.ts";
import type { FrameRecord, Manifest } from "../set/manifest.ts";
import { textsAgree, TOLERANCES, withoutHashes } from "./tolerances.ts";

/** The stored set's, and then the fresh one's. */
export type Pair<T> = readonly [T, T];

export function both<A, B>([stored, fresh]: Pair<A>, get: (one: A, side: number) => B): Pair<B> {
  return [get(stored, 0), get(fresh, 1)];
}

export function keysOfEither(pair: Pair<object>): string[] {
  return [...new Set(pair.flatMap(Object.keys))];
}

function changedKeys(pair: Pair<Readonly<Record<string, string>>>): string[] {
  return keysOfEither(pair).filter((key) => pair[0][key] !== pair[1][key]);
}

/** How the frames and captures behind an item differ. */
export function sourceDifferences(sets: Pair<Manifest>, item: string, isExact: boolean): string[] {
  const ids = both(sets, ({ figures }) => figures[item].frames);
  const [was, is] = both(ids, Object.keys);
  const agree = (role: string, i: number): boolean =>
    isExact ? role === is[i] : textsAgree(role, is[i], TOLERANCES.fitted);
  if (was.length !== is.length || !was.every(agree)) {
    return [
      `it was made from ${was.join(", ") || "no frame"}, and is from ${is.join(", ") || "none"}`,
    ];
  }
  const sentences = was.flatMap((role, i) => {
    const id = both(ids, (byRole) => Object.values(byRole)[i]);
    const frames = both(sets, ({ frames }, side) => frames[id[side]]);
    const captures = both(sets, ({ captures }, side) => captures[id[side]]);
    if (frames.every(Boolean)) return frameDifferences(sets, frames, isExact);
    if (captures.every(Boolean)) return captureDifferences(captures, isExact);
    return `its ${role} is of another kind`;
  });
  return [...new Set(sentences)];
}

function captureDifferences(captures: Pair<Citation>, isExact: boolean): string[] {
  // A planted capture was drawn by the adapter.
  const [was, is] = both(captures, (capture) => ({
    ...capture,
    files: capture.files.map((file) => isExact || !capture.planted ? file : file.name),
  }));
  if (hashOf(was) === hashOf(is)) return [];
  return [`the capture ${captures[1].files.map(({ name }) => name).join(", ")} has changed`];
}

function frameDifferences(
  sets: Pair<Manifest>,
  frames: Pair<FrameRecord>,
  isExact: boolean,
): string[] {
  const shaders = both(sets, ({ shaders }, side) => shaders[frames[side].shaders]);
  const textures = both(sets, ({ textures }, side) => textures[frames[side].textures]);
  const [was, is] = both(sets, ({ inputs }, side) => inputs[frames[side].inputs]);
  const sentences = [
    ...changedKeys(shaders).map((file) => `the shader ${file} has changed`),
    ...was.model === is.model ? [] : ["the model has changed"],
    ...was.materialFile?.contents === is.materialFile?.contents
      ? []
      : ["the material file has changed"],
  ];

  const edits = both(frames, ({ changes }) => changes.map(({ edit }) => edit));
  const differing = [...Array(Math.max(edits[0].length, edits[1].length)).keys()]
    .map((i) => both(edits, (list) => list[i] ?? "none")).filter(([a, b]) => a !== b);
  const changed = differing.find(([a, b]) =>
    isExact ? withoutHashes(a) !== withoutHashes(b) : !textsAgree(a, b, TOLERANCES.fitted)
  );
  if (changed) return [...sentences, `a change was “${changed[0]}”, and is “${changed[1]}”`];
  // A change that brings in what this adapter measured or baked alters the other hashes.
  if (!isExact && differing.length > 0) return sentences;
  return [
    ...sentences,
    ...changedKeys(textures).map((hash) =>
      `a texture has changed (${textures[1][hash] ?? textures[0][hash]})`
    ),
    ...frames[0].settings === frames[1].settings ? [] : ["a frame's settings have changed"],
  ];
}
