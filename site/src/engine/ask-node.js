// Usage: node ask-node.js [LOADER] < request.json. Prints the reply, and fails if that is an error.
// LOADER is build/wasm/sbatchlint.mjs unless given.
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { call } from "./call.js";

const given = process.argv[2];
const loader = given ? pathToFileURL(given) : new URL("../../../build/wasm/sbatchlint.mjs", import.meta.url);
const { default: loadLinter } = await import(loader.href);
const reply = call(await loadLinter(), await json(process.stdin));
console.log(JSON.stringify(reply));
if ("error" in Object(reply)) process.exitCode = 1;
