import * as wesl from "wesl/core";
import { Arithmetic, convert, Unsupported, type Value, withElement } from "./arithmetic.ts";
import type { Atom, Code } from "./code.ts";

const TEXTURE_TYPES = ["texture_2d", "texture_depth_2d"];

/** A call to a texture built-in. A texture's one atom names a `TwinTexture`. */
export function textureBuiltin(code: Code, name: string, args: readonly Value[]): Value {
  const handle = args.find(({ type }) => type.kind === "texture");
  const textureType = handle?.type as wesl.TextureType | undefined;
  if (!textureType || !TEXTURE_TYPES.includes(textureType.name)) {
    throw new Unsupported(`${name} on ${textureType?.name ?? "something that is not a texture"}`);
  }
  const type = wesl.builtinFnType(name, args.map((arg) => arg.type));
  const texture = handle!.atoms[0];
  const floats = (values: readonly Value[]): Atom[] =>
    values.flatMap((value) =>
      wesl.isIntegerScalar(value.type)
        ? value.atoms
        : convert(code, value, withElement(value.type, wesl.f32Type)).atoms
    );
  const lookUp = (method: string, argumentCount: number, atoms: readonly Atom[]): Value => {
    if (args.length !== argumentCount) {
      throw new Unsupported(`${name} with ${args.length} arguments`);
    }
    const texel = code.freshName();
    code.emit(`var ${texel} = ${texture}.${method}(${atoms.join(", ")});`);
    const math = new Arithmetic(code, wesl.elemScalar(type)!);
    const channels = type.kind === "vector" ? [0, 1, 2, 3] : [0];
    return { type, atoms: channels.map((channel) => math.of(`${texel}[${channel}]`)) };
  };

  switch (name) {
    case "textureNumLevels":
      return { type, atoms: [code.define(`${texture}.levels.length`)] };
    case "textureDimensions": {
      const level = `${texture}.level(${args[1]?.atoms[0] ?? 0})`;
      return { type, atoms: [code.define(`${level}.width`), code.define(`${level}.height`)] };
    }
    case "textureLoad":
      return lookUp("load", 3, args.slice(1).flatMap(({ atoms }) => atoms));
    case "textureSampleLevel":
      return lookUp("sampleLevel", 4, [args[1].atoms[0], ...floats(args.slice(2, 4))]);
    case "textureSampleGrad":
      return lookUp("sampleGrad", 5, [args[1].atoms[0], ...floats(args.slice(2, 5))]);
  }
  throw new Unsupported(name);
}
