import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { applyChanges, change, FAMILIES, type Material, type Scene } from "@twinshade/lab";
import { z } from "zod";
import { MATERIAL_FILE_SCHEMA } from "../lib/scene/material_file/schema.ts";
import { assertNear, cloth, decodePicture, lab, termAt } from "./support/lab.ts";
import { withDoll } from "./support/material_folder.ts";
import { cornerOf } from "./support/rig.ts";

const MAP = "maps/é map.png";
const FRONT = { position: [0, 0, 1.1], target: [0, 0, 0], fieldOfView: 90 };

const materialOf = (scene: Scene, part: string): Material =>
  scene.parts.find(({ name }) => name === part)!.material;
const row = (rampRow: number) => ({ parameters: { rampRow } });
const rowsOf = (scene: Scene) =>
  Object.fromEntries(scene.parts.map(({ name, material }) => [name, material.parameters.rampRow]));

Deno.test("the material file beside a model is read, unless another or none is asked for", () =>
  withDoll(async (load, folder) => {
    const file = { parts: { face: row(0.1) } };
    assert.equal(rowsOf(await load(file)).face, 0.1);
    const other = `${folder}/other.json`;
    await Deno.writeTextFile(other, JSON.stringify({ version: 1, parts: { face: row(0.2) } }));
    assert.equal(rowsOf(await load(file, { materialFile: other })).face, 0.2);
    const [none, empty] = [await load(file, { materialFile: false, guess: false }), await load({})];
    assert.equal(rowsOf(none).face, 0.5);
    assert.equal(
      (await lab.render(empty, change.size(8, 8))).id,
      (await lab.render(none, change.size(8, 8))).id,
    );
  }));

Deno.test("a material file may have a byte-order mark, comments, trailing commas and backslashes", () =>
  withDoll(async (load) => {
    const scene = await load(
      '\ufeff{ // Mine.\r\n "$schema": "x", "version": 1.0, "start": { "pose": {} },\r\n' +
        '"parts": { "face": { "slots": { "base": { "file": ".\\\\maps\\\\é map.png" }, }, }, },\r\n}',
    );
    assert.equal(materialOf(scene, "face").slots.base.texture.levels[0].data[0], 204);
  }));

Deno.test("a part takes the entry under its own name, else its material's, else a node's", () =>
  withDoll(async (load) => {
    assert.deepEqual(
      rowsOf(await load({ parts: { cuff: row(0.1), wool: row(0.2), outfit: row(0.3) } })),
      { face: 0.5, coat: 0.2, cuff: 0.1, belt: 0.3 },
    );
    // The belt's material is named like a part that is made of wool.
    assert.deepEqual(
      rowsOf(await load({ parts: { wool: row(0.2) } })),
      { face: 0.5, coat: 0.2, cuff: 0.2, belt: 0.5 },
    );
  }));

Deno.test("a part has its family's defaults, then the model's material, then its parents, eldest first", () =>
  withDoll(async (load) => {
    const scene = await load({
      materials: {
        young: {
          parent: "old",
          parameters: { azimuthPower: 2, rampRow: 0.2 },
          slots: { base: { sampler: { wrapU: "mirror-repeat" }, uvSet: 1 } },
          state: { stencil: 2 },
        },
        old: {
          family: "hair",
          bone: "outfit",
          parameters: { firstEnergy: 1, azimuthPower: 1, rampRow: 0.1 },
          slots: { base: { file: "grey.dds", format: "rgba8unorm", sampler: { bias: 1 } } },
          state: { stencil: 1, castsShadow: false },
        },
      },
      parts: { coat: { parent: "young", ...row(0.3), slots: { base: { file: MAP } } } },
    });
    const { shade, bone, parameters, slots: { base }, state } = materialOf(scene, "coat");
    assert.deepEqual([shade, bone], [FAMILIES.hair.shade, "outfit"]);
    assert.deepEqual(parameters, {
      ...FAMILIES.hair.parameters,
      tint: [0.5, 0, 0],
      firstEnergy: 1,
      azimuthPower: 2,
      rampRow: 0.3,
    });
    assert.deepEqual(state, {
      ...FAMILIES.hair.state,
      cull: "none",
      stencil: 2,
      castsShadow: false,
    });
    assert.deepEqual(
      [base.texture.levels[0].data[0], base.uvSet, base.sampler.bias, base.sampler.wrapU],
      [204, 1, 1, "mirror-repeat"],
    );
  }));

