import assert from "node:assert/strict";
import { completeMesh, type CorrespondenceRow, type Mesh } from "@twinshade/lab";
import { decodeMeshCsv, trianglesOf } from "../lib/assets/mesh_csv.ts";
import { captureOf, sheet } from "./support/capture.ts";
import { inTempFolder, lab, quad, stage } from "./support/lab.ts";
import { Random } from "./support/random.ts";
import { ball } from "./support/shapes.ts";

const SIX_ROWS = `VTX, IDX, POSITION.x, POSITION.y, POSITION.z, TEXCOORD0.x, TEXCOORD0.y
0, 3534, 0.00, 0.00, 0.50, 0.125, 0.25
1, 3535, 1.00, 0.00, 0.50, 0.875, 0.25
2, 3536, 0.00, 1.00, 0.50, 0.125, 1.2345E-05
3, 3536, 0.00, 1.00, 0.50, 0.125, 1.2345E-05
4, 3535, 1.00, 0.00, 0.50, 0.875, 0.25
5, 3540, 1.00, 1.00, NaN, 0.875, -0.75
`;

function contentsOf(text: string) {
  const csv = decodeMeshCsv(text, "draw.csv");
  const columns = [...csv.attributes.values()].flat();
  return {
    triangles: [...trianglesOf(csv, "list")],
    values: columns.map(({ values }) => [...values]),
  };
}

/** An input export of some of a mesh's vertices. −1 restarts a strip. */
function exported(
  mesh: Mesh,
  order: Iterable<number>,
  uvOf = (u: number, v: number) => [u, v],
  names = "TEXCOORD0.x, TEXCOORD0.y",
  decimals = 5,
) {
  const rows = [...order].map((vertex, row) => {
    const numbers = [
      ...mesh.positions.subarray(3 * vertex, 3 * vertex + 3),
      ...uvOf(mesh.uv0[2 * vertex], mesh.uv0[2 * vertex + 1]),
    ];
    return (vertex < 0
      ? [row, "--", ...Array(5).fill("Restart")]
      : [row, vertex + 70, ...numbers.map((x) => x.toFixed(decimals))]).join(", ");
  });
  return [`VTX, IDX, _input0.x, _input0.y, _input0.z, ${names}`, ...rows].join("\n");
}

async function match(meshes: Mesh[], csv: string, options = {}) {
  const frame = await lab.render(stage(meshes.map((mesh) => [mesh])));
  let row = {} as CorrespondenceRow;
  await inTempFolder(async (folder) => {
    [row] = (await captureOf(folder, csv, options)).correspondence(frame)
      .objects() as CorrespondenceRow[];
  });
  return row;
}

Deno.test("a mesh CSV's IDX need not start at zero", () => {
  const csv = decodeMeshCsv(SIX_ROWS, "draw.csv");
  assert.equal(csv.vertexCount, 4);
  assert.deepEqual([...trianglesOf(csv, "list")], [0, 1, 2, 2, 1, 3]);
  assert.deepEqual([...csv.attributes.get("TEXCOORD0")![1].values], [0.25, 0.25, 1.2345e-5, -0.75]);
});

Deno.test("a mesh CSV reads alike after Windows or a spreadsheet has saved it", () => {
  const [header, ...rows] = SIX_ROWS.trim().split("\n");
  const cells = (line: string) => line.split(", ");
  const european = (line: string) => cells(line).map((cell) => cell.replace(/\.(?=\d)/, ","));
  const each = (change: (line: string) => string) => [header, ...rows].map(change).join("\r\n");
  const saved = {
    crlf: each((line) => line),
    "no spaces or zeros": each((line) => cells(line).join().replaceAll(".00", "")),
    "semicolons and decimal commas": each((line) => european(line).join(";")),
    "quoted decimal commas": each((line) => european(line).map((cell) => `"${cell}"`).join()),
    tabs: each((line) => cells(line).join("\t")),
    "each line in one cell": each((line) => `"${line}"`),
    "a title, blanks and empty columns": `sep=,\nHair, event 1140\n\n${
      each((line) => `${line},,`)
    }\n,,,,\n`,
    "mixed line ends": SIX_ROWS.replaceAll("\r", "").replace("\n", "\r\n"),
    "lower case": SIX_ROWS.toLowerCase(),
    "sorted by another column": [header, ...rows.toReversed()].join("\n"),
    "the buffer viewer's": each((line) =>
      cells(line).toSpliced(1, 1).join(", ").replace("VTX", "Element")
    ),
    meshlets: each((line) => line.replace(/^\d/, "0[$&]")),
  };
  for (const [how, text] of Object.entries(saved)) {
    assert.deepEqual(contentsOf(text), contentsOf(SIX_ROWS), how);
  }
});

