import { hasVulkanDevice } from "./adapter_probe.ts";
import { installers, MANUAL_INSTALL, useCachedLavapipe } from "./lavapipe.ts";

/** How the name of a software adapter ends. */
export const IN_SOFTWARE = ", in software";

let driverReady: Promise<void> | undefined;

/** The hardware adapter if there is one. Otherwise lavapipe, installed first if need be. */
export async function requestAdapter(): Promise<GPUAdapter> {
  await (driverReady ??= prepareDriver().catch((error) => {
    driverReady = undefined;
    throw error;
  }));
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("Cannot find a WebGPU adapter.");
  return adapter;
}

/** An adapter's name, which says so if it is software. */
export function describeAdapter({ description, isFallbackAdapter }: GPUAdapterInfo): string {
  return isFallbackAdapter ? description + IN_SOFTWARE : description;
}

async function prepareDriver(): Promise<void> {
  if (Deno.build.os !== "linux") return;
  // Without Vulkan, Deno may fall back to OpenGL under the same adapter name.
  if (!Deno.env.has("DENO_WEBGPU_BACKEND")) Deno.env.set("DENO_WEBGPU_BACKEND", "vulkan");
  // Mesa's device chooser only prints noise where there is no desktop.
  if (!Deno.env.has("XDG_RUNTIME_DIR")) Deno.env.set("NODEVICE_SELECT", "1");
  if (Deno.env.get("DENO_WEBGPU_BACKEND") !== "vulkan") return;
  if (hasVulkanDevice() || useCachedLavapipe()) return;

  for (const { description, install } of installers(Deno.uid() === 0, Deno.env.get("PATH") ?? "")) {
    console.error(
      `No GPU adapter was found. Installing lavapipe, a software driver, ${description}.`,
    );
    if (await install()) return;
  }
  throw new Error(`Cannot find a GPU adapter. For a software one, run: ${MANUAL_INSTALL}`);
}