Deno.test("a parent with no family serves children of any that have what it sets", () =>
  withDoll(async (load) => {
    const scene = await load({
      materials: {
        flesh: { parameters: { shadeChroma: 2 } },
        ink: { parameters: { width: 0.25 } },
      },
      parts: {
        face: { parent: "flesh", family: "face" },
        cuff: { parent: "flesh", family: "skin" },
      },
      outlines: [{ parts: "face", material: { parent: "ink" } }],
    });
    assert.deepEqual(
      ["face", "cuff"].map((part) => materialOf(scene, part).parameters.shadeChroma),
      [2, 2],
    );
    assert.equal(materialOf(scene, "face outline").parameters.width, 0.25);
  }));

Deno.test("a slot's colour space, channels, green flip and transform reach the shader", () =>
  withDoll(async (load) => {
    const frame = await lab.render(
      await load({
        parts: {
          face: {
            slots: {
              base: { file: MAP, transform: [0, 0, 0, 0, 0.25, 0.75] },
              normal: { file: MAP, flipGreen: true },
              packed: {
                file: MAP,
                channels: ["a", 1, "1-g", { from: "b", scale: 0.5, offset: 0.2 }],
              },
            },
          },
        },
        cameras: { front: FRONT },
        start: { camera: "front", size: [64, 64] },
      }),
    );
    assertNear(
      await termAt(frame, 30, 20, "cloth.baseColor", 3e-3),
      [0.60383, 0.0331, 0.31855],
      1e-5,
    );
    assertNear(await termAt(frame, 30, 20, "baseColor/sampleMap.uv"), [0.25, 0.75]);
    assertNear(await termAt(frame, 30, 20, "cloth.normal"), [0.6, 0.6, Math.sqrt(0.28)]);
    assertNear(await termAt(frame, 30, 20, "cloth.packed"), [0.4, 1, 0.8, 0.5]);
  }));

Deno.test("a file that states no colour space gets its slot's, and one that does keeps its own", () =>
  withDoll(async (load, folder) => {
    // The same texel under a header with no DX10 extension: 32 bits, and a mask for each channel.
    const modern = await Deno.readFile(`${folder}/grey.dds`);
    const legacy = new Uint8Array([...modern.subarray(0, 128), ...modern.subarray(148)]);
    new Uint32Array(legacy.buffer).set([0x41, 0, 32, 0xff, 0xff00, 0xff0000, 0xff000000], 20);
    await Deno.writeFile(`${folder}/legacy.dds`, legacy);
    const cases: [string, object, string, number][] = [
      ["base", { file: MAP }, "srgb", 2],
      ["normal", { file: MAP }, "linear", 2],
      ["base", { file: MAP, colorSpace: "linear", mips: false }, "linear", 1],
      ["base", { file: "grey.dds" }, "linear", 1],
      ["base", { file: "grey.dds", colorSpace: "srgb" }, "srgb", 1],
      ["base", { file: "legacy.dds" }, "srgb", 1],
      ["normal", { file: "legacy.dds" }, "linear", 1],
      ["base", { colorSpace: "linear" }, "linear", 1],
    ];
    for (const [slot, entry, view, mips] of cases) {
      const scene = await load({ parts: { face: { slots: { [slot]: entry } } } });
      const { texture } = materialOf(scene, "face").slots[slot];
      assert.deepEqual([texture.view, texture.levels.length], [view, mips], JSON.stringify(entry));
    }
  }));

Deno.test("a slot keeps the model's channels until it is given another file, which is read once", () =>
  withDoll(async (load) => {
    const scene = await load({
      parts: {
        coat: { slots: { packed: { sampler: { bias: 1 } }, environment: { axes: "-x z y" } } },
        cuff: { slots: { packed: { file: MAP }, occlusion: { file: MAP } } },
      },
    });
    const [coat, cuff] = ["coat", "cuff"].map((part) => materialOf(scene, part).slots);
    assert.deepEqual(coat.packed.channels[0], { from: "b", scale: 0.5, offset: 0 });
    assert.equal(coat.environment.texture.axes, "-x +z +y");
    assert.deepEqual(cuff.packed.channels, ["r", "g", "b", "a"]);
    assert.equal(cuff.packed.texture, cuff.occlusion.texture);
  }));

