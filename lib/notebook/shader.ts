import type { Gpu } from "../render/gpu.ts";
import { callOnGpu } from "../render/gpu_call.ts";
import { memoByIdentity } from "../support/memo.ts";
import { unknownName } from "../support/names.ts";
import type { Dynamic } from "../support/types.ts";
import { type Twin, twinOf, type TwinOptions } from "../twin/twin.ts";
import type { Bindings } from "../wgsl/link.ts";
import { MappedText } from "../wgsl/mapped_text.ts";
import { modulesOf, readShaderLibrary, type ShaderFiles } from "../wgsl/modules.ts";
import { findAll, nameOf, parseModule, Program } from "../wgsl/program.ts";
import type { PlainValue } from "../wgsl/values.ts";

const OWN_MODULE = "package::own_shader";

/** WGSL whose functions can be called with plain values, on the twin or on the GPU. */
export class Shader {
  readonly #gpu: Gpu;
  readonly #own: MappedText;
  /** For each reading of the library, so that an edit to it takes effect. */
  readonly #programsOver = memoByIdentity((_: ShaderFiles) => new Map<string, Program>());

  constructor(gpu: Gpu, text: string) {
    this.#gpu = gpu;
    this.#own = MappedText.of({ name: "your shader", text });
    parseModule(OWN_MODULE, this.#own);
  }

  /** A function on the CPU. `bindings` gives its uniforms, buffers, textures and samplers by name. */
  twin(
    name: string,
    { precision, sampling = this.#gpu.sampling, bindings }: TwinOptions & { bindings?: Bindings } =
      {},
  ): Twin {
    return twinOf(this.#program(name), precision)(bindings, sampling);
  }

  /** Calls a function on the GPU, once for each list of arguments. */
  async gpu(
    name: string,
    calls: readonly (readonly PlainValue[])[],
    { bindings }: { bindings?: Bindings } = {},
  ): Promise<Dynamic[]> {
    return await callOnGpu(this.#gpu, this.#program(name), calls, bindings);
  }

  [Symbol.for("Deno.customInspect")](): string {
    const own = findAll(parseModule(OWN_MODULE, this.#own).moduleElem, "fn").map(nameOf);
    return `Shader: ${[...own, "the library's functions"].join(", ")}`;
  }

  /** The user's own functions hide the library's. */
  #program(name: string): Program {
    const library = readShaderLibrary();
    const programs = this.#programsOver(library);
    if (!programs.has(name)) {
      const modules = { ...modulesOf(library), [OWN_MODULE]: this.#own };
      const functions = Object.entries(modules)
        .flatMap(([path, source]) =>
          findAll(parseModule(path, source).moduleElem, "fn").map((fn) => ({
            path,
            name: nameOf(fn),
          }))
        );
      const found = functions.findLast((fn) => fn.name === name);
      if (!found) throw unknownName("function", name, functions.map((fn) => fn.name));
      programs.set(name, new Program(modules, [`${found.path}::${name}`]));
    }
    return programs.get(name)!;
  }
}
