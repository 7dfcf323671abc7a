// Runs a WebAssembly program, and ends with its status.
const major = parseInt(process.versions.node);
if (major < 22) require("v8").setFlagsFromString("--experimental-wasm-relaxed-simd");
const { WASI } = require("wasi");

const wasi = new WASI({ version: "preview1", returnOnExit: true });
const program = new WebAssembly.Module(require("fs").readFileSync(process.argv[2]));
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
process.exitCode = wasi.start(new WebAssembly.Instance(program, imports));
