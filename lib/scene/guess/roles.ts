// What each part is, from names, and from its colour where they leave it open.

import { vec2, vec3 } from "gl-matrix";
import type { Mesh, Model, ModelMaterial } from "../../assets/model.ts";
import { encodeSrgb } from "../../assets/srgb.ts";
import { texelsOf } from "../../assets/texture_tools.ts";
import { memoByIdentity } from "../../support/memo.ts";
import { WHITE_COLOR } from "../families/defaults.ts";
import { type Role, roleIn } from "./names.ts";

export interface PartRole {
  /** Undefined if nothing tells. */
  readonly role?: Exclude<Role, "body" | "head">;
  readonly reason: string;
}

/** The least share of skin colour that makes a part skin. A head may have its hair and eyes in it. */
const SKIN_SHARES = { body: 0.8, head: 0.15 };
const SAMPLED_SIDE = 128;
const SAMPLED_TRIANGLES = 2000;

export function roleOf(model: Model, part: number): PartRole {
  const mesh = model.meshes[part];
  const material = model.materials[mesh.material];
  const names = [["its material's name", material.name], ["its name", mesh.name]];
  // A material that several nodes share, as an atlas is, says less than each one's own name.
  const others = model.meshes.filter((other) => other !== mesh);
  const isOwnNode = !others.some(({ node }) => node === mesh.node);
  if (isOwnNode && others.some((other) => other.material === mesh.material)) names.reverse();

  const found = names.flatMap(([whose, name]) => {
    const said = roleIn(name);
    return said ? { role: said.role, reason: `${whose} has "${said.word}"` } : [];
  });
  const [first, second] = found;
  if (!first) return { reason: "no name says what it is" };
  if (first.role === "skin" && (second?.role === "face" || second?.role === "head")) {
    return { role: "face", reason: `${first.reason}, and ${second.reason}` };
  }
  if (first.role !== "body" && first.role !== "head") return first as PartRole;
  // A limb is whatever covers it.
  if (second && second.role !== "body" && second.role !== "head") {
    if (second.role === "clothing" || first.role === "body") return second as PartRole;
  }
  const share = skinShare(mesh, material);
  const measured = `${Math.round(100 * share)}% of it has the colour of skin`;
  return share < SKIN_SHARES[first.role]
    ? { reason: `${first.reason}, but only ${measured}` }
    : { role: first.role === "head" ? "face" : "skin", reason: `${first.reason}, and ${measured}` };
}

/** From pale to dark, skin is a weak or middling orange. The colour is sRGB-encoded. */
function isSkinColor([red, green, blue]: number[]): boolean {
  const spread = red - Math.min(green, blue);
  const hue = 60 * (green - blue) / spread;
  return red > 0.2 && spread > 0.04 * red && spread < 0.7 * red && hue > -10 && hue < 45;
}

const smallTexels = memoByIdentity((texture: typeof WHITE_COLOR.texture) => {
  const fits = texture.levels.findIndex(({ width }) => width <= SAMPLED_SIDE);
  return texelsOf(texture, { mip: fits < 0 ? texture.levels.length - 1 : fits });
});

/** By area, from the base colour at the middles of its triangles. */
function skinShare(mesh: Mesh, { maps: { base = WHITE_COLOR }, baseColor }: ModelMaterial): number {
  const { width, height, data } = smallTexels(base.texture);
  const uvs = base.uvSet ? mesh.uv1 : mesh.uv0;
  const step = 3 * Math.ceil(mesh.indices.length / 3 / SAMPLED_TRIANGLES);
  let [skin, all] = [0, 0];
  for (let at = 0; at < mesh.indices.length; at += step) {
    const corners = [...mesh.indices.subarray(at, at + 3)];
    const mean = (values: Float32Array, size: number, k: number): number =>
      corners.reduce((sum, vertex) => sum + values[size * vertex + k] / 3, 0);
    const [u, v] = vec2.transformMat2d([], [mean(uvs, 2, 0), mean(uvs, 2, 1)], base.transform);
    const [x, y] = [(u - Math.floor(u)) * width, (v - Math.floor(v)) * height].map(Math.floor);
    const color = [0, 1, 2].map((k) =>
      encodeSrgb(data[4 * (y * width + x) + k] * baseColor[k] * mean(mesh.colors, 4, k))
    );
    const [a, b, c] = corners.map((vertex) => mesh.positions.subarray(3 * vertex, 3 * vertex + 3));
    const area = vec3.length(vec3.cross([], vec3.sub([], b, a), vec3.sub([], c, a)));
    all += area;
    if (isSkinColor(color)) skin += area;
  }
  return skin / all || 0;
}
