// Small choices that outlast a visit. Browsers can refuse storage: a choice then lasts until the page is closed.

function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export const remembered = (name) => stored((storage) => storage.getItem(`exact2048-${name}`));

export const remember = (name, value) => stored((storage) => storage.setItem(`exact2048-${name}`, value));
