async function draw(scene) {
  const assets = new spine.AssetManager("export/");
  assets.loadTextureAtlas(`${scene.atlas}.atlas`);
  await assets.loadAll();
  const atlas = assets.require(`${scene.atlas}.atlas`);

  // A skeleton with a slot for each sprite, as large as the atlas says that the image was.
  const attachments = {};
  for (const { name, x, y } of scene.sprites) {
    const { originalWidth: width, originalHeight: height } = atlas.findRegion(name);
    attachments[name] = { [name]: { width, height, x: x + width / 2, y: -y - height / 2 } };
  }
  const skeleton = new spine.Skeleton(
    new spine.SkeletonJson(new spine.AtlasAttachmentLoader(atlas)).readSkeletonData({
      bones: [{ name: "root" }],
      slots: scene.sprites.map(({ name }) => ({ name, bone: "root", attachment: name })),
      skins: [{ name: "default", attachments }],
    }));
  skeleton.updateWorldTransform(spine.Physics.none);

  const { width, height } = scene;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  Object.assign(context, { fillStyle: scene.background, imageSmoothingEnabled: false });
  context.fillRect(0, 0, width, height);
  context.scale(1, -1);
  new spine.SkeletonRenderer(context).draw(skeleton);
  return [canvas.toDataURL()];
}
