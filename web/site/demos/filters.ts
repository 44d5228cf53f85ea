import { runDemo } from '../shell/demo.js';
import { Footage } from '../shell/footage.js';
import source from './filters.cl';

const footage = new Footage();

runDemo(async ({ cl, canvas, controls, loop }) => {
  const { kernels } = await cl.build(source);
  const filter = controls.select('Filter', [...Object.keys(kernels), 'none']);
  const amount = controls.slider('Amount', 0.6);
  controls.file('Open a picture or video', 'image/*,video/*', (file) => footage.openFile(file));
  const camera = controls.button('Camera', () => footage.toggleCamera());
  footage.onChange = loop.resume;
  loop.onPause = (isPaused) => (isPaused ? footage.video?.pause() : footage.video?.play().catch(() => {}));

  const longestSide = canvas.width;
  const imagesOf = (width: number, height: number) =>
    [cl.image({ width, height }), cl.image({ width, height })] as const;
  let [picture, result] = imagesOf(1, 1);

  return async (isPaused) => {
    camera.ariaPressed = String(footage.isCamera);
    // A camera goes on filming, but a paused picture stays.
    if (!isPaused || picture.width === 1) {
      const frame = footage.frame(longestSide);
      if (frame.width !== picture.width || frame.height !== picture.height) {
        for (const image of [picture, result]) image.release();
        [picture, result] = imagesOf(frame.width, frame.height);
      }
      picture.write(frame);
    }
    const kernel = kernels[filter.value];
    kernel?.({ global: [result.width, result.height] }, picture, result, amount.valueAsNumber);
    await cl.draw(canvas, kernel ? result : picture);
    return { note: filter.value, again: Boolean(footage.video) };
  };
});
