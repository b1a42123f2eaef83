import assert from "node:assert/strict";
import { applyChanges, change, FAMILIES, ShaderError } from "@twinshade/lab";
import { assertNear, cloth, lab, pixel, quad, stage, termAt, texture } from "./support/lab.ts";
import { withDoll } from "./support/material_folder.ts";
import { outlined } from "./support/shapes.ts";

const BANDS = `// Adaptation: a few flat tones.
fn bands(surface: Surface) -> vec3f {
  let normal = mappedNormal(surface);
  let tone = stepped(dot(normal, light.direction));
  let color = tone * paintedColor(surface) * light.color;
  return color;
}

fn stepped(NoL: f32) -> f32 {
  let level = floor(NoL * parameters.count);
  return level / parameters.count;
}`;

/** Its normal leans to (0.6, 0, 0.8), and it is half transparent. */
const CARD = stage([[
  quad("card"),
  cloth({
    slots: { base: texture(1, 1, [255, 51, 0, 255]), normal: texture(1, 1, [204, 128, 255, 255]) },
    parameters: { tint: [0.5, 1, 1], opacity: 0.5 },
    state: { alpha: "blend", cull: "none" },
  }),
]]);

Deno.test("WGSL alone is a material that keeps the part's maps and alpha, with terms, changes and a twin", async () => {
  const bands = await lab.material(BANDS, { parameters: { count: 4 } });
  const frame = await lab.render(CARD, change.material(bands, { parts: "card" }));
  assertNear(await termAt(frame, 30, 20, "bands.color"), [0.375, 0.15, 0]);
  assertNear((await pixel(frame, 30, 20))[3], 0.5);
  assert.equal(frame.scene.parts[0].material.state.cull, "none");
  const terms = frame.terms().objects() as Record<string, string>[];
  assert.equal(terms.find(({ term }) => term === "bands.tone")!.provenance, "adaptation");

  const coarser = await frame.with(change.parameter("count", 2));
  assertNear(await termAt(coarser, 30, 20, "tone"), [0.5]);
  const raised = await frame.with(change.term("level", "level + 1.0"));
  assertNear(await termAt(raised, 30, 20, "tone"), [1]);
  const replaced = await frame.with(
    change.function("fn stepped(NoL: f32) -> f32 { return 0.125; }"),
  );
  assertNear(await termAt(replaced, 30, 20, "tone"), [0.125]);
  // An edit has the shared names that the text has not used.
  const facing = await frame.with(change.term("bands.tone", "luma(vec3f(view.backward.z))"));
  assertNear(await termAt(facing, 30, 20, "tone"), [1]);
});

Deno.test("a fit recovers its parameters", async () => {
  const material = await lab.material(
    "fn shade(s: Surface) -> vec3f { return parameters.ink * pow(s.uv.x, parameters.curve); }",
    { parameters: { ink: [1, 1, 1], curve: 1 } },
  );
  const baseline = await lab.render(stage([[quad("card")]]), change.material(material));
  const { values } = await lab.fit({
    reference: await baseline.with(
      change.parameter("ink", [0.2, 0.4, 0.6]),
      change.parameter("curve", 2),
    ),
    baseline,
    points: await baseline.pick({ count: 12 }),
    parameters: ["ink", "curve"],
  });
  assertNear([values.ink, values.curve], [0.2, 0.4, 0.6, 2], 1e-3);
});

Deno.test("one that calls a family is saved with all that the family reads", () =>
  withDoll(async (load, folder) => {
    const path = `${folder}/{draft} dim.wgsl`;
    await Deno.writeTextFile(
      path,
      "import package::mtoon::mtoon;\nfn shade(s: Surface) -> vec3f { return 0.5 * mtoon(s); }",
    );
    const { slots, parameters } = FAMILIES.mtoon;
    await assert.rejects(lab.material(path, { slots }), /parameters have no .*mtoon.wgsl/s);
    const dim = await lab.material(path, { slots, parameters: { ...parameters, spare: 1 } });
    const scene = applyChanges(await load({ start: { size: [32, 32] } }), change.material(dim));
    const written = await lab.saveMaterials(scene, `${folder}/saved.json`);
    const again = await load(JSON.parse(await Deno.readTextFile(written.at(-1)!)));
    const [before, after] = await Promise.all([scene, again].map((one) => lab.render(one)));
    assert.deepEqual(await after.linear(), await before.linear());
  }));

Deno.test("what a material is given wins over the part's, and keep: false takes nothing", async () => {
  const put = async (options: object) =>
    applyChanges(CARD, change.material(await lab.material(BANDS, options))).parts[0].material;
  const given = await put({ parameters: { count: 4, opacity: 1 }, state: { alpha: "mask" } });
  assert.deepEqual(
    [given.parameters.opacity, given.parameters.tint, given.state.alpha, given.state.cull],
    [1, [0.5, 1, 1], "mask", "none"],
  );
  const bare = await put({ parameters: { count: 4 }, keep: false });
  assert.deepEqual([bare.parameters.tint, bare.state.alpha], [[1, 1, 1], "opaque"]);
});

