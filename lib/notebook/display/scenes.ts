// Scenes, and the values that they are made of.

import { MAPPING_DEFAULTS, type TextureBinding } from "../../assets/binding.ts";
import type { Mesh, Model, ModelMaterial } from "../../assets/model.ts";
import { SAMPLER_DEFAULTS } from "../../assets/sampler.ts";
import { describeTexture } from "../../assets/texture.ts";
import { displayNote } from "../../figures/frame_figure.ts";
import { editedFilesNote } from "../../scene/edited_files.ts";
import { familyLabel } from "../../scene/families/mod.ts";
import type { Material } from "../../scene/material.ts";
import { changedFields } from "../../scene/material_file/entries.ts";
import { STATE_DEFAULTS } from "../../scene/render_state.ts";
import type { Scene } from "../../scene/scene.ts";
import { filesOf } from "../../scene/shader_source.ts";
import { type Block, type Blocks, folded, paragraph, titled } from "./blocks.ts";
import { listing } from "./changes.ts";
import { facts, rowGrid } from "./table.ts";
import { counted, valueText } from "./values.ts";

/** A list that is longer starts folded. */
const MOST_OPEN = 12;

const trianglesOf = ({ indices }: Mesh): number => indices.length / 3;
const verticesOf = ({ positions }: Mesh): number => positions.length / 3;

function triangleCount({ meshes }: Model): string {
  return counted(
    meshes.reduce((sum, mesh) => sum + (mesh.copy ? 0 : trianglesOf(mesh)), 0),
    "triangle",
  );
}

/** Such as `wrapU clamp-to-edge, bias 1`. */
function listed(fields: object = {}): string | undefined {
  return Object.entries(fields).map(([name, value]) => `${name} ${valueText(value)}`).join(", ") ||
    undefined;
}

function namesIn(record: object): string | undefined {
  return Object.keys(record).join(", ") || undefined;
}

function section(noun: string, rows: readonly object[], many?: string): Block | false {
  return rows.length > 0 &&
    folded(counted(rows.length, noun, many), [rowGrid(rows)], rows.length <= MOST_OPEN);
}

export function sceneLine({ model, parts, size, history }: Scene): string {
  const edits = history.length > 0 ? `, ${counted(history.length, "edit")}` : "";
  return `Scene: ${counted(parts.length, "part")}, ${triangleCount(model)}, ${
    size.join("×")
  }${edits}`;
}

export function sceneBlocks(scene: Scene): Blocks {
  const { model, parts, light, pose, presets, history, origins } = scene;
  const families = Map.groupBy(parts, ({ material }) => familyLabel(material));
  const posed = [...Object.keys(pose.nodes), ...Object.keys(pose.morphs)];
  return [
    titled(sceneLine(scene)),
    ...[...editedFilesNote([scene]), ...model.notes].map(paragraph),
    facts({
      families: [...families].map(([name, { length }]) => `${name} (${length})`).join(", "),
      camera: listed(scene.camera),
      light: listed({ direction: light.direction, intensity: light.intensity }),
      "light color": light.color,
      "local lights": namesIn(scene.localLights),
      posed: posed.length > 0 ? posed : undefined,
      target: scene.target,
      display: displayNote(scene.display),
      "named cameras": namesIn(presets.cameras),
      "named rigs": namesIn(presets.rigs),
      "named materials": namesIn(presets.materials),
      animations: model.animations.map(({ name }) => name).join(", ") || undefined,
    }),
    section(
      "part",
      parts.map(({ name, materialName, material }, i) => ({
        part: name,
        material: materialName,
        family: familyLabel(material),
        triangles: trianglesOf(model.meshes[i]),
        state: listed(changedFields(material.state, STATE_DEFAULTS)),
      })),
    ),
    section(
      "edit",
      history.map(({ change, edit }) => ({ edit, group: change === edit ? null : change })),
    ),
    section("guess", origins.guesses, "guesses"),
  ];
}

export function modelLine(model: Model): string {
  const { meshes, nodes } = model;
  return `Model: ${counted(meshes.length, "mesh", "meshes")}, ${triangleCount(model)}, ${
    counted(nodes.length, "node")
  }`;
}

