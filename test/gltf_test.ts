import assert from "node:assert/strict";
import { type Document, Logger, NodeIO } from "@gltf-transform/core";
import {
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
  KHRTextureTransform,
} from "@gltf-transform/extensions";
import encodeJpeg from "@jsquash/jpeg/encode.js";
import { change } from "@twinshade/lab";
import draco from "draco3dgltf";
import { encode } from "fast-png";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { quadDocument } from "./support/gltf_file.ts";
import { assertNear, inTempFolder, lab, pixel, termAt } from "./support/lab.ts";

const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.ERROR)).registerExtensions([
  KHRMeshQuantization,
  KHRTextureTransform,
]);
const FRONT = change.camera({ position: [0, 0, 1], target: [0, 0, 0], fieldOfView: 90 });
const png = (document: Document, ...rgba: number[]) =>
  document.createTexture().setMimeType("image/png").setImage(
    encode({ width: 1, height: 1, data: new Uint8Array(rgba) }),
  );

async function draw(document: Document, path: string) {
  await io.write(path, document);
  return lab.render(await lab.load(path, { size: [64, 64] }), FRONT);
}

Deno.test("glTF and GLB carry their maps and factors into cloth, with alpha as data", () =>
  inTempFolder(async (folder) => {
    const { document, material } = quadDocument();
    const shared = png(document, 128, 51, 204, 0);
    material.setBaseColorTexture(shared).setBaseColorFactor([1, 1, 0.5, 1])
      .setMetallicRoughnessTexture(shared).setMetallicFactor(0.5).setRoughnessFactor(0.5)
      .setOcclusionTexture(shared).setOcclusionStrength(0.5)
      .setNormalTexture(png(document, 204, 51, 255, 255));
    for (const name of ["model.gltf", "model.glb"]) {
      const frame = await draw(document, `${folder}/${name}`);
      // A GPU's sRGB table may be half a byte's step off the formula.
      assertNear(
        await termAt(frame, 30, 20, "cloth.baseColor", 3e-3),
        [0.21586, 0.03310, 0.30191],
        1e-5,
      );
      assertNear(await termAt(frame, 30, 20, "cloth.packed"), [0.4, 1, 0.5 + 64 / 255, 0.9]);
      assertNear(await termAt(frame, 30, 20, "cloth.normal"), [0.6, -0.6, Math.sqrt(0.28)]);
    }
  }));

Deno.test("a JPEG texture, a second UV set, a texture transform and vertex colours all apply", () =>
  inTempFolder(async (folder) => {
    const { document, primitive, material, floats } = quadDocument();
    const data = new Uint8ClampedArray(8 * 8 * 4).fill(188);
    const jpeg = new Uint8Array(
      await encodeJpeg({ width: 8, height: 8, data } as ImageData, { quality: 100 }),
    );
    material.setBaseColorTexture(document.createTexture().setMimeType("image/jpeg").setImage(jpeg));
    const transform = document.createExtension(KHRTextureTransform).createTransform().setOffset([
      1,
      0,
    ]).setScale([2, 3]).setRotation(Math.PI / 2);
    material.getBaseColorTextureInfo()!.setTexCoord(1).setExtension(
      "KHR_texture_transform",
      transform,
    );
    primitive.setAttribute("TEXCOORD_1", floats("VEC2", Array(4).fill([0.1, 0.2]).flat()));
    primitive.setAttribute("COLOR_0", floats("VEC3", Array(4).fill([1, 0.5, 0]).flat()));
    const frame = await draw(document, `${folder}/model.glb`);
    assertNear(await termAt(frame, 30, 20, "baseColor/sampleMap.uv"), [1.6, -0.2]);
    assertNear(await termAt(frame, 30, 20, "cloth.baseColor", 3e-3), [0.5029, 0.2514, 0], 1e-4);
  }));

