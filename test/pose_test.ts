import assert from "node:assert/strict";
import { applyChanges, type Change, change, modelOf, sceneOf } from "@twinshade/lab";
import { assertNear, lab, pixel, quad, stage } from "./support/lab.ts";
import { bust, cornerOf, HALF, skinnedQuad } from "./support/rig.ts";

const turn = (node: string, degrees: [number, number, number], parts?: string) =>
  change.pose({ nodes: { [node]: { turn: degrees } } }, { parts });
const placeOf = (part: string, ...changes: Change[]) =>
  cornerOf(applyChanges(bust(), ...changes), part).position;

Deno.test("a turned bone carries the bones below it, and none above", () => {
  assertNear(placeOf("throat", turn("neck", [0, 0, 90])), [0, 2, 0]);
  assertNear(placeOf("hair", turn("neck", [0, 0, 90])), [-1, 2, 0]);
  assertNear(placeOf("hair", turn("head", [0, 0, 90])), [0, 3, 0]);
  assertNear(placeOf("throat", turn("head", [0, 0, 90])), [1, 1, 0]);
});

Deno.test("a turn goes about X, then Y, then Z", () => {
  const hairAfter = (degrees: [number, number, number]) =>
    cornerOf(applyChanges(bust(), turn("head", degrees)), "hair");
  assertNear(Object.values(hairAfter([90, 90, 0])), [[0, 2, -1], [0, -1, 0]]);
  assertNear(Object.values(hairAfter([0, 90, 90])), [[0, 2, -1], [0, 1, 0]]);
});

Deno.test("a turn is about the node's own axes and adds up, where a rotation replaces", () => {
  const rolled = change.pose({ nodes: { head: { rotation: [0, 0, HALF, HALF] } } });
  assertNear(placeOf("hair", rolled, turn("head", [0, 90, 0])), [0, 2, -1]);
  assertNear(placeOf("hair", turn("head", [0, 0, 30]), turn("head", [0, 0, 60])), [0, 3, 0]);
  assertNear(placeOf("hair", turn("head", [0, 50, 0]), rolled), [0, 3, 0]);
  const stretched = change.pose({ nodes: { head: { scale: [2, 1, 1], translation: [0, 1, 1] } } });
  assertNear(placeOf("hair", rolled, stretched), [0, 4, 1]);
});

Deno.test("a part that is posed apart leaves the rest, and still takes later poses of the whole", () => {
  const apart = turn("head", [0, 0, 90], "sheen");
  assertNear(placeOf("sheen", apart), [0, 3, 0]);
  assertNear(placeOf("hair", apart), [1, 2, 0]);
  assertNear(placeOf("sheen", apart, turn("head", [0, 0, 90])), [-1, 2, 0]);
  assertNear(placeOf("hair", apart, turn("head", [0, 0, 90])), [0, 3, 0]);
  assertNear(placeOf("sheen", turn("head", [0, 0, 90]), apart), [-1, 2, 0]);
});

Deno.test("the GPU draws two parts of one node in their own poses", async () => {
  const scene = stage([[quad("left", { x: -0.5, half: 0.2 })], [
    quad("right", { x: 0.5, half: 0.2 }),
  ]]);
  const raised = change.pose({ nodes: { root: { translation: [0, 0.5, 0] } } }, { parts: "right" });
  const frame = await lab.render(scene, raised);
  const coverage = [[16, 32], [16, 16], [48, 32], [48, 16]].map(async ([x, y]) =>
    (await pixel(frame, x, y))[3]
  );
  assert.deepEqual(await Promise.all(coverage), [1, 0, 0, 1]);
});

Deno.test("an outline follows the pose and morphs of its part", () => {
  const scene = applyChanges(
    sceneOf(bust().model, { outlines: [{ parts: "throat" }] }),
    change.pose({ nodes: { neck: { turn: [0, 0, 90] } }, morphs: { smile: 0.5 } }, {
      parts: "throat",
    }),
  );
  assertNear(cornerOf(scene, "throat outline").position, [-0.5, 2.5, 0.5]);
  assert.throws(() => applyChanges(scene, turn("neck", [0, 0, 1], "outline")), /follows the part/);
});

Deno.test("a node selects the parts below it, unless a part or a material has its name", () => {
  const scene = stage([[quad("coat", {}, { node: 1 })], [quad("badge", {}, { node: 2 })], [
    quad("face"),
  ]], {
    nodes: [{ name: "root" }, { name: "outfit", parent: 0 }, { name: "coat", parent: 1 }],
  });
  const hiddenBy = (parts: string) =>
    applyChanges(scene, change.state({ visible: false }, { parts })).parts
      .filter(({ material }) => !material.state.visible).map(({ name }) => name);
  assert.deepEqual(hiddenBy("outfit"), ["coat", "badge"]);
  assert.deepEqual(hiddenBy("coat"), ["coat"]);
  assert.deepEqual(hiddenBy("face material"), ["face"]);
});

Deno.test("a bone keeps its name when a mesh's node has it too", () => {
  const identity = new Float32Array(16).map((_, i) => Number(i % 5 === 0));
  const scene = sceneOf(modelOf({
    meshes: [skinnedQuad("head", 0, {})],
    nodes: [{ name: "head" }, { name: "head" }],
    skins: [{ joints: [1], inverseBinds: identity }],
  }));
  const turned = applyChanges(scene, turn("head", [0, 0, 90]));
  assertNear(cornerOf(turned, "head").position, [-0.5, -0.5, 0]);
});

Deno.test("a pose that matches nothing, or is no pose, is an error that says why", () => {
  const cases: [() => Change, RegExp][] = [
    [() => turn("haed", [0, 0, 1]), /No node "haed". Nearest: "head"/],
    [() => turn("head", [0, 0, 1], "hiar"), /No part "hiar". Nearest: "hair"/],
    [() => turn("head", [0, NaN, 0]), /nodes.head.turn\[1\]/],
    [() => change.pose({ morphs: { smlie: 1 } }), /No morph target "smlie". Nearest: "smile"/],
    [() => change.pose({ morphs: { smile: 1 } }, { parts: "hair" }), /No morph target "smile"/],
    [() => change.pose({ nodes: { head: { rotation: [0, 0, 0, 0] } } }), /cannot be all zeros/],
    [() => change.pose({ nodes: { head: { rotate: [0, 0, 1] } as object } }), /key: "rotate"/],
  ];
  for (const [make, cause] of cases) assert.throws(() => applyChanges(bust(), make()), cause);
});
