async function draw(scene) {
  const { AnimatedSprite, Application, Assets, NineSliceSprite, Sprite, Texture, Ticker } = PIXI;
  const app = new Application();
  await app.init({
    width: scene.width, height: scene.height, background: scene.background,
    resolution: scene.scale, preference: "webgl", preserveDrawingBuffer: true, autoStart: false,
  });
  const textureOptions = { scaleMode: "nearest" };
  if (scene.premultiplied) textureOptions.alphaMode = "premultiplied-alpha";
  const pages = (scene.pages ?? [0]).map((page) => `${encodeURIComponent(scene.atlas)}-${page}.json`);
  const [sheet] = await Promise.all(
    pages.map((page) => Assets.load({ src: `export/${page}`, data: { textureOptions } })));

  for (const { name, x, y, size } of scene.sprites) {
    const texture = Texture.from(name);
    app.stage.addChild(size
      ? new NineSliceSprite({ texture, x, y, width: size[0], height: size[1] })
      : new Sprite({ texture, x, y }));
  }

  // The test turns the clock, so that a slow machine sees the same frames.
  Ticker.shared.autoStart = false;
  Ticker.shared.stop();
  Ticker.shared.minFPS = 0;
  Ticker.shared.lastTime = 0;
  for (const { name, x, y } of scene.clips) {
    const page = [sheet, ...sheet.linkedSheets].find((page) => page.animations[name]);
    const { durations, loop } = page.data.clips[name];
    const textures = page.animations[name].map((texture, i) => ({ texture, time: durations[i] }));
    const clip = new AnimatedSprite({ textures, loop, updateAnchor: true, x, y });
    clip.blendMode = page.data.frames[page.data.animations[name][0]].blend ?? "normal";
    app.stage.addChild(clip).play();
  }
  return scene.times.map((time) => {
    Ticker.shared.update(time);
    app.render();
    return app.canvas.toDataURL();
  });
}
