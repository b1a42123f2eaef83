import { describeAdapter, requestAdapter } from "../render/adapter.ts";

/** Any driver is installed here, where its messages are seen, and not inside a kernel. */
export async function announceAdapter(): Promise<void> {
  console.log(`Drawing on ${describeAdapter((await requestAdapter()).info)}.`);
}
