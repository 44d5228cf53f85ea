import { runDemo } from '../shell/demo.js';
import { drawLandscape } from '../shell/landscape.js';
import source from './filters.cl';

let original = drawLandscape();

runDemo(async ({ cl, canvas, controls }) => {
  const { kernels } = await cl.build(source);
  const filter = controls.select('Filter', [...Object.keys(kernels), 'none']);
  const amount = controls.slider('Amount', 0.6);
  const longestSide = canvas.width;

  const load = async (bitmap: ImageBitmap) => {
    const scale = Math.min(longestSide / Math.max(bitmap.width, bitmap.height), 1);
    const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
    const scaled = await createImageBitmap(bitmap, { resizeWidth: width, resizeHeight: height, resizeQuality: 'high' });
    return { picture: cl.image(scaled), result: cl.image({ width, height }) };
  };
  let images = await load(original);
  controls.picture('Open a picture', async (bitmap) => (images = await load((original = bitmap))));

  return async () => {
    const { picture, result } = images;
    const kernel = kernels[filter.value];
    kernel?.({ global: [result.width, result.height] }, picture, result, amount.valueAsNumber);
    await cl.draw(canvas, kernel ? result : picture);
    return { note: filter.value };
  };
});
