// What the kernelspec runs: a connection file, and then the project's folder.

import { relay } from "./relay.ts";

const [connectionFile, project] = Deno.args;
await relay(JSON.parse(await Deno.readTextFile(connectionFile)), project);
Deno.exit();
