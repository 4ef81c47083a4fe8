// Tells the checker about this Node.js. It runs no code of a fork's, so it may do what main.cjs is forbidden to.
"use strict";

const flags = ["--permission", "--experimental-permission"];
// Node carries the Acorn parser for its own use. It always knows the syntax that this Node runs.
const parser = process.binding?.("natives")["internal/deps/acorn/acorn/dist/acorn"] ?? null;
const permission_flag = flags.find((flag) => process.allowedNodeEnvironmentFlags.has(flag)) ?? null;
console.log(JSON.stringify({ path: process.execPath, version: process.versions.node, permission_flag, parser }));
