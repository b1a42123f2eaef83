#!/usr/bin/env node
// The `twinshade` command of an installed package. Node starts it, and it hands over to Deno.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";
import denoPackage from "deno/install_api.cjs";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

if (!existsSync(MAIN)) {
  console.error(
    "Cannot run Twinshade: npm installed it from git without building it. " +
      "Install it again with --ignore-scripts=false, or from a tarball.",
  );
  process.exit(1);
}

// An outer npm script leaves its own folder in INIT_CWD, and paths are meant from this one.
const { INIT_CWD: _, ...env } = process.env;

// Not by the package's own `deno` command, which passes on no signal.
const deno = spawn(
  denoPackage.runInstall(),
  ["run", "-A", "--no-config", "--node-modules-dir=manual", MAIN, ...process.argv.slice(2)],
  { stdio: "inherit", env: { DENO_NO_UPDATE_CHECK: "1", ...env } },
);
for (const signal of SIGNALS) process.on(signal, () => deno.kill(signal));

deno.on("exit", (code, signal) => {
  process.exitCode = code ?? 128 + constants.signals[signal];
  if (!SIGNALS.includes(signal)) return;
  // A shell stops its script only if the command died of the signal.
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
