import { createContext } from 'wasmcl';
import { reduce, sort } from 'wasmcl/algorithms';
import { lampStream } from './clip.js';
import filterSource from './filter.cl';
import sparksSource from './sparks.cl';

const COUNT = 8192;
const SHOWN = COUNT / 4;
const [WIDTH, HEIGHT] = [480, 270];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
const element = (tag) => /** @type {HTMLElementTagNameMap[Tag]} */ (document.querySelector(tag));

const wanted = new URLSearchParams(location.search).get('device');
const cl = await createContext({ device: wanted === 'cpu' || wanted === 'gpu' ? wanted : undefined });
const [{ kernels: filters }, { kernels, types }] = await Promise.all([cl.build(filterSource), cl.build(sparksSource)]);

const sparks = cl.buffer(
  types.Spark,
  Array.from({ length: COUNT }, (_, i) => ({
    at: [Math.random(), Math.random()],
    velocity: [Math.cos(i), Math.sin(i)],
    color: [255, 128 + (i % 128), 40, 255],
  })),
);
const lights = cl.buffer(Float32Array, COUNT);
const screen = cl.image({ width: WIDTH, height: HEIGHT });

const video = Object.assign(document.createElement('video'), { muted: true, loop: true, playsInline: true });
/** @type {import('wasmcl').DeviceImage | undefined} */
let frame;

async function step() {
  if (frame?.width === video.videoWidth && frame.height === video.videoHeight) {
    frame.write(video);
  } else {
    frame?.release();
    frame = cl.image(video);
  }
  kernels.drift({ global: COUNT }, sparks, lights, frame);
  await sort(lights, { values: sparks });
  const meanLight = (await reduce(lights)) / COUNT;
  filters.glow({ global: [WIDTH, HEIGHT] }, frame, screen, 0.1 / Math.max(meanLight, 0.2));
  // After the sort, the sparks with the most light are the last.
  kernels.plot({ global: SHOWN, offset: COUNT - SHOWN }, sparks, screen);
  await cl.draw(element('canvas'), screen);

  const [[brightest], [light]] = await Promise.all([
    sparks.read({ offset: COUNT - 1 }),
    lights.read({ offset: COUNT - 1 }),
  ]);
  const place = brightest.at.map((x) => x.toFixed(2)).join(', ');
  element('output').value =
    `On the ${cl.device.type.toUpperCase()}: mean light ${meanLight.toFixed(2)}; most ${light.toFixed(2)}, at ${place}`;
}

/** @param {unknown} error */
const report = (error) => (element('output').value = String(error));

function playFrames() {
  video.requestVideoFrameCallback(() => step().then(playFrames, report));
}

/** @param {MediaStream | File} source */
function play(source) {
  if (video.srcObject instanceof MediaStream) for (const track of video.srcObject.getTracks()) track.stop();
  URL.revokeObjectURL(video.src);
  video.srcObject = source instanceof File ? null : source;
  if (source instanceof File) video.src = URL.createObjectURL(source);
  video.play().catch(report);
}

element('button').onclick = () => navigator.mediaDevices.getUserMedia({ video: true }).then(play, report);
element('input').onchange = () => Array.from(element('input').files ?? []).forEach(play);
play(lampStream());
playFrames();