Deno.test("a skin ignores its mesh's node, and morph weights start as saved", () =>
  inTempFolder(async (folder) => {
    const { document, primitive, floats } = quadDocument();
    const [card] = document.getRoot().listNodes();
    const bone = document.createNode("bone").setTranslation([0, 0.75, 0]);
    document.getRoot().listScenes()[0].addChild(bone);
    const inverseBind = floats("MAT4", [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -0.5, 0, 1]);
    card.setTranslation([9, 9, 9]).setSkin(
      document.createSkin().addJoint(bone).setInverseBindMatrices(inverseBind),
    ).getMesh()!.setWeights([0.5]);
    primitive.setAttribute("JOINTS_0", floats("VEC4", []).setArray(new Uint8Array(16)))
      .setAttribute(
        "WEIGHTS_0",
        floats("VEC4", []).setArray(new Uint8Array(Array(4).fill([255, 0, 0, 0]).flat()))
          .setNormalized(true),
      )
      .addTarget(
        document.createPrimitiveTarget("slide").setAttribute(
          "POSITION",
          floats("VEC3", Array(4).fill([0.5, 0, 0]).flat()),
        ),
      );
    const frame = await draw(document, `${folder}/model.glb`);
    assertNear(await termAt(frame, 24, 8, "baseColor/sampleMap.uv"), [0.5 / 32, 0.5 / 32]);
    assert.equal(
      (await pixel(await frame.with(change.pose({ morphs: { slide: 1 } })), 24, 8))[3],
      0,
    );
  }));

Deno.test("the default camera shows the whole model, large, at any aspect", () =>
  inTempFolder(async (folder) => {
    const { document } = quadDocument();
    document.getRoot().listNodes()[0].setTranslation([40, -7, 3]).setScale([20, 20, 20]);
    await io.write(`${folder}/model.glb`, document);
    for (const size of [[120, 60], [60, 120]] as const) {
      const { width, height, data } =
        await (await lab.render(await lab.load(`${folder}/model.glb`, { size }))).linear();
      const covered = [...Array(width * height).keys()].filter((i) => data[i * 4 + 3] > 0);
      assert(covered.length > 0.6 * 60 * 60);
      assert(
        covered.every((i) =>
          i % width > 0 && i % width < width - 1 && i >= width && i < width * (height - 1)
        ),
      );
    }
  }));

Deno.test("a broken model is an error that names the file and the cause", () =>
  inTempFolder(async (folder) => {
    const cases: [(parts: ReturnType<typeof quadDocument>) => unknown, RegExp][] = [
      [
        ({ primitive, floats }) =>
          primitive.setIndices(
            floats("VEC2", []).setType("SCALAR").setArray(new Uint16Array([0, 1, 7])),
          ),
        /index 7 is past its 4 vertices/,
      ],
      [
        ({ primitive }) => primitive.getAttribute("TEXCOORD_0")!.setElement(1, [NaN, 0]),
        /uv0 holds a number that is not finite/,
      ],
      [({ primitive }) => primitive.setMode(1), /no triangles/],
      [
        ({ document, material }) =>
          material.setBaseColorTexture(
            png(document, 0, 0, 0, 0).setName("skin").setImage(new Uint8Array(9)),
          ),
        /image skin: it is none of DDS/,
      ],
    ];
    for (const [spoil, cause] of cases) {
      const parts = quadDocument();
      spoil(parts);
      await assert.rejects(
        draw(parts.document, `${folder}/bad.glb`),
        (error: Error) => error.message.includes("bad.glb") && cause.test(error.message),
      );
    }
    await assert.rejects(lab.load(`${folder}/absent.gltf`), /Cannot load .*absent.gltf/);
  }));

