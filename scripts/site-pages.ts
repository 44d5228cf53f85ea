// The site's HTML.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { StreamLanguage } from '@codemirror/language';
import { typescript } from '@codemirror/legacy-modes/mode/javascript';
import { classHighlighter, highlightCode, tags } from '@lezer/highlight';
import { inPackage } from '../web/cli/paths.js';
import { PAGES, type Page } from '../web/site/pages.js';
import { openclLanguage } from '../web/site/shell/languages.js';

const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A file of web/site/pages, with each {{name}} replaced by that value, or else by the file of that name. */
function template(name: string, values: Record<string, string> = {}): string {
  const text = readFileSync(inPackage(`web/site/pages/${name}.html`), 'utf8');
  return text.replace(/{{(\w+)}}/g, (_, key: string) => values[key] ?? template(key));
}

function listing(path: string): string {
  const text = readFileSync(inPackage(path), 'utf8');
  const language = path.endsWith('.ts')
    ? StreamLanguage.define({ ...typescript, tokenTable: { property: tags.propertyName } })
    : openclLanguage;
  let html = '';
  const put = (code: string, classes: string): void => {
    html += classes ? `<span class="${classes}">${escaped(code)}</span>` : escaped(code);
  };
  highlightCode(text, language.parser.parse(text), classHighlighter, put, () => put('\n', ''));
  return `<details class="card" open><summary>${basename(path)}</summary><pre tabindex="0">${html}</pre></details>`;
}

export function renderPage(page: Page): string {
  const link = ({ name, title }: Page): string =>
    `<a href="${name === 'index' ? './' : `${name}.html`}"${name === page.name ? ' aria-current="page"' : ''}>${title}</a>`;
  return template('layout', {
    name: page.name,
    title: escaped(page.title),
    lead: escaped(page.lead),
    navigation: PAGES.map(link).join(''),
    content: template(page.content),
    sources: page.sources.map(listing).join(''),
    // The benchmark runs on every device.
    ...(page.name === 'benchmark' && { switch: '' }),
  });
}
