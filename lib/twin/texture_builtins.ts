import * as wesl from "wesl/core";
import { Arithmetic, convert, Unsupported, type Value, withElement } from "./arithmetic.ts";
import type { Atom, Code } from "./code.ts";

const TEXTURE_TYPES = /^texture_(depth_2d|(2d|cube)(_array)?)$/;

/** A call to a texture built-in. A texture's one atom names a `TwinTexture`. */
export function textureBuiltin(code: Code, name: string, args: readonly Value[]): Value {
  const handle = args.find(({ type }) => type.kind === "texture");
  const textureType = handle?.type as wesl.TextureType | undefined;
  if (!textureType || !TEXTURE_TYPES.test(textureType.name)) {
    throw new Unsupported(`${name} on ${textureType?.name ?? "something that is not a texture"}`);
  }
  const type = wesl.builtinFnType(name, args.map((arg) => arg.type));
  const texture = handle!.atoms[0];

  const rest = args.slice(1);
  const next = (): Value => {
    if (rest.length === 0) throw new Unsupported(`${name} with ${args.length} arguments`);
    return rest.shift()!;
  };
  const floats = (value: Value): readonly Atom[] =>
    wesl.isIntegerScalar(value.type)
      ? value.atoms
      : convert(code, value, withElement(value.type, wesl.f32Type)).atoms;
  const triple = (): Atom[] => [...floats(next()), "0"].slice(0, 3);
  const layer = (): Atom => textureType.name.endsWith("array") ? next().atoms[0] : "0";
  const lookUp = (method: string, ...atoms: Atom[]): Value => {
    if (rest.length > 0) throw new Unsupported(`${name} with ${args.length} arguments`);
    const texel = code.freshName();
    code.emit(`var ${texel} = ${texture}.${method}(${atoms.join(", ")});`);
    const math = new Arithmetic(code, wesl.elemScalar(type)!);
    const channels = type.kind === "vector" ? [0, 1, 2, 3] : [0];
    return { type, atoms: channels.map((channel) => math.of(`${texel}[${channel}]`)) };
  };

  switch (name) {
    case "textureNumLevels":
      return { type, atoms: [code.define(`${texture}.levels.length`)] };
    case "textureNumLayers":
      return { type, atoms: [code.define(`${texture}.elements`)] };
    case "textureDimensions": {
      const level = `${texture}.level(${args[1]?.atoms[0] ?? 0})`;
      return { type, atoms: [code.define(`${level}.width`), code.define(`${level}.height`)] };
    }
    case "textureLoad":
      return lookUp("load", ...next().atoms, layer(), next().atoms[0]);
    case "textureGather":
      if (textureType.name !== "texture_depth_2d") break;
      return lookUp("gather", next().atoms[0], ...floats(next()));
    case "textureSampleLevel":
      return lookUp("sampleLevel", next().atoms[0], ...triple(), layer(), ...floats(next()));
    case "textureSampleGrad":
      return lookUp(
        "sampleGrad",
        next().atoms[0],
        ...triple(),
        layer(),
        `[${triple()}, ${triple()}]`,
      );
  }
  throw new Unsupported(name);
}
