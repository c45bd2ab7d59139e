// What a page remembers. A browser may forbid storage, and the page then only forgets at a reload.

function memory(storage) {
  const values = new Map();
  return {
    get(key) {
      if (values.has(key)) return values.get(key);
      try {
        return JSON.parse(window[storage].getItem(`airhockey-${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      values.set(key, value);
      try {
        window[storage].setItem(`airhockey-${key}`, JSON.stringify(value));
      } catch {}
    },
  };
}

/** Outlives a reload. A new tab, which may be the next person's, starts afresh. */
export const thisTab = memory("sessionStorage");
export const thisBrowser = memory("localStorage");