Deno.test("outlines make a shell for each part, and options to load take the place of the file's", () =>
  withDoll(async (load) => {
    const file = {
      parts: { cuff: row(0.1), face: row(0.2) },
      outlines: [{ parts: "wool" }, { parts: ["face"], material: { parameters: { width: 0.5 } } }],
      start: { size: [20, 10] },
    };
    const scene = await load(file);
    assert.deepEqual(
      scene.parts.slice(4).map(({ name, material }) => [name, material.parameters.width]),
      [["coat outline", FAMILIES.outline.parameters.width], [
        "cuff outline",
        FAMILIES.outline.parameters.width,
      ], ["face outline", 0.5]],
    );
    const own = await load(file, {
      materials: { wool: cloth(row(0.9)) },
      outlines: [],
      size: [4, 4],
    });
    assert.deepEqual(rowsOf(own), { face: 0.2, coat: 0.9, cuff: 0.9, belt: 0.5 });
    assert.deepEqual([scene.size, own.size], [[20, 10], [4, 4]]);
  }));

Deno.test("redraws repeat a part's material or have their own, and lists of five set each region", () =>
  withDoll(async (load) => {
    const file = {
      materials: {
        regions: { family: "toon", parameters: { rampId: [0, 1, 2, 3, 4] } },
        stamp: { family: "fringeShadow", parameters: { drop: 0.01 } },
      },
      parts: { face: { parent: "regions", slots: { regions: { file: MAP } } } },
      redraws: [
        { parts: "wool", name: "first draw", material: { parent: "stamp" } },
        { parts: "face", name: "again", state: { depthTest: "equal" } },
      ],
      cameras: { front: FRONT },
      start: { camera: "front", size: [32, 32] },
    };
    const scene = await load(file);
    assert.deepEqual(
      scene.parts.slice(4).map((
        { name, material: { state, parameters } },
      ) => [name, state.alpha, parameters.drop]),
      [["coat first draw", "stamp", 0.01], ["cuff first draw", "stamp", 0.01], [
        "face again",
        "opaque",
        undefined,
      ]],
    );
    const face = materialOf(scene, "face");
    assert.deepEqual(materialOf(scene, "face again"), {
      ...face,
      state: { ...face.state, depthTest: "equal" },
    });
    assert.deepEqual(face.parameters.rampId, [0, 1, 2, 3, 4]);
    // The file's red is 0xcc, which an sRGB view would make 0x9a.
    assertNear(await termAt(await lab.render(scene), 13, 15, "toonPoint.region"), [12]);
    assert.equal((await load(file, { redraws: [] })).parts.length, 4);
  }));

const STAGED = {
  materials: { satin: row(0.7) },
  cameras: { front: FRONT, side: { ...FRONT, position: [2, 0, 0] } },
  rigs: {
    day: { light: { direction: [0, 1, 0] }, display: { backdrop: [0, 1, 0], transform: "clip" } },
    night: {
      light: { intensity: 0.25 },
      localLights: { lamp: { position: [1, 2, 3] } },
      environment: { file: "sky.dds", axes: "x -y z" },
      display: { exposure: 2 },
    },
  },
  start: {
    camera: "front",
    rig: "night",
    animation: { name: "nod", time: 0.25 },
    pose: { nodes: { face: { turn: [0, 0, 90] } } },
  },
};

Deno.test("a scene opens with its camera, rig, animation and pose, and no history", () =>
  withDoll(async (load) => {
    const scene = await load(STAGED);
    assert.deepEqual([scene.camera, scene.history], [FRONT, []]);
    assert.deepEqual(
      [scene.light.intensity, scene.localLights.lamp.position, scene.display.exposure],
      [0.25, [1, 2, 3], 2],
    );
    assert.equal(materialOf(scene, "belt").slots.environment.texture.axes, "+x -y +z");
    assertNear(cornerOf(scene, "face").position, [-0.5, -0.25, 0]);
  }));

