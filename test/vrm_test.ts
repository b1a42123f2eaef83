import assert from "node:assert/strict";
import { applyChanges, change, completeMesh, type Scene } from "@twinshade/lab";
import { painted, writeAvatar } from "./support/avatar.ts";
import { assertNear, inTempFolder, lab, pixel, quad, termAt } from "./support/lab.ts";
import { valuesOf } from "./support/materials.ts";
import { ball } from "./support/shapes.ts";

const SIZE = { size: [64, 64] } as const;
const FRONT = change.camera({ position: [0, 0, 1], target: [0, 0, 0], fieldOfView: 90 });
const lightAt = (NoL: number) =>
  change.light({ direction: [Math.sqrt(1 - NoL * NoL), 0, NoL], intensity: 1 });
const mtoon = (name: string, fields: object, more: object = {}) =>
  painted(name, [0.8, 0.8, 0.8], { extensions: { VRMC_materials_mtoon: fields }, ...more });
const partOf = (scene: Scene, name: string) =>
  scene.parts.find((part) => part.name === name)!.material;

Deno.test("MToon blends its two colours over the stated span, adds its rim and emission, and ignores vertex colours", () =>
  inTempFolder(async (folder) => {
    const material = mtoon("plain", {
      shadeColorFactor: [0.2, 0.4, 0],
      shadingShiftFactor: -0.5,
      shadingShiftTexture: { index: 0, scale: 0.25 },
      shadingToonyFactor: 0.8,
      parametricRimColorFactor: [1, 0, 0],
      parametricRimLiftFactor: 0.5,
      parametricRimFresnelPowerFactor: 2,
      matcapTexture: { index: 0 },
      matcapFactor: [0, 1, 0],
      uvAnimationScrollXSpeedFactor: 1,
    }, { emissiveFactor: [0, 0, 0.5] });
    const card = quad("card", {}, { colors: new Float32Array(16).fill(0.25) });
    const scene = await lab.load(await writeAvatar(`${folder}/a.vrm`, [[card, material]]), SIZE);
    assert.deepEqual(scene.model.notes, ["The UV animation of plain is drawn at its start."]);
    // The shift is −0.5 + 0.8 · 0.25, so the span of n·l is 0.1 to 0.5.
    for (const [NoL, opening] of [[0.05, 0], [0.2, 0.25], [0.6, 1]]) {
      const frame = await lab.render(scene, FRONT, lightAt(NoL));
      assertNear(await termAt(frame, 31, 30, "mtoon.opening"), [opening], 1e-4);
    }
    const frame = await lab.render(scene, FRONT, lightAt(0.2));
    const [sky, diffuse] = await Promise.all(
      ["environment", "diffuse"].map((term) => termAt(frame, 31, 30, `mtoon.${term}`)),
    );
    assertNear(diffuse.map((x, i) => x / sky[i] / 0.96), [0.35, 0.5, 0.2], 1e-4);
    assertNear(await termAt(frame, 31, 30, "mtoon.sheen", 3e-3), [0.25, 0.13287, 0], 2e-3);
    assertNear(await termAt(frame, 31, 30, "mtoon.emission"), [0, 0, 0.5]);
    assert(scene.model.meshes[0].colors.every((value) => value === 1));
  }));

Deno.test("a named part keeps MToon's shade colour and terminator in its own family", () =>
  inTempFolder(async (folder) => {
    const fields = { shadeColorFactor: [0.4, 0.2, 0.6], shadingShiftFactor: -0.4 };
    for (const [name, family] of [["Body_00_SKIN", "skin"], ["Hair_00_HAIR", "hair"]]) {
      const path = await writeAvatar(`${folder}/a.vrm`, [[quad("card"), mtoon(name, fields)]]);
      const scene = await lab.load(path, SIZE);
      const [shaded, lit] = await Promise.all(
        [0.25, 0.55].map(async (NoL) =>
          termAt(await lab.render(scene, FRONT, lightAt(NoL)), 31, 30, "twoTones.between", 5e-3)
        ),
      );
      assertNear(shaded.map((x) => x / 0.96), [0.4, 0.2, 0.6], 5e-3, family);
      assertNear(lit.map((x) => x / 0.96), [0.8, 0.8, 0.8], 5e-3, family);
    }
  }));