Deno.test("two materials with the same names are apart, and shells stay as they are", async () => {
  const [red, green] = await Promise.all(
    ["1, 0, 0", "0, 1, 0"].map((color) =>
      lab.material(`fn shade(surface: Surface) -> vec3f { return vec3f(${color}); }`)
    ),
  );
  const pair = stage([[quad("left", { x: -0.5 })], [quad("right", { x: 0.5 })]]);
  const frame = await lab.render(
    outlined(pair, { parts: "left" }),
    change.material(red),
    change.material(green, { parts: "right" }),
  );
  assertNear([await pixel(frame, 16, 30), await pixel(frame, 48, 30)], [1, 0, 0, 1, 0, 1, 0, 1]);
  assert.equal(frame.scene.parts[2].material.source, undefined);
});

Deno.test("its own names and imports hide the library's, and it may have slots, coverage and displacement", async () => {
  const material = await lab.material(
    `import package::color::{encodeSrgb as light};
    fn luma(color: vec3f) -> f32 { return color.g; }
    fn shade(surface: Surface) -> vec3f {
      let view = sampleMap(inkMap, inkSampler, mappings.ink, surface).rgb;
      return vec3f(luma(view), light(vec3f(1.0)).x, 0.0);
    }
    fn coverage(surface: Surface) -> f32 { return step(0.5, surface.uv.y); }
    fn displace(surface: Surface) -> vec3f { return surface.position + vec3f(0.5, 0.0, 0.0); }`,
    { slots: { ink: texture(1, 1, [0, 51, 0, 255]) }, state: { alpha: "mask" } },
  );
  const frame = await lab.render(CARD, change.material(material));
  assertNear(await pixel(frame, 60, 40), [0.2, 1, 0, 1], 1e-5);
  assertNear([(await pixel(frame, 60, 20))[3], (await pixel(frame, 20, 40))[3]], [0, 0]);
});

Deno.test("a fault in the text is reported at its author's line", async () => {
  const cases: [string, string, RegExp][] = [
    ["parameters.count);", "parameters.cuont);", /no "cuont".*"count".*your material:10:38/s],
    ["mappedNormal", "mapedNormal", /"mapedNormal".*"mappedNormal".*your material:3:16/s],
    ["let tone =", "let tone = =", /Cannot parse.*your material:4/s],
    ["floor(", "dpdx(", /Cannot use dpdx.*your material:10:15/s],
    ["return color;", "discard; return color;", /Cannot use discard.*your material:6:3/s],
    ["light.color", "textureLoad(inkMap, vec2i(), 0).rgb", /"ink" among.*your material:5:58/s],
    ["-> vec3f", "-> vec4f", /must have the signature.*your material:2:4/s],
    ["tone * painted", "vec2f(tone) * painted", /your material:5/],
    ["stepped(dot", "(dot", /could be bands or stepped/],
  ];
  for (const [right, wrong, report] of cases) {
    await assert.rejects(async () => {
      const made = await lab.material(BANDS.replace(right, wrong), { parameters: { count: 4 } });
      await lab.render(CARD, change.material(made));
    }, (error: Error) => (assert.match(error.message, report), error instanceof ShaderError));
  }
  assert.throws(() => change.material(Promise.resolve() as never), /Is an await missing/);
  await assert.rejects(lab.material("absent.wgsl"), /Cannot read absent.wgsl/);
  await assert.rejects(
    lab.material(BANDS, { slots: { ink: "ink.png" as never } }),
    /give a texture/,
  );
});

Deno.test("a material file names a shader in its folder, and children override what it declares", () =>
  withDoll(async (load, folder) => {
    const text = BANDS.replace(
      "light.color",
      "sampleMap(inkMap, inkSampler, mappings.ink, surface).rgb",
    );
    await Deno.writeTextFile(`${folder}/my bands.wgsl`, `\ufeff${text.replaceAll("\n", "\r\n")}`);
    await Deno.writeTextFile(`${folder}/../outside.wgsl`, text);
    const ink = { file: "maps/é map.png", colorSpace: "linear" };
    const banded = { shader: "my bands.wgsl", parameters: { count: 4 }, slots: { ink } };
    const scene = await load({
      materials: { banded },
      parts: { wool: { parent: "banded", parameters: { count: 2 } } },
      start: { size: [32, 32] },
    });
    const frame = await lab.render(
      scene,
      change.state({ visible: false }, { parts: ["face", "belt"] }),
      change.camera({ position: [0, 0, 1], target: [0, 0, 0], fieldOfView: 90 }),
      change.light({ direction: [0.6, 0, 0.8] }),
    );
    assertNear(await termAt(frame, 14, 12, "bands.color"), [0.5 * 0.5 * 0.8, 0, 0]);

    const faults: [object, RegExp][] = [
      [{ shader: "../outside.wgsl" }, /outside.wgsl is outside/],
      [{ parameters: { count: 4, tnit: 1 } }, /"tnit", which my bands.wgsl never reads/],
      [{ parameters: { count: 4, tone: 1 } }, /"tone", which my bands.wgsl never reads/],
      [{ parameters: {} }, /no "count".*my bands.wgsl:10/s],
      [{ slots: { ink: { file: ink.file } } }, /slot ink: .*colour or data/],
      [{ slots: { ink: { model: "occlusion" } } }, /slot ink: .*"skin" has no occlusion map/],
      [{ family: "hair" }, /mix the families hair and my bands.wgsl/],
    ];
    for (const [fault, cause] of faults) {
      await assert.rejects(load({ parts: { face: { ...banded, ...fault } } }), cause);
    }
  }));