Deno.test("a named camera, rig or material replaces the whole of the one before", () =>
  withDoll(async (load) => {
    const [plain, night] = [await load({}), await load(STAGED)];
    const day = applyChanges(night, change.camera("side"), change.rig("day"));
    assert.deepEqual(day.camera.position, [2, 0, 0]);
    assert.deepEqual([day.light, day.localLights], [{ ...plain.light, direction: [0, 1, 0] }, {}]);
    assert.equal(day.display.exposure, plain.display.exposure);

    const satin = applyChanges(night, change.material("satin", { parts: "wool" }));
    assert.deepEqual(rowsOf(satin), { face: 0.5, coat: 0.7, cuff: 0.7, belt: 0.5 });
    assert.deepEqual(materialOf(satin, "coat").parameters.tint, [1, 1, 1]);
    // It is lit by the same rig.
    assert.equal(materialOf(satin, "coat").slots.environment.texture.axes, "+x -y +z");

    assert.throws(
      () => applyChanges(night, change.rig("nihgt")),
      /No rig "nihgt". Nearest: "night"/,
    );
    assert.throws(
      () => applyChanges(plain, change.camera("side")),
      /No camera "side". There are none/,
    );
  }));

Deno.test("a texture outside the file's folder is refused, by any route, until root allows it", () =>
  withDoll(async (load, folder) => {
    await Deno.symlink(`${folder}/../shared.png`, `${folder}/link.png`);
    for (const file of ["../shared.png", "..\\shared.png", `${folder}/../shared.png`, "link.png"]) {
      const entries = { parts: { face: { slots: { base: { file } } } } };
      await assert.rejects(load(entries), /part "face": slot base: .* is outside .* root/);
      const scene = await load(entries, { root: `${folder}/..` });
      assert.equal(materialOf(scene, "face").slots.base.texture.levels[0].data[0], 204);
    }
  }));

Deno.test("a faulty material file is an error that names the file, the place and the cause", () =>
  withDoll(async (load, folder) => {
    const face = (entry: object) => ({ parts: { face: entry } });
    const base = (entry: object | string) => face({ slots: { base: entry } });
    const cases: [object | string, RegExp][] = [
      ["", /not JSON .* line 1, column 1/],
      ['{\n "version": 1\n "parts": {} }', /CommaExpected.* line 3, column 2/],
      ['{ "version": 1, "parts": {},\n"parts": {} }', /a second "parts" at line 2/],
      [new Uint8Array([0x7b, 0x22, 0xe9, 0x22, 0x7d]), /UTF-8/],
      ["{}", /no version/],
      [
        { version: 2, layers: [] },
        /json: it has the version 2, and this Twinshade reads "version": 1$/,
      ],
      [{ part: {} }, /key: "part"/],
      [base({ colourSpace: "srgb" }), /key: "colourSpace"\s+→ at parts.face.slots.base/],
      [base(MAP), /expected object, received string\s+→ at parts.face.slots.base/],
      [base({ channels: ["r", "g", "b", "x"] }), /a channel is .*channels\[3\]/s],
      [face({ family: "fur" }), /"cloth".*parts.face.family/s],
      [
        face({ parameters: { opacity: "1" } }),
        /expected number or array, received "1".*parameters.opacity/s,
      ],
      [face({ parameters: { tint: 1 } }), /part "face": Cannot set tint to a f32: it is a vec3f/],
      [face({ parameters: { tnit: 1 } }), /No cloth parameter "tnit". Nearest: "tint"/],
      [face({ slots: { normals: {} } }), /No cloth slot "normals". Nearest: "normal"/],
      [face({ bone: "outift" }), /No node "outift". Nearest: "outfit"/],
      [{ parts: { fcae: {} } }, /No part "fcae". Nearest: "face"/],
      [
        { materials: { silk: {} }, ...face({ parent: "slik" }) },
        /parent material "slik". Nearest: "silk"/,
      ],
      [
        { materials: { a: { parent: "b" }, b: { parent: "a" } } },
        /material "a": "a" is its own parent/,
      ],
      [{ materials: { a: { parameters: { tnit: 1 } } } }, /material "a": No cloth parameter/],
      [{ materials: { a: { parameters: { tnit: 1 } } }, ...face({ parent: "a" }) }, /"tnit"/],
      [
        { materials: { a: { family: "hair" } }, ...face({ parent: "a", family: "face" }) },
        /families hair and face/,
      ],
      [base({ file: "absent.png" }), /slot base: .*absent.png/],
      [base({ file: "doll.glb" }), /Cannot read doll.glb: it is none of/],
      [base({ file: "sky.dds" }), /to base, which takes a 2d texture/],
      [base({ format: "rgba8unorm" }), /a format, and no file/],
      [base({ sampler: { minLod: 3, maxLod: 1 } }), /slot base: .*minLod, 3/],
      [
        { outlines: [{ parts: "face", material: { parameters: { widht: 1 } } }] },
        /outline 1: .*"width"/,
      ],
      [{ outlines: [{ parts: "face", normals: "uv1" }] }, /it has no UV1/],
      [
        { parts: { face: { family: "toon", parameters: { rampId: [1, 2, 3, 4] } } } },
        /part "face": .*rampId.*list of 5/,
      ],
      [{ redraws: [{ parts: "face" }] }, /redraws\[0\].name/],
      [{ redraws: [{ parts: "fringe", name: "again" }] }, /No part "fringe"/],
      [{ redraws: [{ parts: "face", name: "wool" }] }, /redraw "wool": that selects a part/],
      [
        { redraws: [{ parts: "face", name: "again", material: { parent: "no" } }] },
        /redraw 1: No parent material "no"/,
      ],
      [{ rigs: { dim: { environment: { file: MAP } } } }, /rig "dim": .*takes a cube/],
      [{ rigs: { dim: { localLights: { lamp: {} } } } }, /rig "dim": .*"lamp".*position/s],
      [{ cameras: { near: { position: [0, 0, 1] } } }, /cameras.near.target/],
      [{ start: { camera: "front" } }, /start: No camera "front"/],
      [{ start: { animation: { name: "nods", time: 0 } } }, /start: No animation "nods"/],
    ];
    for (const [file, cause] of cases) {
      await assert.rejects(load(file), ({ message }: Error) => {
        assert.match(message, /^Cannot load .*doll.materials.json: /);
        assert.match(message, cause);
        return true;
      });
    }
    await assert.rejects(load({}, { materialFile: `${folder}/no.json` }), /Cannot load .*no.json/);
    await assert.rejects(load({}, { materialfile: false } as object), /key: "materialfile"/);
  }));

