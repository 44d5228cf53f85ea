import { byId } from '../shell/dom.js';

/** Makes a tab list work, by pointer and by the arrow keys. Returns a function that gives the shown panel's id. */
export function setUpTabs(list: HTMLElement, onSelect: () => void): () => string {
  const tabs = [...list.querySelectorAll('button')];
  const panelOf = (tab?: HTMLElement): string => tab?.getAttribute('aria-controls') ?? '';
  let [selected] = tabs;
  const select = (chosen?: HTMLButtonElement): void => {
    selected = chosen;
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(panelOf(tab)).hidden = tab !== chosen;
    }
    chosen?.focus();
    onSelect();
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => select(tab);
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) select(tabs.at((index + step) % tabs.length));
    };
  });
  return () => panelOf(selected);
}
