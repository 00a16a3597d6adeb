import { useHotkeys } from 'react-hotkeys-hook';

const OWNS_KEYS = 'input:not([type=checkbox]), textarea, select, [role=dialog], [role=menu]';

/** A page's single-key shortcut. It is off while someone types or a dialog is open, and a held key counts once. */
export function useKey(key: string, action: () => void, { enabled = true } = {}) {
  useHotkeys(key, action, {
    enabled,
    useKey: true,
    preventDefault: true,
    enableOnFormTags: true,
    // `?` and `/` need Shift on some layouts and not on others.
    ignoreModifiers: true,
    ignoreEventWhen: (event) =>
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.repeat ||
      (event.target instanceof Element && event.target.closest(OWNS_KEYS) !== null) ||
      document.querySelector('[role=dialog]') !== null,
  });
}