Deno.test("render takes a material file, its root, a camera and a rig", () =>
  withDoll(async (_, folder) => {
    const away = { position: [0, 0, 5], target: [0, 0, 6], fieldOfView: 30 };
    const file = {
      ...STAGED,
      cameras: { front: FRONT, away },
      start: { size: [6, 4] },
      version: 1,
    };
    const text = JSON.stringify(file).replace("sky.dds", "../sky.dds");
    await Deno.writeTextFile(`${folder}/maps/look.json`, text);
    const command =
      "doll.glb --out x.png --materials maps/look.json --root . --camera away --rig day";
    const { code, stderr } = await new Deno.Command(Deno.execPath(), {
      args: [
        "run",
        "-A",
        import.meta.resolve("../lib/cli/main.ts"),
        "render",
        ...command.split(" "),
      ],
      env: { INIT_CWD: folder },
    }).output();
    assert.equal(code, 0, new TextDecoder().decode(stderr));
    const { data } = await decodePicture(await Deno.readFile(`${folder}/x.png`));
    assert.deepEqual([...data], Array(6 * 4).fill([0, 255, 0, 255]).flat());
  }));

Deno.test("the schema that editors read is the one that files are checked by", async () => {
  const path = fileURLToPath(new URL("../docs/material-file.schema.json", import.meta.url));
  const schema = z.toJSONSchema(MATERIAL_FILE_SCHEMA, {
    io: "input",
    // The draft that editors support best.
    target: "draft-7",
    // Zod means a frozen result by it, and an editor a field that cannot be typed in.
    override: ({ jsonSchema }) => void delete jsonSchema.readOnly,
  });
  const text = JSON.stringify({ ...schema, allowComments: true, allowTrailingCommas: true });
  if (Deno.args.includes("--update")) {
    await Deno.writeTextFile(path, text);
    await new Deno.Command(Deno.execPath(), { args: ["fmt", path] }).output();
  }
  assert(
    JSON.stringify(JSON.parse(await Deno.readTextFile(path))) === text,
    "It is out of date. Run: deno test -A --no-check test/material_file_test.ts -- --update",
  );
});