export function modelBlocks(model: Model): Blocks {
  const { meshes, materials, nodes, animations, notes } = model;
  return [
    titled(modelLine(model)),
    ...notes.map(paragraph),
    section(
      "mesh",
      meshes.map((mesh) => ({
        mesh: mesh.name,
        material: materials[mesh.material].name,
        node: nodes[mesh.node].name,
        triangles: trianglesOf(mesh),
        vertices: verticesOf(mesh),
        skinned: mesh.skin !== undefined,
        morphs: mesh.morphs.length,
        "copy of": mesh.copy && meshes[mesh.copy.of].name,
      })),
      "meshes",
    ),
    section("material", materials.map(modelMaterialRow)),
    section(
      "node",
      nodes.map(({ name, parent, ...transform }) => (
        { node: name, parent: nodes[parent]?.name, ...transform }
      )),
    ),
    section(
      "animation",
      animations.map(({ name, duration, tracks }) => (
        { animation: name, seconds: duration, tracks: tracks.length }
      )),
    ),
  ];
}

function modelMaterialRow(
  { name, baseColor, metallic, roughness, alpha, maps }: ModelMaterial,
): object {
  return { material: name, baseColor, metallic, roughness, alpha, maps: namesIn(maps) };
}

export function meshLine(mesh: Mesh): string {
  return `Mesh: ${mesh.name}, ${counted(trianglesOf(mesh), "triangle")}, ${
    counted(verticesOf(mesh), "vertex", "vertices")
  }`;
}

export function meshBlocks(mesh: Mesh): Blocks {
  const remarks = {
    tangents: mesh.hasMadeTangents && "made from its UVs",
    uv1: mesh.lacksUv1 && "uv0 stands in",
  } as Record<string, string | undefined>;
  const attributes = [
    "positions",
    "normals",
    "tangents",
    "uv0",
    "uv1",
    "colors",
    "joints",
    "weights",
  ] as const;
  const rows = attributes.filter((name) => mesh[name].length > 0).map((attribute) => {
    const size = mesh[attribute].length / verticesOf(mesh);
    const [min, max] = [Array(size).fill(Infinity), Array(size).fill(-Infinity)];
    mesh[attribute].forEach((value, i) => {
      min[i % size] = Math.min(min[i % size], value);
      max[i % size] = Math.max(max[i % size], value);
    });
    return { attribute, min, max, note: remarks[attribute] || null };
  });
  const morphs = mesh.morphs.map(({ name, weight }) => ({ morph: name, weight }));
  return [titled(meshLine(mesh)), rowGrid(rows), section("morph", morphs)];
}

export function materialLine(material: Material): string {
  const { slots, parameters, edits } = material;
  return `Material: ${
    [
      familyLabel(material),
      counted(Object.keys(slots).length, "slot"),
      counted(Object.keys(parameters).length, "parameter"),
      ...edits.length > 0 ? [counted(edits.length, "edit")] : [],
    ].join(", ")
  }`;
}

export function materialBlocks(material: Material): Blocks {
  const { shade, coverage, displace, targets, bone, slots, parameters, state, source } = material;
  const kept = Object.values(material.keeps ?? {}).flat();
  return [
    titled(materialLine(material)),
    facts({
      shade,
      coverage,
      displace,
      targets,
      bone,
      "taken from each part": kept.join(", ") || undefined,
    }),
    folded("Slots", [rowGrid(
      Object.entries(slots).map(([slot, binding]) => (
        { slot, texture: describeTexture(binding.texture), ...bindingSettings(binding) }
      )),
    )], true),
    folded("Parameters", [facts(parameters)], true),
    folded(`State: ${listed(changedFields(state, STATE_DEFAULTS)) ?? "the default"}`, [
      facts(state),
    ]),
    section(
      "edit",
      material.edits.map((edit) => (
        {
          edit: `${edit.kind} ${edit.target}`,
          WGSL: edit.kind === "term" ? edit.expression : edit.text,
        }
      )),
    ),
    ...Object.entries(source ? filesOf(source) : {}).map(([name, text]) =>
      folded(`WGSL of ${name}`, [listing(text.trimEnd().split(/\r?\n/).map((line) => ` ${line}`))])
    ),
  ];
}

/** Where a binding departs from the defaults. */
export function bindingSettings(
  { texture: _, isModelPacked: __, sampler, ...mapping }: TextureBinding,
): Record<"sampler" | "mapping", string> {
  return {
    sampler: listed(changedFields(sampler, SAMPLER_DEFAULTS)) ?? "default",
    mapping: listed(changedFields(mapping, MAPPING_DEFAULTS)) ?? "default",
  };
}
