// The package takes longer to load than a compile, and only `require` can load it late without a promise.
const loadYaml = (): typeof import("yaml") => require("yaml");

export = loadYaml;
