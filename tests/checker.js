// Runs the book's checker module on a JSON list of [export, request], and prints the replies.
const { readFileSync } = require("node:fs");
const { gunzipSync } = require("node:zlib");

const bytes = gunzipSync(readFileSync("cli/site/assets/checker.wasm.gz"));
const checker = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

function buffer(length) {
  const start = checker.reserve(length);
  return Buffer.from(checker.memory.buffer, start, length);
}

const replies = JSON.parse(readFileSync(0, "utf8")).map(([name, request]) => {
  buffer(Buffer.byteLength(request)).write(request);
  return buffer(checker[name]()).toString();
});
console.log(JSON.stringify(replies));
