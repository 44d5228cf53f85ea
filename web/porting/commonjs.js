// Emscripten writes a CommonJS script, but Node runs it as an ES module inside a package of that type.
/* exported __dirname */
var require, __filename, __dirname;
if (!require && globalThis.process?.getBuiltinModule) {
  require = process.getBuiltinModule('node:module').createRequire(process.argv[1]);
  __filename = require.resolve(process.argv[1]);
  __dirname = require('node:path').dirname(__filename);
}
