// Prints the codes of the errors that Khronos's validator finds in each file.
const fs = require("fs");
const path = require("path");
const validator = require(process.env.GLTF_VALIDATOR);

async function errors(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    maxIssues: 0,
    externalResourceFunction: async (uri) =>
      new Uint8Array(fs.readFileSync(path.resolve(path.dirname(file), decodeURIComponent(uri)))),
  });
  return report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => issue.code);
}

Promise.all(process.argv.slice(2).map(errors)).then((all) => console.log(JSON.stringify(all)));
