// Cells that end in each kind of value that the library gives out.

/** A name that HTML, MathJax and Markdown would each like to interpret. */
export const AWKWARD = "<b>$x^2$</b> &amp; *y*";

/** JavaScript that needs `twinshade`, the library, and `folder`, an empty one. */
export const SETUP = `
const { aq, axis, change, FAMILIES } = twinshade;
const lab = await twinshade.openLab();
const scene = await lab.sample({ size: [160, 160] });
const frame = await lab.render(scene, change.camera("chest"));
const points = await frame.pick({ part: "armour", count: 4 });
const gate = change.term("clothEndpoints.gate", "gate * gain", { parameters: { gain: 0.5 } });
const tint = change.parameter("tint", [0.9, 0.4, 0.2], { parts: "armour" });
const baseline = await frame.with(tint);
const sides = { reference: frame, baseline, points };
const result = await lab.experiment({ ...sides, variants: { ${JSON.stringify(AWKWARD)}: frame } });
const { material } = scene.parts.find(({ name }) => name === "visor");
const { base, environment, normal } = material.slots;
const rows = twinshade.projectCube(environment.texture);
const field = new twinshade.ProbeField([0, 4, 8].map((x) => ({ position: [x, 1, 0], rows })));
`;

/** An expression for each kind, and words that its display must hold. */
export const CELLS: Readonly<Record<string, readonly [code: string, says: RegExp]>> = {
  lab: ["lab", /Lab on/],
  shader: ['lab.shader("fn twice(x: f32) -> f32 { return 2.0 * x; }")', /Shader: twice/],
  scene: ["baseline.scene", /Scene: \d+ parts, [\d,]+ triangles, 160×160, 2 edits/],
  model: ["scene.model", /Model: \d+ meshes/],
  mesh: ["scene.model.meshes[0]", /positions +\(/],
  part: ["scene.parts[0]", /Material: /],
  parts: ["scene.parts", /materialName/],
  nodes: ["scene.model.nodes", /translation/],
  skins: [
    "[scene.model.skins, scene.model.animations, scene.model.animations[0].tracks, scene.origins]",
    /Skin: \d+ joints/,
  ],
  shaders: ["scene.shaders", /cloth\/endpoints\.wgsl +\d+/],
  material: ["material", /Material: cloth/],
  families: ["FAMILIES", /hair: Material: hair/],
  own: [
    'await lab.material("fn flat(surface: Surface) -> vec3f {\\n  return paintedColor(surface);\\n}")',
    /WGSL of your material/,
  ],
  palette: ["twinshade.paletteOf(scene)", /\d+ matrices/],
  texture: ['await frame.exportTexture("base", { part: "coat" })', /Texture: .* as sRGB/],
  cube: ["environment.texture", /cube, \d+ mips/],
  ramp: ["material.slots.ramp.texture", /Texture: /],
  gradient: ['twinshade.bakeGradient("light blue")', /256×1/],
  binding: ["normal", /Sampler: /],
  levels: ["normal.texture.levels", /Mip: 2×2/],
  picture: ["await frame.picture()", /160×160, 8-bit RGBA/],
  linear: ["await frame.linear()", /160×160, float RGBA/],
  fields: ['await frame.termFields("cloth.endpoints")', /gate: 160×160, 1 number a pixel, from 0/],
  frame: ["frame", /frame in sRGB/],
  figure: ['await frame.term("clothEndpoints.gate")', /The terms/],
  turntable: ["await frame.turntable({ frames: 2, side: 64 })", /2 frames in/],
  gate: ["gate", /cloth\/endpoints\.wgsl:\d+[^]*\+ +let gate = \(min\(.*\)\) \* parameters\.gain;/],
  group: [
    `change.group(${
      JSON.stringify(AWKWARD)
    }, tint, change.light({ intensity: 2, color: [1, 0.8, 0.6] }),
      change.function("fn luma(color: vec3f) -> f32 {\\n  return color.g;\\n}"))`,
    /color\.wgsl:\d+[^]*\+ +return color\.g;/,
  ],
  diff: [
    'frame.diff(await baseline.with(gate, change.camera({ fieldOfView: 20 }), change.view("base", "linear", { parts: "coat" })))',
    /let gate[^]*slot base view +srgb +linear +coat/,
  ],
  terms: ["frame.terms()", /hair, \d+ terms/],
  someTerms: ['frame.terms({ part: "coat", name: "clothEndpoints" })', /let gate: f32 = min\(/],
  points: ["points", /4 points[^]*armour +\d+ +\(0\./],
  point: ["await frame.pointAt(80, 80)", /barycentrics/],
  probe: ['await frame.probe(points, "cloth.color")', /gpu +twin +difference/],
  long: ['lab.trace(scene, ["armour", "visor"])', /more rows, of/],
  history: ["await frame.history(80, 80)", /r, g, b[^]*\(\d[.\d]*, /],
  lookups: ['await frame.lookups(points, "normal")', /nextMipShare/],
  resources: ['await frame.resources({ part: "visor" })', /environment/],
  result: ["result", /\d\.\d%/],
  resultRows: ["result.table", /referenceLuminance/],
  variant: ['result.of("baseline")', /meanError/],
  intervals: ["result.intervals()", /gainLow/],
  twinCheck: ["await frame.checkTwin()", /Twin check: over [\d,]+ pixels/],
  textures: [
    "twinshade.compareTextures(base.texture, twinshade.generateMips(base.texture))",
    /Textures: /,
  ],
  verification: [
    `await twinshade.writeTexture(folder + "/base.dds", base.texture);
    await frame.verifyTexture("base", folder + "/base.dds", { part: "visor" })`,
    /Verified/,
  ],
  comparison: ['await lab.compare(frame, baseline, { metrics: ["rmse", "deltaE"] })', /rmse/],
  errorField: [
    'await (await lab.compare(frame, baseline, { metrics: ["rmse"] })).field("rmse")',
    /Field: 160×160/,
  ],
  divergence: ["await frame.divergence(baseline, points)", /100\.0%/],
  fit: [
    'await lab.fit({ ...sides, parameters: { tint: { parts: "armour" } } })',
    /mean error goes from/,
  ],
  factorial: [
    "await lab.factorial({ ...sides, baseline: frame, reference: baseline, changes: { tint, dim: change.light({ intensity: 1.5 }) } })",
    /attributed/,
  ],
  diagnosis: ["await lab.diagnose(sides)", /suspects/],
  sweep: [
    'await lab.sweep(frame, { axes: { turn: axis.lightOrbit([0, 30]) }, reference: frame, metrics: ["rmse"] })',
    /A sweep over turn/,
  ],
  capture: [
    'await lab.capture(await frame.plant({ folder: folder + "/capture", part: "armour" }))',
    /Planted capture: 160×160/,
  ],
  measured: [
    "await frame.measured([{ x: 80, y: 80, r: 0.5, g: 0.25, b: 0.1 }])",
    /\(0\.5, 0\.25, 0\.1\)/,
  ],
  probeField: ["field", /3 probes/],
  walk: [
    "twinshade.walkProbes(field, [0, 1, 2].map((time) => ({ time, position: [3 * time, 1, 0] })))",
    /eased mean color/,
  ],
  manifest: [
    'await lab.figures("set", { frame, rows: result.table }, { out: folder, numbers: { error: 0.1234567 } })',
    /Figure set: set, 2 items/,
  ],
  mixed: [
    "({ frame, scene, gate, texture: base.texture, image: await frame.linear() })",
    /Image: 160×160/,
  ],
  ownTable: [
    `aq.table({ name: [${
      JSON.stringify(AWKWARD)
    }, null, "c"], value: [1234.5678, -0.012345, 3], small: [1e-7, 0.5, NaN], color: [[1, 0, 0], [0, 0.2, 1], null] })`,
    /1234\.6/,
  ],
};
