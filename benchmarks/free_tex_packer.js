// node free_tex_packer.js FOLDER OUTPUT: packs as benchmarks/pack.py asks of every packer.
const fs = require("fs");
const path = require("path");
const { packAsync } = require("free-tex-packer-core");

const [folder, output] = process.argv.slice(2);
const images = fs
  .readdirSync(folder, { recursive: true })
  .filter((name) => name.toLowerCase().endsWith(".png"))
  .map((name) => ({ path: name, contents: fs.readFileSync(path.join(folder, name)) }));
const options = {
  width: 2048,
  height: 2048,
  padding: 1, // On each side of a sprite.
  allowRotation: true,
  allowTrim: true,
  detectIdentical: true,
  exporter: "JsonHash",
};
packAsync(images, options).then((files) => {
  for (const file of files) fs.writeFileSync(path.join(output, file.name), file.buffer);
});
