import { type Accessor, Document, type Material, type Primitive } from "@gltf-transform/core";

type Floats = (type: "VEC2" | "VEC3" | "VEC4" | "MAT4", values: number[]) => Accessor;

/** A document with one quad that has only positions and UVs, drawn as a strip. */
export function quadDocument(): {
  document: Document;
  primitive: Primitive;
  material: Material;
  floats: Floats;
} {
  const document = new Document();
  const buffer = document.createBuffer();
  const floats: Floats = (type, values) => {
    return document.createAccessor().setBuffer(buffer).setType(type).setArray(
      new Float32Array(values),
    );
  };
  const material = document.createMaterial("paint").setMetallicFactor(0);
  const primitive = document.createPrimitive().setMode(5).setMaterial(material)
    .setAttribute(
      "POSITION",
      floats("VEC3", [-0.5, 0.5, 0, -0.5, -0.5, 0, 0.5, 0.5, 0, 0.5, -0.5, 0]),
    )
    .setAttribute("TEXCOORD_0", floats("VEC2", [0, 0, 0, 1, 1, 0, 1, 1]));
  document.createScene().addChild(
    document.createNode("card").setMesh(document.createMesh().addPrimitive(primitive)),
  );
  return { document, primitive, material, floats };
}
