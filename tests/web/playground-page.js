import assert from 'node:assert/strict';
import { deflateSync } from 'node:zlib';
import { openSite } from './site-page.js';

export const SAXPY = `kernel void saxpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}`;

export const fragmentOf = (source, inputs = {}) =>
  `#sketch=${deflateSync(JSON.stringify({ source, inputs })).toString('base64url')}`;

/** Opens it on a kernel that is quick and does not animate. */
export async function openPlayground(t, device, options = {}) {
  const page = await openSite(t, `playground.html?device=${device}${fragmentOf(SAXPY)}`, {
    viewport: { width: 1366, height: 650 },
    ...options,
  });
  await ran(page, device);
  return page;
}

export const ENDED = '#results:is([data-state=live], [data-state=done], [data-state=failed])';

/** Does the action, and waits for the run that it starts to give results or to fail. Returns the log. */
export async function settled(page, action, ending = ENDED) {
  if (action) {
    // An earlier run may end meanwhile.
    await page.locator('#results').evaluate((card) => {
      card.dataset.earlier = '';
      const observer = new MutationObserver(() => card.dataset.state === 'running' && delete card.dataset.earlier);
      observer.observe(card, { attributeFilter: ['data-state'] });
    });
    await action();
  }
  await page.waitForSelector(`:is(${ending}):not([data-earlier])`);
  return page.textContent('#output');
}

export async function ran(page, device, action) {
  const log = await settled(page, action);
  const { state, device: used } = await page.locator('#results').evaluate(({ dataset }) => ({ ...dataset }));
  assert.notEqual(state, 'failed', log);
  assert.equal(used, device);
  return log;
}

/** In place of all the text. */
export async function paste(page, text) {
  await page.focus('.cm-content');
  await page.keyboard.press('ControlOrMeta+a');
  await page.locator('.cm-content').evaluate((content, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    content.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export const sourceOf = async (page) => (await page.locator('.cm-line').allTextContents()).join('\n');

/** Sets fields of the form at one go, by their names. */
export const setInputs = (page, inputs) =>
  page.evaluate((inputs) => {
    for (const [name, value] of Object.entries(inputs)) {
      Object.assign(document.querySelector(`#form [name="${name}"]`), { value }).dispatchEvent(new Event('input'));
    }
  }, inputs);

export const inputsOf = (page) =>
  page
    .locator('#form [name]')
    .evaluateAll((fields) => Object.fromEntries(fields.map(({ name, value }) => [name, value])));

/** The rows of the table of numbers as texts, without their indices. The first has the headings. */
export const rowsOf = async (page, buffer) => {
  if (buffer) await page.selectOption('#shown', buffer);
  const text = await page
    .locator('#numbers table')
    .evaluate(({ rows }) =>
      JSON.stringify([...rows].map(({ cells }) => [...cells].slice(1).map((cell) => cell.textContent))),
    );
  return JSON.parse(text);
};

/** The table's columns of numbers, by their headings. */
export async function columnsOf(page, buffer) {
  const [headings, ...rows] = await rowsOf(page, buffer);
  return Object.fromEntries(headings.map((heading, column) => [heading, rows.map((row) => Number(row[column]))]));
}

/** A pixel of the picture, as [r, g, b, a]. */
export const pixelAt = (page, x, y) =>
  page
    .locator('#canvas:visible')
    .evaluate((canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data], [x, y]);
