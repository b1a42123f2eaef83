// Every test in one isolate. Deno would give each file its own Vulkan instances and never free
// them, and NVIDIA's driver runs out.

const names = [...Deno.readDirSync(import.meta.dirname!)].map(({ name }) => name);
for (const name of names.filter((name) => name.endsWith("_test.ts")).sort()) {
  await import(`./${name}`);
}
