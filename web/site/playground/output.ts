// The panel with the log and what kernels print.
import { byId } from '../shell/dom.js';

const MAX_CHARACTERS = 20_000;

const panel = byId('output');

export function print(text: string, isFailure = false): void {
  const followsEnd = panel.scrollTop + panel.clientHeight >= panel.scrollHeight - 1 && panel.textContent;
  panel.textContent = (panel.textContent + text).slice(-MAX_CHARACTERS);
  if (followsEnd) panel.scrollTop = panel.scrollHeight;
  if (isFailure) panel.classList.add('failed');
}

export function clearOutput(): void {
  panel.textContent = '';
  panel.classList.remove('failed');
}
