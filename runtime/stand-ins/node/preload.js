// Every Node process runs this. It answers for the packages that are not installed.
const Module = require("module");
const fs = require("fs");

const isPackage = (name) => /^[@\w~]/.test(name) && !name.startsWith("node:");
const load = Module._load;
Module._load = function (name, parent) {
  try {
    return load.apply(this, arguments);
  } catch (error) {
    const isThisOne = error.code === "MODULE_NOT_FOUND" && error.message.includes(`'${name}'`);
    const isInstalled = /^\/usr\/|\/node_modules\//.test(parent?.filename ?? "/usr/");
    if (!isThisOne || isInstalled || !isPackage(name) || isOptional(name, parent)) throw error;
    return require("./packages.js").provide(name);
  }
};

function isOptional(name, parent) {
  if (!process.env.NODE_NO_EXTRAS) return false;
  const [before] = read(parent.filename).split(new RegExp(`require\\(.${name}.\\)`));
  return /\btry\s*\{[^}]*$/.test(before);
}

function read(path) {
  try {
    return fs.readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

// Hooks for ES modules take a thread, so only a program that may need them gets them.
const main = process.argv[1] ?? "";
const needsHooks = main
  ? !main.startsWith("/usr/") && (/\.(mjs|m?tsx?)$/.test(main) || /^\s*(import|export)\b|\bimport\(/m.test(read(main)))
  : /module|import/.test(process.execArgv.join());
if (needsHooks && require("worker_threads").isMainThread) Module.register?.(`file://${__dirname}/hooks.mjs`);