Deno.test("VRM 0.x is turned to face +Z, and its colours, span, offsets and widths are converted", () =>
  inTempFolder(async (folder) => {
    const front = quad("card", { x: -0.5, half: 0.4 });
    const turned = (values: Float32Array) => values.map((x, i) => i % 3 === 1 ? x : -x);
    const card = completeMesh({
      ...front,
      positions: turned(front.positions),
      normals: turned(front.normals),
    });
    const path = await writeAvatar(`${folder}/a.vrm`, [[card, painted("plain")]], {
      extensionsUsed: ["VRM"],
      extensions: {
        VRM: {
          humanoid: { humanBones: [{ bone: "hips", node: -1 }, { bone: "head", node: 0 }] },
          materialProperties: [{
            shader: "VRM/MToon",
            floatProperties: {
              _ShadeShift: 0.2,
              _ShadeToony: 0.5,
              _OutlineWidthMode: 1,
              _OutlineWidth: 0.3,
              _BlendMode: 1,
              _Cutoff: 0.25,
              _CullMode: 2,
            },
            vectorProperties: {
              _Color: [0.5, 1, 1, 0.5],
              _ShadeColor: [0, 0.5, 0, 1],
              _OutlineColor: [0, 0, 0.5, 1],
              _MainTex: [0.1, 0.2, 2, 0.5],
            },
            textureProperties: { _MainTex: 0, _OutlineWidthTexture: 0 },
          }],
        },
      },
    });
    const scene = await lab.load(path, SIZE);
    assert.equal(scene.model.nodes[scene.model.head!].name, "skull");
    const { parameters, slots, state } = partOf(scene, "card");
    assertNear([parameters.tint, parameters.opacity], [0.21404, 1, 1, 0.5], 1e-5);
    assertNear(parameters.shadeTint, [0, 0.21404, 0], 1e-5);
    assertNear(slots.base.transform, [2, 0, 0, 0.5, 0.1, 0.3]);
    assert.deepEqual([state.alpha, state.cutoff], ["mask", 0.25]);
    const shell = partOf(scene, "card outline");
    assertNear([shell.parameters.width, shell.parameters.tint], [0.003, 0, 0, 0.21404], 1e-5);
    assert.equal(shell.slots.mask.channels[0], "r");
    // Its span of n·l runs from the shift to halfway from there to 1.
    for (const [NoL, opening] of [[0.2, 0], [0.3, 0.25], [0.6, 1]]) {
      const frame = await lab.render(scene, FRONT, lightAt(NoL));
      assertNear(await termAt(frame, 14, 30, "mtoon.opening"), [opening], 1e-4);
      assert.equal((await pixel(frame, 50, 30))[3], 0);
    }
  }));

Deno.test("an MToon outline on screen is its share of the height from any distance", () =>
  inTempFolder(async (folder) => {
    const material = mtoon("plain", {
      outlineWidthMode: "screenCoordinates",
      outlineWidthFactor: 0.05,
      outlineColorFactor: [1, 0.5, 0],
      outlineLightingMixFactor: 0.5,
    });
    const path = await writeAvatar(`${folder}/a.vrm`, [[ball("ball", { rings: 12 }), material]]);
    const scene = applyChanges(await lab.load(path, SIZE), FRONT);
    for (const z of [1.5, 3]) {
      const frame = await lab.render(scene, change.camera({ position: [0, 0, z] }));
      assertNear((await valuesOf(frame, "outlineShell.pixels"))[0], 3.2, 1e-4);
      assertNear((await valuesOf(frame, "outline.ink"))[0], [0.9, 0.45, 0], 1e-4);
    }
  }));

Deno.test("a VRM that is cut short, or whose material is malformed, is an error that says so", () =>
  inTempFolder(async (folder) => {
    const write = (fields: object) =>
      writeAvatar(`${folder}/a.vrm`, [[quad("card"), mtoon("plain", fields)]]);
    await assert.rejects(
      lab.load(await write({ shadeColorFactor: "red" })),
      /a.vrm: Cannot read plain.*shadeColorFactor/s,
    );
    await assert.rejects(
      lab.load(await write({ matcapTexture: { index: 3 } })),
      /texture 3 is missing/,
    );
    for (const length of [-8, 100]) {
      const path = await write({});
      await Deno.writeFile(path, (await Deno.readFile(path)).subarray(0, length));
      await assert.rejects(lab.load(path), /a.vrm: it is cut short/);
    }
  }));
