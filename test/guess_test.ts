import assert from "node:assert/strict";
import {
  applyChanges,
  change,
  encodeTexture,
  FAMILIES,
  type Frame,
  type LoadOptions,
  type Scene,
} from "@twinshade/lab";
import { roleIn } from "../lib/scene/guess/names.ts";
import { painted, type Piece, writeAvatar } from "./support/avatar.ts";
import { assertNear, inTempFolder, lab, quad, termAt, texture } from "./support/lab.ts";
import { ball } from "./support/shapes.ts";

const SKIN = [0.8, 0.5, 0.35];
const FRONT = change.camera({ position: [0, 0, 8], target: [0, 0, 0], fieldOfView: 8 });
const TEXTURED = { pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } };
const head = ball("Head", { radius: 0.5, rings: 16 });
const PIECES: Piece[] = [
  // As with a palette texture, its UVs say nothing of where a point is.
  [{ ...head, uv0: head.uv0.map(() => 0.5) }, painted("atlas", SKIN)],
  [quad("Eyebrows", { y: 0.4, z: 0.6, half: 0.03 }), painted("atlas", SKIN)],
  [ball("bun", { x: 0.5, y: 0.5, z: -0.5, radius: 0.1, rings: 4 }), painted("髪", SKIN, TEXTURED)],
  [quad("Arm", { x: -0.5, y: -0.5, half: 0.05 }), painted("atlas", SKIN)],
  [quad("Body", { x: 0.5, y: -0.5, half: 0.05 }), painted("blue", [0.1, 0.2, 0.8])],
];

type Load = (file?: object, options?: LoadOptions) => Promise<Scene>;
const withAvatar = (use: (load: Load, folder: string) => Promise<void>) =>
  inTempFolder(async (folder) => {
    const path = await writeAvatar(`${folder}/doll.glb`, PIECES);
    await use(async (file, options) => {
      const materialFile = `${folder}/mine.json`;
      if (file) await Deno.writeTextFile(materialFile, JSON.stringify({ version: 1, ...file }));
      return lab.load(path, { size: [64, 64], ...file && { materialFile }, ...options });
    }, folder);
  });

const traced = (scene: Scene, part: string, setting: string) =>
  (lab.trace(scene, part).objects() as Record<string, string | null>[])
    .find((row) => row.part === part && row.setting === setting)!;
const familiesOf = (scene: Scene) =>
  Object.fromEntries(scene.parts.map(({ name }) => [name, traced(scene, name, "family").value]));
const pixelsOf = async (frame: Promise<Frame>) => (await (await frame).linear()).data;

Deno.test("names give roles by whole words, in English and Japanese", () => {
  const names = {
    face: ["N00_000_00_Face_00_SKIN (Instance)", "顔", "ＦＡＣＥ", "face01"],
    skin: ["N00_000_00_Body_00_SKIN", "肌", "素体"],
    hair: ["N00_000_00_HairBack_00_HAIR", "前髪", "char:hair_mat", "ﾍｱ", "Bangs"],
    eye: ["N00_000_00_EyeIris_00_EYE", "EyeHighlight", "白目", "瞳"],
    brow: ["N00_000_00_FaceBrow_00_FACE", "FaceEyeline", "eyelashes", "Eye_Brow", "眉毛"],
    mouth: ["N00_000_00_FaceMouth_00_FACE", "teeth"],
    clothing: ["hairtie_mat", "Hair_Tie", "HairPin", "髪飾り", "眼鏡", "Tops_01_CLOTH", "手袋"],
    cornea: ["eyes_outer"],
    none: ["chair", "surface", "brown", "flash", "Armature", "Material.001", "gear"],
  };
  for (const [role, list] of Object.entries(names)) {
    for (const name of list) assert.equal(roleIn(name)?.role ?? "none", role, name);
  }
});

