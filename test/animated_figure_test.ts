import assert from "node:assert/strict";
import { change } from "@twinshade/lab";
import { decodeWebpFrames } from "../lib/assets/files/animated_webp.ts";
import { assertNear, inTempFolder, lab, quad, stage } from "./support/lab.ts";

const frame = await lab.render(
  stage([[quad("card")]]),
  change.light({ direction: [0, 1, 1] }),
);
const scenesOf = ({ sources }) => Object.values(sources).map(({ scene }) => scene);

Deno.test("a turntable holds each frame's own pixels, with the light beside the camera", async () => {
  const figure = await frame.turntable({ frames: 4 });
  const scenes = scenesOf(figure);
  assertNear(scenes.map(({ camera }) => camera.position), [0, 0, 1, -1, 0, 0, 0, 0, -1, 1, 0, 0]);
  assertNear(scenes[1].light.direction, [-1, 1, 0]);
  assert.deepEqual(
    await decodeWebpFrames(figure.webp!),
    await Promise.all(Object.values(figure.sources).map((one) => one.picture())),
  );
  assert.match((await figure.bundle())["text/html"], /src="data:image\/webp;base64,UklGR/);
});

Deno.test("a light sweep moves the light alone, and a large frame is drawn smaller", async () => {
  const figure = await (await frame.with(change.size(64, 32))).lightSweep({ frames: 4, side: 32 });
  const scenes = scenesOf(figure);
  assertNear(scenes.map(({ light }) => light.direction), [0, 1, 1, 1, 1, 0, 0, 1, -1, -1, 1, 0]);
  assert(
    scenes.every(({ camera, size }) => camera === frame.scene.camera && size.join() === "32,16"),
  );
  assert.match(figure.caption, /elevation of 45°. 4 frames in 3 s, in sRGB/);
});

Deno.test("changes and titled frames play under their titles, all at one size", async () => {
  const dim = change.group("dim ".repeat(20), change.light({ intensity: 0.2 }));
  const [first, second] = await decodeWebpFrames(
    (await frame.animate([change.light({ intensity: 2 }), dim])).webp!,
  );
  assert(first.height > 64 && first.height === second.height && first.width === second.width);
  const frames = [frame, frame.with(dim)];
  const heightOf = async (given) =>
    (await decodeWebpFrames((await lab.animate(given)).webp!))[1].height;
  assert.equal(await heightOf(frames), 64);
  assert(await heightOf({ on: frames[0], off: frames[1] }) > 64);
});

Deno.test("an animation reports progress, stops, and refuses what cannot play or be exported", () =>
  inTempFolder(async (out) => {
    const [stop, seen] = [new AbortController(), []];
    const onProgress = (done: number) => seen.push(done) === 2 && stop.abort(new Error("enough"));
    await assert.rejects(frame.turntable({ signal: stop.signal, onProgress }), /enough/);
    assert.deepEqual(seen, [0, 1]);

    const overhead = await frame.with(change.light({ direction: [0, 1, 0] }));
    await assert.rejects(overhead.lightSweep(), /along the vertical/);
    await assert.rejects(frame.turntable({ seconds: 0.1 }), /at most 50 a second/);
    await assert.rejects(lab.animate([frame]), /two or more/);
    await assert.rejects(lab.animate([frame, frame.scene]), /"Frame 2" is not a frame/);
    await assert.rejects(lab.animate([frame, frame.with(change.size(8, 8))]), /frame 2 is 8×8/);
    const item = lab.animate([
      frame,
      frame.with(
        change.term("cloth.color", "color * bitcast<f32>(0x7f800000u + u32(shadow < -1.0))"),
      ),
    ]);
    await assert.rejects(lab.figures("set", { item }, { out }), /invalid frame/);
  }));
