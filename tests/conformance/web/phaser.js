function draw(scene) {
  const key = scene.atlas;

  function preload() {
    this.load.multiatlas(key, `export/${encodeURIComponent(key)}.json`, "export/");
    if (scene.clips.length) this.load.json("clips", `export/${encodeURIComponent(key)}.anims.json`);
  }

  function create() {
    // Phaser's own origin is the centre. A frame's pivot takes its place.
    const place = (item) => (item.frame.customPivot ? item : item.setOrigin(0));
    for (const { name, x, y, size } of scene.sprites) {
      place(size ? this.add.nineslice(x, y, key, name, ...size) : this.add.image(x, y, key, name));
    }
    if (scene.clips.length) this.anims.fromJSON(this.cache.json.get("clips"));
    for (const { name, x, y } of scene.clips) {
      const clip = place(this.add.sprite(x, y, key).play(name));
      if (clip.frame.customData.blend === "add") clip.setBlendMode(Phaser.BlendModes.ADD);
    }
  }

  // The test turns the clock, in steps that a game would take.
  function play(game) {
    let now = 0;
    return scene.times.map((time) => {
      do {
        const delta = Math.min(time - now, 16);
        game[now + delta < time ? "headlessStep" : "step"]((now += delta), delta);
      } while (now < time);
      return game.canvas.toDataURL();
    });
  }

  return new Promise((resolve) => {
    const game = new Phaser.Game({
      type: Phaser.WEBGL, width: scene.width, height: scene.height, banner: false,
      backgroundColor: scene.background, audio: { noAudio: true }, fps: { forceSetTimeOut: true },
      render: { antialias: false, antialiasGL: false, roundPixels: false, preserveDrawingBuffer: true },
      scene: {
        preload,
        create() {
          game.loop.stop();
          setTimeout(() => { create.call(this); resolve(play(game)); });
        },
      },
    });
  });
}
