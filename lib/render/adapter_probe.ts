// A worker that says whether there is an adapter. A thread remembers a failed request for good,
// so the main thread asks only once it is sure of one.
self.postMessage(await navigator.gpu.requestAdapter() !== null);
