/** Runs a program in a folder, and gives what it printed. Throws, with that, if it fails. */
export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const output = await new Deno.Command(program, { cwd, args, stdin: "null" }).output();
  const [stdout, stderr] = [output.stdout, output.stderr].map((bytes) =>
    new TextDecoder().decode(bytes)
  );
  if (!output.success) throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}
