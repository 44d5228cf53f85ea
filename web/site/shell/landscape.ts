/** The picture that the filters start with: ridges and firs at dusk. */
export function drawLandscape(): ImageBitmap {
  const [width, height] = [960, 600];
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  let seed = 7;
  const random = (): number => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const fill = (color: string | CanvasGradient, outline: string): void => {
    pen.fillStyle = color;
    pen.fill(new Path2D(outline));
  };
  const disc = (x: number, y: number, r: number): string => `M${x - r} ${y}a${r} ${r} 0 1 1 0 .01`;

  const sky = pen.createLinearGradient(0, 0, 0, 400);
  ['#141a45', '#6b3a78', '#ee7a5b', '#ffd08a'].forEach((color, index) => sky.addColorStop(index / 3, color));
  fill(sky, `M0 0H${width}V${height}H0`);
  for (let star = 0; star < 160; star++) fill('#fffc', disc(width * random(), 200 * random() ** 2, 0.4 + random()));
  fill('#fff3cf', disc(600, 280, 72));

  ['#c9627a', '#8f4672', '#562f63', '#2b1e47', '#120f26'].forEach((color, ridge) => {
    const top = (x: number): number =>
      320 + 56 * ridge + 30 * Math.sin(x / 130 + 2.4 * ridge) + (14 - 3 * ridge) * Math.sin(x / 37 + ridge);
    const points = Array.from({ length: width / 8 + 1 }, (_, i) => `L${8 * i} ${top(8 * i) + 4 * random()}`);
    fill(color, `M0 ${height}${points.join('')}V${height}`);
    for (let fir = 0; fir < (ridge > 1 ? 200 / ridge ** 1.5 : 0); fir++) {
      const [x, size] = [width * random(), ridge ** 2 * (0.5 + 0.7 * random())];
      for (let tier = 0; tier < 4; tier++) {
        const half = size * (1.6 - 0.3 * tier);
        fill(color, `M${x - half} ${top(x) + 6 - 1.4 * size * tier}h${2 * half}l${-half} ${-2.6 * size}`);
      }
    }
  });
  return canvas.transferToImageBitmap();
}
