// A process that draws a model once with Twinshade. `bench/start.ts` times it.

import { openLab } from "@twinshade/lab";
import { report, type StartJob } from "./start_job.ts";

const { model, size }: StartJob = JSON.parse(Deno.args[0]);
const lab = await openLab();
const frame = await lab.render(await lab.load(model, { size, guess: false, materialFile: false }));
await report((await frame.linear()).data);