Deno.test("a bare model gets families and outlines, each with its reason, unless guessing is off", () =>
  withAvatar(async (load) => {
    const scene = await load();
    assert.deepEqual(familiesOf(scene), {
      Head: "face",
      Eyebrows: "simpleEye",
      bun: "hair",
      Arm: "skin",
      Body: "cloth",
      "Head outline": "outline",
      "bun outline": "outline",
      "Arm outline": "outline",
      "Body outline": "outline",
    });
    const rows = lab.guesses(scene).objects() as Record<string, string>[];
    assert.equal(
      rows.find(({ part }) => part === "Body")!.reason,
      'its name has "body", but only 0% of it has the colour of skin',
    );
    for (const plain of [await load(undefined, { guess: false }), await load({ guess: false })]) {
      assert.deepEqual(Object.values(familiesOf(plain)), Array(5).fill("cloth"));
      assert.equal(lab.guesses(plain).numRows(), 0);
    }
  }));

Deno.test("the baked field puts a ball's terminator a quarter turn from the light, on either side, as the head turns", () =>
  withAvatar(async (load) => {
    const scene = applyChanges(await load(), FRONT);
    for (const [degrees, turn] of [[60, 0], [-60, 0], [120, 0], [-100, -30]]) {
      const [sine, cosine] = [Math.sin, Math.cos].map((of) => of(degrees * Math.PI / 180));
      const frame = await lab.render(
        scene,
        change.light({ direction: [sine, 0, cosine] }),
        change.pose({ nodes: { skull: { turn: [0, turn, 0] } } }),
      );
      // The ball's radius is 28.6 pixels, and more at its near side.
      const edge = 32 - Math.sign(sine) * cosine * 29.5;
      const [lit, shaded] = await Promise.all(
        [2.5, -2.5].map(async (step) =>
          (await termAt(frame, Math.floor(edge + Math.sign(sine) * step), 30, "face.rampU", 5e-3))[
            0
          ]
        ),
      );
      assert(lit > 0.5 && shaded < 0.5, `${degrees}°: ${lit} and ${shaded}`);
    }
  }));

Deno.test("each of two faces has its own field", () =>
  inTempFolder(async (folder) => {
    const pieces = [-2, 3].map((x): Piece => [ball("face", { x, rings: 6 }), painted("plain")]);
    const { parts } = await lab.load(await writeAvatar(`${folder}/two.glb`, pieces));
    assertNear(parts.slice(0, 2).map(({ material }) => material.parameters.centre), [
      -2,
      0,
      0,
      3,
      0,
      0,
    ]);
  }));

Deno.test("a material file overrides single guesses and leaves the rest", () =>
  withAvatar(async (load, folder) => {
    await Deno.writeFile(
      `${folder}/field.png`,
      await encodeTexture(texture(1, 1, [9, 9, 9, 9]), "png"),
    );
    const scene = await load({
      parts: {
        Body: { family: "hair", outline: false },
        bun: { parameters: { azimuthPower: 1 }, outline: { parameters: { width: 0.5 } } },
        Eyebrows: { outline: {} },
        Head: { slots: { sdf: { file: "field.png" } } },
      },
      outlines: [{ parts: "Arm" }],
    });
    const { Body, bun, Head, ...rest } = familiesOf(scene);
    assert.deepEqual([Body, bun, Head], ["hair", "hair", "face"]);
    assert.deepEqual(
      Object.keys(rest).filter((name) => name.endsWith("outline")),
      ["Arm outline", "Head outline", "Eyebrows outline", "bun outline"],
    );
    const from = (part: string, setting: string) => traced(scene, part, setting).from;
    assert.equal(from("bun outline", "parameter width"), 'mine.json: the outline of part "bun"');
    assert.equal(from("bun outline", "parameter tint"), "guess");
    assert.equal(from("Body", "parameter firstEnergy"), "guess");
    assert.equal(from("Arm outline", "parameter width"), "outline's default");
    // Their own field lies on their UVs, and the baked control map lets it show.
    assert.equal(traced(scene, "Head", "parameter sdfWrap").value, "0");
    const frame = await lab.render(scene, FRONT, change.light({ direction: [1, 0, 0] }));
    assertNear(await termAt(frame, 40, 30, "face.sdfUV"), [0.5, 0.5]);
    assert.equal((await termAt(frame, 40, 30, "face.control", 5e-3))[1], 0);
  }));

