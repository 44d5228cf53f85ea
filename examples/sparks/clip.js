/** A lamp that circles in the dark, to play until the user picks a video. */
export function lampStream() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 480, height: 270 });
  // This keeps the painting on the CPU, where it does not hold up a slow GPU.
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
  const paint = (time = 0) => {
    const [x, y] = [240 + 120 * Math.cos(time / 1500), 135 + 50 * Math.sin(time / 1500)];
    const lamp = context.createRadialGradient(x, y, 30, x, y, 100);
    lamp.addColorStop(0, '#fff');
    lamp.addColorStop(0.01, '#c96');
    lamp.addColorStop(1, '#001');
    context.fillStyle = lamp;
    context.fillRect(0, 0, canvas.width, canvas.height);
    requestAnimationFrame(paint);
  };
  paint();
  return canvas.captureStream();
}