Deno.test("Draco and meshopt files draw as the plain one does", () =>
  inTempFolder(async (folder) => {
    await MeshoptEncoder.ready;
    io.registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression]).registerDependencies({
      "draco3d.encoder": await draco.createEncoderModule(),
      "meshopt.encoder": MeshoptEncoder,
    });
    for (const extension of [KHRDracoMeshCompression, EXTMeshoptCompression]) {
      const { document, primitive, floats } = quadDocument();
      primitive.setMode(4).setIndices(
        floats("VEC2", []).setType("SCALAR").setArray(new Uint16Array([0, 1, 2, 2, 1, 3])),
      );
      document.createExtension(extension as typeof EXTMeshoptCompression).setRequired(true);
      const frame = await draw(document, `${folder}/model.glb`);
      assert(
        (await Deno.readTextFile(`${folder}/model.glb`)).includes(
          `"${extension.EXTENSION_NAME}":{`,
        ),
      );
      assertNear(await termAt(frame, 24, 20, "baseColor/sampleMap.uv"), [8.5 / 32, 4.5 / 32], 1e-3);
    }
  }));

Deno.test("a material may use any two UV sets, and a map on a third is noted", () =>
  inTempFolder(async (folder) => {
    const { document, primitive, material, floats } = quadDocument();
    for (const set of [1, 2, 3]) {
      primitive.setAttribute(`TEXCOORD_${set}`, floats("VEC2", Array(8).fill(set / 8)));
    }
    const map = png(document, 128, 128, 255, 255);
    material.setBaseColorTexture(map).getBaseColorTextureInfo()!.setTexCoord(3);
    material.setNormalTexture(map).getNormalTextureInfo()!.setTexCoord(1);
    material.setOcclusionTexture(map).getOcclusionTextureInfo()!.setTexCoord(2);
    const frame = await draw(document, `${folder}/model.glb`);
    assertNear(await termAt(frame, 30, 20, "baseColor/sampleMap.uv"), [3 / 8, 3 / 8]);
    assertNear(await termAt(frame, 30, 20, "normalTexel/sampleMap.uv"), [1 / 8, 1 / 8]);
    assert.match(frame.scene.model.notes[0], /occlusion map of paint is on a third UV set/);
  }));

Deno.test("strips, fans, quantised and sparse accessors all give the same quad, facing forward", () =>
  inTempFolder(async (folder) => {
    const forms: Record<string, (parts: ReturnType<typeof quadDocument>) => unknown> = {
      '"mode":5': () => {},
      '"mode":6': ({ primitive, floats }) =>
        primitive.setMode(6).setIndices(
          floats("VEC2", []).setType("SCALAR").setArray(new Uint8Array([0, 1, 3, 2])),
        ),
      '"sparse":{': ({ primitive }) => {
        primitive.getAttribute("TEXCOORD_0")!.setSparse(true);
      },
      KHR_mesh_quantization: ({ document, primitive }) => {
        document.createExtension(KHRMeshQuantization).setRequired(true);
        document.getRoot().listNodes()[0].setScale([0.005, 0.005, 0.005]);
        const [positions, uvs] = primitive.listAttributes();
        positions.setArray(Int16Array.from(positions.getArray()!, (x) => 200 * x));
        uvs.setArray(Uint8Array.from(uvs.getArray()!, (x) => 255 * x)).setNormalized(true);
      },
    };
    for (const [mark, restate] of Object.entries(forms)) {
      const parts = quadDocument();
      restate(parts);
      const frame = await draw(parts.document, `${folder}/model.glb`);
      assert((await Deno.readTextFile(`${folder}/model.glb`)).includes(mark), mark);
      // Each of these lies in another triangle, whichever way the quad is cut.
      for (const [x, y] of [[32, 18], [32, 45]]) {
        const uv = await termAt(frame, x, y, "baseColor/sampleMap.uv");
        assertNear(uv, [(x - 15.5) / 32, (y - 15.5) / 32], 1e-5, mark);
      }
    }
  }));

Deno.test("under a negative scale a one-sided quad still shows, and its normal map is mirrored with it", () =>
  inTempFolder(async (folder) => {
    const { document, material } = quadDocument();
    material.setNormalTexture(png(document, 204, 51, 255, 255));
    document.getRoot().listNodes()[0].setScale([-1, 1, 1]);
    const frame = await draw(document, `${folder}/model.glb`);
    assertNear(await termAt(frame, 30, 20, "cloth.normal"), [-0.6, -0.6, Math.sqrt(0.28)]);
  }));