Deno.test("a trace gives each final value, the layer that set it and those before", () =>
  withAvatar(async (load) => {
    const scene = applyChanges(
      await load({
        materials: { glossy: { parameters: { firstEnergy: 0.5, azimuthPower: 3 } } },
        parts: { 髪: { parent: "glossy", parameters: { firstEnergy: 0.6 } } },
      }),
      change.group("brighter", change.parameter("firstEnergy", 0.7)),
      change.view("base", "linear", { parts: "bun" }),
      change.term("hair.color", "color * 2.0"),
    );
    assert.deepEqual(traced(scene, "bun", "parameter firstEnergy"), {
      part: "bun",
      setting: "parameter firstEnergy",
      value: "0.7",
      from: "change: brighter",
      earlier: `0.2 (hair's default); 0.08 (guess); 0.5 (mine.json: material "glossy"); ` +
        '0.6 (mine.json: part "髪")',
    });
    const sources = {
      family: "guess",
      "parameter azimuthPower": 'mine.json: material "glossy"',
      "parameter shifts": "hair's default",
      "slot base texture": 'model: material "髪"',
      "slot base colorSpace": "change: view base on bun = linear",
      "term hair.color": "change: term hair.color = color * 2.0",
    };
    for (const [setting, source] of Object.entries(sources)) {
      assert.equal(traced(scene, "bun", setting).from, source);
    }
    assert.throws(() => lab.trace(scene, "bnu"), /No part "bnu". Nearest: "bun"/);
    const pending = Promise.resolve(scene) as never;
    assert.throws(() => lab.trace(pending, "bun"), /Cannot trace this: give a scene/);
    assert.throws(() => lab.guesses(pending), /give a scene/);
  }));

Deno.test("saved materials load to the same pixels, as guessed and after changes", () =>
  withAvatar(async (load, folder) => {
    const guessed = await load();
    const own = await lab.material(
      "fn flat(surface: Surface) -> vec3f { return parameters.gain * paintedColor(surface); }",
      { parameters: { gain: 2 } },
    );
    const changed = applyChanges(
      await load(undefined, {
        redraws: [{ parts: "Arm", name: "again", state: { cull: "none" } }],
      }),
      FRONT,
      change.light({ direction: [1, 0, 0.3] }),
      change.pose({ nodes: { skull: { turn: [0, 20, 0] } } }),
      change.localLight("lamp", { position: [0, 1, 1] }),
      change.material(own, { parts: "bun" }),
      change.material(FAMILIES.mtoon, { parts: "Body" }),
      change.texture("base", texture(2, 1, [255, 0, 0, 255, 0, 255, 0, 255], "srgb"), {
        parts: "Arm",
      }),
    );
    for (const [i, scene] of [guessed, changed].entries()) {
      const materialFile = `${folder}/look ${i}/doll.materials.json`;
      await lab.saveMaterials(scene, materialFile);
      const again = await load(undefined, { materialFile });
      assert.equal(lab.guesses(again).numRows(), 0);
      assert.deepEqual(await pixelsOf(lab.render(again)), await pixelsOf(lab.render(scene)));
    }
    assert.deepEqual(
      [...Deno.readDirSync(`${folder}/look 0`)].map(({ name }) => name).sort(),
      ["doll.control.png", "doll.control_2.png", "doll.materials.json", "doll.sdf.dds"],
    );
  }));

Deno.test("saving writes nothing if it would replace a file, or drop an edit", () =>
  withAvatar(async (load, folder) => {
    const [scene, path] = [await load(), `${folder}/look.json`];
    await Deno.writeTextFile(`${folder}/look.control.png`, "mine");
    await assert.rejects(
      lab.saveMaterials(scene, path),
      /would replace .*look.control.png.*overwrite/,
    );
    await assert.rejects(
      lab.saveMaterials(applyChanges(scene, change.term("hair.color", "vec3f()")), path),
      /cannot hold the edit to hair.color/,
    );
    await assert.rejects(
      lab.saveMaterials(scene, `${folder}/doll.glb`, { overwrite: true }),
      /name it like/,
    );
    assert.equal([...Deno.readDirSync(folder)].length, 2);
    assert.equal(await Deno.readTextFile(`${folder}/look.control.png`), "mine");
    assert.equal((await lab.saveMaterials(scene, path, { overwrite: true })).length, 4);
    // The same again replaces nothing.
    await lab.saveMaterials(scene, path);
  }));
