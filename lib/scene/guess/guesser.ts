// A stylized look for what no material file describes.

import { mat4, vec3 } from "gl-matrix";
import type { Model, ModelMaterial, Vec3 } from "../../assets/model.ts";
import { memoByIdentity, RecentResults } from "../../support/memo.ts";
import type { Camera } from "../camera.ts";
import type { FamilyName } from "../families/mod.ts";
import { type Material, overlaid } from "../material.ts";
import { boundsOf, poseModel } from "../pose.ts";
import { type Completion, plainCompletions } from "./completions.ts";
import { bakeFaceMaps } from "./face_maps.ts";
import { boneFor, headBone, originOf, touching } from "./head.ts";
import { type HeadShape, headShape } from "./head_shape.ts";
import { mtoonOutline, plainOutline } from "./outlines.ts";
import { type PartRole, roleOf } from "./roles.ts";

/** One thing that was guessed about a part. */
export interface Guess {
  readonly part: string;
  readonly about: string;
  readonly guess: string;
  readonly reason: string;
}

const FAMILY_OF_ROLE: Partial<Record<NonNullable<PartRole["role"]>, FamilyName>> = {
  face: "face",
  skin: "skin",
  hair: "hair",
  eye: "simpleEye",
  brow: "simpleEye",
  mouth: "simpleEye",
};

/** Guesses about one model's parts, and keeps the reason for each. */
export class Guesser {
  readonly guesses: Guess[] = [];
  readonly #roles: PartRole[];
  readonly #families: FamilyName[];
  readonly #faces: number[];
  readonly #bounds: { min: number[]; max: number[] };
  readonly #shapes = new RecentResults<HeadShape | undefined>(Infinity);
  readonly #baked = memoByIdentity((_: HeadShape) =>
    new RecentResults<ReturnType<typeof bakeFaceMaps>>(Infinity)
  );

  /** `stated` has the family of each part for which the material file gives one. */
  constructor(private readonly model: Model, stated: readonly (string | undefined)[]) {
    this.#roles = model.meshes.map((_, part) => roleOf(model, part));
    this.#families = this.#roles.map(({ role }, part) =>
      FAMILY_OF_ROLE[role!] ?? (this.#source(part).mtoon ? "mtoon" : "cloth")
    );
    this.#faces = [...model.meshes.keys()]
      .filter((part) => (stated[part] ?? this.#families[part]) === "face");
    this.#bounds = boundsOf(poseModel(model).hulls, mat4.create())!;
  }

  #source(part: number): ModelMaterial {
    return this.model.materials[this.model.meshes[part].material];
  }

  #note(part: number, about: string, guess: string, reason: string): void {
    this.guesses.push({ part: this.model.meshes[part].name, about, guess, reason });
  }

  /** A face may be in several parts, and a model may have several faces. */
  #shapeAt(face: number): HeadShape | undefined {
    const parts = touching(this.model, face, this.#faces);
    return this.#shapes.get(parts.join(), () => headShape(this.model, parts));
  }

  family(part: number): FamilyName {
    const [family, { reason }] = [this.#families[part], this.#roles[part]];
    this.#note(part, "family", family, family === "mtoon" ? `it is MToon, and ${reason}` : reason);
    return family;
  }

  /** What a family needs and the model lacks. `given` are the slots that the material file fills. */
  complete(part: number, family: string, start: Material, given: readonly string[]): Material {
    const completions = [
      ...family === "face" || family === "hair" ? this.#onHead(part, family) : [],
      ...plainCompletions(family, start, this.#source(part), this.#roles[part].role),
    ].filter(({ overlay, unless = Object.keys(overlay.slots ?? {}) }) =>
      !unless.some((slot) => given.includes(slot))
    );
    for (const { about, guess, reason } of completions) this.#note(part, about, guess, reason);
    return completions.map(({ overlay }) => overlay).reduce(overlaid, start);
  }

  #onHead(part: number, family: "face" | "hair"): Completion[] {
    const { node, reason } = boneFor(this.model, part);
    const bone = this.model.nodes[node].name;
    const onBone = { about: "bone", guess: bone, reason, overlay: { bone } };
    const shape = family === "face" && this.#shapeAt(part);
    if (!shape) return [onBone];
    const centre = vec3.sub([], shape.centre, originOf(this.model, node)) as number[];
    const edge = -(this.#source(part).mtoon?.shift ?? 0);
    const baked = this.#baked(shape).get(String(edge), () => bakeFaceMaps(shape, edge));
    return [
      { ...onBone, overlay: { bone, parameters: { centre } } },
      // Apart, since a field of the user's own would not show under the family's default control map.
      ...Object.entries(baked).map(([slot, map]) => ({
        about: slot,
        guess: "baked from the head, and wrapped round it",
        reason: `the model has no such map. For one on its UVs, set ${slot}Wrap to 0`,
        overlay: { slots: { [slot]: map }, parameters: { [`${slot}Wrap`]: shape.height } },
      })),
    ];
  }

  /** A part's outline shell, if it should have one. */
  outline(part: number): Material | undefined {
    const source = this.#source(part);
    const { role } = this.#roles[part];
    if (source.mtoon) {
      const { outline } = source.mtoon;
      this.#note(part, "outline", outline ? "MToon's" : "none", "its MToon material says so");
      return outline && mtoonOutline(source, outline);
    }
    if (this.#faces.length === 0 && !headBone(this.model)) return undefined;
    const objection = source.alpha === "blend"
      ? "it is blended"
      : ["eye", "brow", "mouth", "cornea"].includes(role!) && "it lies within the face";
    if (objection) return void this.#note(part, "outline", "none", objection);
    this.#note(part, "outline", "a dark shade of its colour", "the model has a head");
    const { min, max } = this.#bounds;
    return plainOutline(source, max[1] - min[1], role === "face" || role === "skin");
  }

  /** A close-up named `face`, if the model has a head. */
  cameras(): Record<string, Camera> {
    const head = (this.#faces.length > 0 && this.#shapeAt(this.#faces[0])) || this.#aboveHeadBone();
    if (!head || head.height <= 0) return {};
    const position = vec3.scaleAndAdd([], head.centre, [0.2, 0.05, 1], 4.5 * head.height);
    return {
      face: { position: position as unknown as Vec3, target: head.centre, fieldOfView: 20 },
    };
  }

  #aboveHeadBone(): Pick<HeadShape, "centre" | "height"> | undefined {
    const bone = headBone(this.model);
    if (!bone) return undefined;
    const [x, y, z] = originOf(this.model, bone.node);
    const height = this.#bounds.max[1] - y;
    return { centre: [x, y + height / 3, z], height };
  }
}
