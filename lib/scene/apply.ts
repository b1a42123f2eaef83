import type { TextureBinding } from "../assets/model.ts";
import { checkTexture, describeTexture } from "../assets/texture.ts";
import { frozen, hashOf } from "../support/hash.ts";
import { memoByIdentity } from "../support/memo.ts";
import { unknownName } from "../support/names.ts";
import { homeOf } from "../wgsl/clone.ts";
import { nameOf } from "../wgsl/program.ts";
import { functionsOf } from "../wgsl/rewrite.ts";
import { iterationsIn, matchTerm, unknownTerm } from "../wgsl/terms.ts";
import { type Change, describeEdit, type Edit, type MaterialEdit } from "./change.ts";
import { type Material, parameterType, type ShaderEdit } from "./material.ts";
import { materialShader } from "./material_shader.ts";
import type { Pose } from "./pose.ts";
import { type Scene, selectParts } from "./scene.ts";

/** The scene after some changes, in order. An edit that matches nothing is an error. */
export function applyChanges(scene: Scene, ...changes: readonly Change[]): Scene {
  for (const change of changes) {
    if (!Array.isArray(change?.edits)) {
      throw new TypeError(
        `Cannot apply ${
          Deno.inspect(change, { depth: 0 })
        }: make a change with change.term(…) or its kin.`,
      );
    }
    for (const edit of change.edits) {
      const applied = {
        change: change.name,
        edit: describeEdit(edit),
        hash: hashOf(edit),
      };
      scene = frozen({
        ...scene,
        ...editedFields(scene, edit),
        history: [...scene.history, applied],
      });
    }
  }
  return scene;
}

function editedFields(scene: Scene, edit: Edit): Partial<Scene> {
  switch (edit.kind) {
    case "light":
    case "display":
      return { [edit.kind]: { ...scene[edit.kind], ...edit.fields } };
    case "camera": {
      const camera = { ...scene.camera, ...edit.fields };
      if (camera.position.some((x, axis) => x !== camera.target[axis])) return { camera };
      throw new RangeError("Cannot place the camera at its own target.");
    }
    case "size":
      return { size: edit.size };
    case "target":
      return { target: edit.format };
    case "pose":
      return { pose: editedPose(scene, edit.fields) };
  }

  const selected = selectParts(scene, edit.parts);
  const edited = memoByIdentity((material: Material) => editedMaterial(scene, material, edit));
  const parts = [...scene.parts];
  for (const index of selected) {
    parts[index] = {
      ...parts[index],
      material: edited(parts[index].material) ?? parts[index].material,
    };
  }
  const materials = selected.map((index) => scene.parts[index].material);
  if (!materials.some(edited)) {
    throw nothingMatches(scene, materials, edit as MaterialEdit & { target: string });
  }
  return { parts };
}

function editedPose({ model, pose }: Scene, { nodes = {}, morphs = {} }: Partial<Pose>): Pose {
  const nodeNames = model.nodes.map(({ name }) => name);
  const morphNames = model.meshes.flatMap((mesh) => mesh.morphs.map(({ name }) => name));
  for (const name of Object.keys(nodes)) {
    if (!nodeNames.includes(name)) throw unknownName("node", name, nodeNames);
  }
  for (const name of Object.keys(morphs)) {
    if (!morphNames.includes(name)) throw unknownName("morph target", name, morphNames);
  }
  const merged = Object.entries(nodes).map((
    [name, transform],
  ) => [name, { ...pose.nodes[name], ...transform }]);
  return {
    nodes: { ...pose.nodes, ...Object.fromEntries(merged) },
    morphs: { ...pose.morphs, ...morphs },
  };
}

/** Undefined if the material does not have the edit's target. */
function editedMaterial(
  scene: Scene,
  material: Material,
  edit: MaterialEdit,
): Material | undefined {
  if (edit.kind === "state") return { ...material, state: { ...material.state, ...edit.fields } };
  const { target } = edit;
  if (edit.kind !== "term" && !targetsIn(scene, material, edit).includes(target)) return undefined;

  const rebound = (fields: Partial<TextureBinding>): Material => (
    {
      ...material,
      slots: { ...material.slots, [target]: { ...material.slots[target], ...fields } },
    }
  );
  const rewritten = (shaderEdit: ShaderEdit, parameters = material.parameters): Material => {
    const result = frozen({ ...material, parameters, edits: [...material.edits, shaderEdit] });
    // Building the shader now reports a wrong expression where the change is applied.
    materialShader(scene.shaders, result);
    return result;
  };
  switch (edit.kind) {
    case "texture": {
      const { kind } = material.slots[target].texture;
      if (edit.texture.kind === kind) return rebound({ texture: edit.texture });
      const mend = kind === "cube"
        ? "Make one with cubeFromPanorama or stackTextures"
        : "Take layers with sliceTexture, or join them with stackTextures";
      throw new TypeError(
        `Cannot bind ${
          describeTexture(edit.texture)
        } to ${target}, which takes a ${kind} texture. ${mend}.`,
      );
    }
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
    case "parameter": {
      const [expected, given] = [material.parameters[target], edit.value].map(parameterType);
      if (expected !== given) {
        throw new TypeError(`Cannot set ${target} to a ${given}: it is a ${expected}.`);
      }
      return { ...material, parameters: { ...material.parameters, [target]: edit.value } };
    }
    case "function": {
      const named = functionsOf(materialShader(scene.shaders, material).program).filter((fn) =>
        nameOf(fn) === target
      );
      return rewritten({
        kind: "function",
        target,
        text: edit.text,
        homes: [...new Set(named.map(homeOf))],
      });
    }
    case "term": {
      const term = matchTerm(materialShader(scene.shaders, material).terms, target);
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
