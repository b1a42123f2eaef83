import { MAPPING_DEFAULTS, type TextureBinding } from "../assets/binding.ts";
import { checkTexture } from "../assets/texture.ts";
import { frozen } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { entryNamed, unknownName } from "../support/names.ts";
import { homeOf } from "../wgsl/clone.ts";
import type { ShaderFiles } from "../wgsl/modules.ts";
import { nameOf } from "../wgsl/program.ts";
import { functionsOf } from "../wgsl/rewrite.ts";
import { iterationsIn, matchTerm, unknownTerm } from "../wgsl/terms.ts";
import type { MaterialEdit, PartOptions } from "./edit.ts";
import { wornBy } from "./keeping.ts";
import { checkParameter, checkSlotTexture, type Material, type ShaderEdit } from "./material.ts";
import { materialShader } from "./material_shader.ts";
import { selectParts } from "./parts.ts";
import { nodeNamed } from "./posing.ts";
import type { Scene } from "./scene.ts";

/** The scene's parts after an edit to their materials. */
export function editedMaterials(scene: Scene, edit: MaterialEdit & PartOptions): Partial<Scene> {
  // A surface's material on a shell or a stamp would only cover the surface.
  const isForSurfaces = edit.kind === "material" && edit.parts === undefined;
  const selected = selectParts(scene, edit.parts)
    .filter((index) => !isForSurfaces || scene.model.meshes[index].copy?.isAlike !== false);
  const edited = memoByIdentity((material: Material) => editedMaterial(scene, material, edit));
  const parts = [...scene.parts];
  for (const index of selected) {
    const { material: before, ownState } = parts[index];
    const material = wornBy(scene.model, index, edited(before) ?? before, before);
    // An edit that reaches a redraw through its part leaves what makes it a redraw as it is.
    const isWithHost = ownState && selected.includes(scene.model.meshes[index].copy!.of);
    parts[index] = isWithHost
      ? { ...parts[index], material: { ...material, state: { ...material.state, ...ownState } } }
      : {
        ...parts[index],
        material,
        ...ownState && edit.kind === "state" && { ownState: { ...ownState, ...edit.fields } },
      };
  }
  const materials = selected.map((index) => scene.parts[index].material);
  if (!materials.some(edited)) {
    throw nothingMatches(scene, materials, edit as MaterialEdit & { target: string });
  }
  return { parts };
}

/** Undefined if the material does not have the edit's target. */
function editedMaterial(
  scene: Scene,
  material: Material,
  edit: MaterialEdit,
): Material | undefined {
  if (edit.kind === "state") return { ...material, state: { ...material.state, ...edit.fields } };
  if (edit.kind === "bone" || edit.kind === "material") {
    const replacement = edit.kind === "bone"
      ? { ...material, bone: edit.name }
      : typeof edit.material === "string"
      ? entryNamed("material", edit.material, scene.presets.materials)
      : edit.material;
    if (replacement.bone !== undefined) nodeNamed(scene.model, replacement.bone);
    return replacement;
  }
  if (edit.kind === "term" || edit.kind === "function") {
    return editedShader(scene.shaders, material, edit);
  }
  const { target } = edit;
  if (!targetsIn(scene, material, edit).includes(target)) return undefined;

  const rebound = (fields: Partial<TextureBinding>): Material => (
    {
      ...material,
      slots: { ...material.slots, [target]: { ...material.slots[target], ...fields } },
    }
  );
  switch (edit.kind) {
    case "texture":
      return rebound({
        texture: checkSlotTexture(material, target, edit.texture),
        ...repacking(material.slots[target], edit),
      });
    case "mapping":
      return rebound({ ...edit.fields, ...edit.fields.channels && { isModelPacked: undefined } });
    case "view":
    case "axes": {
      const fields = edit.kind === "view" ? { view: edit.view } : { axes: edit.axes };
      return rebound({
        texture: checkTexture(
          { ...material.slots[target].texture, ...fields },
          `change the ${edit.kind} of ${target}`,
        ),
      });
    }
    case "sampler":
      return rebound({ sampler: { ...material.slots[target].sampler, ...edit.fields } });
    case "parameter":
      return {
        ...material,
        parameters: {
          ...material.parameters,
          [target]: checkParameter(material, target, edit.value),
        },
      };
  }
}

/** A material with a term or a function replaced. Undefined if it has none of that name. */
export function editedShader(
  shaders: ShaderFiles,
  material: Material,
  edit: MaterialEdit & { kind: "term" | "function" },
): Material | undefined {
  const { target } = edit;
  const rewritten = (shaderEdit: ShaderEdit, parameters = material.parameters): Material => {
    const result = frozen({ ...material, parameters, edits: [...material.edits, shaderEdit] });
    // Building the shader now reports a wrong expression where the change is applied.
    materialShader(shaders, result);
    return result;
  };
  switch (edit.kind) {
    case "function": {
      const named = functionsOf(materialShader(shaders, material).program).filter((fn) =>
        nameOf(fn) === target
      );
      if (named.length === 0) return undefined;
      return rewritten({
        kind: "function",
        target,
        text: edit.text,
        homes: [...new Set(named.map(homeOf))],
      });
    }
    case "term": {
      const term = matchTerm(materialShader(shaders, material).terms, target);
      if (!term) return undefined;
      if (iterationsIn(target).length > 0) {
        throw new RangeError(
          `Cannot change ${target} in one iteration only. Name it with [i], and use select.`,
        );
      }
      const promoted = Object.keys(edit.parameters);
      const taken = promoted.find((name) => Object.hasOwn(material.parameters, name));
      if (taken) {
        throw new RangeError(
          `Cannot add the parameter ${taken}: it exists. Write parameters.${taken} to use it.`,
        );
      }
      return rewritten({
        kind: "term",
        target: term.address,
        expression: edit.expression,
        promoted,
      }, {
        ...material.parameters,
        ...edit.parameters,
      });
    }
  }
}

/** Either guess would misread some textures without a word. */
function repacking(
  { isModelPacked }: TextureBinding,
  { target, packing }: MaterialEdit & { kind: "texture" },
): Partial<TextureBinding> {
  if (!isModelPacked || packing === "model") return {};
  if (packing) return { channels: MAPPING_DEFAULTS.channels, isModelPacked: undefined };
  throw new RangeError(
    `Cannot bind another texture to ${target}, which unpacks the channels of a glTF map. ` +
      'Give { packing: "model" } if it is packed as glTF packs it, or { packing: "family" }.',
  );
}

function targetsIn(scene: Scene, material: Material, { kind }: MaterialEdit): string[] {
  if (kind === "function") {
    return functionsOf(materialShader(scene.shaders, material).program).map(nameOf);
  }
  return Object.keys(kind === "parameter" ? material.parameters : material.slots);
}

function nothingMatches(
  scene: Scene,
  materials: Material[],
  edit: MaterialEdit & { target: string },
): RangeError {
  if (edit.kind === "term") {
    return unknownTerm(
      materials.flatMap((material) => materialShader(scene.shaders, material).terms),
      edit.target,
    );
  }
  const kind = edit.kind === "function" || edit.kind === "parameter" ? edit.kind : "slot";
  return unknownName(
    kind,
    edit.target,
    materials.flatMap((material) => targetsIn(scene, material, edit)),
  );
}
