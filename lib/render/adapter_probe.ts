// Whether there is an adapter. A thread remembers a failed WebGPU request for good, so Vulkan is
// asked first.

const SYMBOLS = {
  vkCreateInstance: { parameters: ["buffer", "pointer", "buffer"], result: "i32" },
  vkEnumeratePhysicalDevices: { parameters: ["u64", "buffer", "pointer"], result: "i32" },
  vkDestroyInstance: { parameters: ["u64", "pointer"], result: "void" },
} as const;

/** A `VkInstanceCreateInfo` with only its type, which is 1. */
const PLAIN_INSTANCE = new BigUint64Array(8).fill(1n, 0, 1);
const VK_SUCCESS = 0;

/** Held for the life of the thread, with its instance, so that WebGPU finds the driver started. */
let loader: Deno.DynamicLibrary<typeof SYMBOLS>;

export function hasVulkanDevice(): boolean {
  try {
    loader = Deno.dlopen("libvulkan.so.1", SYMBOLS);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    return false;
  }
  const { vkCreateInstance, vkEnumeratePhysicalDevices, vkDestroyInstance } = loader.symbols;
  const [instance, count] = [new BigUint64Array(1), new Uint32Array(1)];
  if (vkCreateInstance(PLAIN_INSTANCE, null, instance) === VK_SUCCESS) {
    if (vkEnumeratePhysicalDevices(instance[0], count, null) === VK_SUCCESS && count[0] > 0) {
      return true;
    }
    vkDestroyInstance(instance[0], null);
  }
  loader.close();
  return false;
}