Deno.test("a damaged mesh CSV is refused with its row", async () => {
  assert.throws(() => contentsOf("a, b\n1, 2"), /Cannot read draw.csv: no row names columns/);
  assert.throws(() => contentsOf(SIX_ROWS.split("\n")[0]), /it has no rows/);
  assert.throws(
    () => contentsOf(SIX_ROWS.replace("\n", "\n-, -, -, -, -, -, -, -\n")),
    /row 2 is no vertex/,
  );
  assert.throws(() => contentsOf(SIX_ROWS.slice(0, -12)), /row 7 is cut short/);
  assert.throws(
    () => contentsOf(SIX_ROWS.replace(/^2, .*\n/m, "")),
    /VTX skips or repeats at row 4/,
  );
  assert.throws(() => contentsOf(SIX_ROWS.replaceAll(/\.(?=\d)/g, ",")), /row 2 has more cells/);
  const mesh = sheet("sheet", 3);
  await assert.rejects(
    match([mesh], exported(mesh, mesh.indices).replace(/, [\d.]+\n1,/, ", 03. Jan\n1,")),
    /row 2 has "03. Jan" for TEXCOORD0.y/,
  );
});

Deno.test("UVs that round to different keys still match", async () => {
  const withU = (u: number) =>
    completeMesh({
      name: "card",
      positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]),
      uv0: new Float32Array([u, 0.21113, 0.71117, 0.31119, 0.41123, 0.91127]),
      indices: new Uint32Array([0, 1, 2]),
    });
  const csv = exported(withU(0.1234549), [0, 1, 2]);
  assert.match(csv, /0\.12345,/);
  assert.equal(Math.fround(0.1234551).toFixed(5), "0.12346");
  assert.equal((await match([withU(0.1234551)], csv)).unique, 1);
  assert.equal((await match([withU(0.1235)], csv)).unmatched, 1);
});

Deno.test("triangles match in any order, winding and V convention, under any names", async () => {
  const mesh = sheet("sheet", 20);
  const random = new Random(3);
  const triangles = Array.from(
    { length: 800 },
    (_, i) => ({ rank: random.word(), corners: [...mesh.indices.subarray(3 * i, 3 * i + 3)] }),
  );
  const order = triangles.sort((a, b) => a.rank - b.rank).flatMap(({ corners: [a, b, c] }) =>
    random.of([[a, b, c], [b, c, a], [c, b, a]])
  );
  for (
    const [v, convert] of Object.entries({
      same: (v: number) => v,
      flipped: (v: number) => 1 - v,
      negated: (v: number) => -v,
    })
  ) {
    const row = await match(
      [quad("other"), mesh],
      exported(mesh, order, (u, v) => [v, 0, u, convert(v)], "vs_o3.x, vs_o3.y, vs_o3.z, vs_o3.w"),
    );
    assert.deepEqual([row.v, row.uv, row.topology, row.parts, row.unique, row.position], [
      v,
      "vs_o3.zw",
      "list",
      "sheet",
      800,
      null,
    ]);
  }
});

Deno.test("half floats and three decimals are matched as loosely as they need", async () => {
  const mesh = sheet("sheet", 20);
  assert.equal(
    (await match(
      [mesh],
      exported(mesh, mesh.indices, (u, v) => [Math.f16round(u), Math.f16round(v)]),
    )).unique,
    800,
  );
  assert.equal(
    (await match([mesh], exported(mesh, mesh.indices, undefined, undefined, 3))).unique,
    800,
  );
});

Deno.test("strips are told from lists, with restarts or stitched", async () => {
  const mesh = sheet("sheet", 6);
  const strips = Array.from({ length: 6 }, (_, row) => {
    const corners = mesh.indices.subarray(36 * row);
    return [0, 1, ...[0, 6, 12, 18, 24, 30].flatMap((quad) => [quad + 2, quad + 5])].map((at) =>
      corners[at]
    );
  });
  for (
    const order of [
      strips.flatMap((strip) => [...strip, -1]),
      strips.flatMap((strip) => [strip[0], ...strip, strip.at(-1)!]),
    ]
  ) {
    const row = await match([mesh], exported(mesh, order));
    assert.deepEqual([row.topology, row.triangles, row.unique], ["strip", 72, 72]);
  }
});

Deno.test("mirrored UVs count as ambiguous, flat ones as degenerate, and foreign ones as unmatched", async () => {
  const [plain, mirrored] = [sheet("sheet", 4), ball("ball", { rings: 4 })];
  const both = await match([plain, mirrored], exported(mirrored, mirrored.indices), { v: "same" });
  assert.deepEqual([both.matched, both.unique, both.ambiguous], [48, 0, 48]);
  const row = await match([plain], exported(plain, [...plain.indices, 0, 0, 1, 0, 4, 24]));
  assert.deepEqual([row.triangles, row.unique, row.degenerate, row.unmatched], [34, 32, 1, 1]);
});

Deno.test("a UV layout that is its own mirror image asks which way V runs", async () => {
  const uv0 = new Float32Array([0, 0, 0, 1, 1, 0.5]);
  const mesh = completeMesh({
    name: "card",
    positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]),
    uv0,
    indices: new Uint32Array([0, 1, 2]),
  });
  const csv = exported(mesh, [0, 1, 2]);
  await assert.rejects(match([mesh], csv), /Cannot tell which way V runs/);
  assert.equal((await match([mesh], csv, { v: "flipped" })).unique, 1);
});
