"use strict";

// What this browser remembers about the benchmark. Nothing here is sent anywhere.

const memory = {
  // Several benchmarks may share one host, and so one storage.
  prefix: `transjury ${settings.repository ?? new URL(".", location.href).pathname} `,
  // Values that the browser refused to store. They last until the page is closed.
  unstored: new Map(),

  /** Return a stored value. It is read each time, because another tab may have changed it. */
  read(name, fallback) {
    if (this.unstored.has(name)) return this.unstored.get(name);
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name)) ?? fallback;
    } catch {
      return fallback;
    }
  },

  write(name, value) {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
      this.unstored.delete(name);
    } catch {
      this.unstored.set(name, value);
    }
  },
};

/** Return the ids of the entries whose authors or reference this browser has shown. */
function revealedEntries() {
  return new Set(memory.read("revealed", []));
}

function noteRevealed(entryIds) {
  memory.write("revealed", [...new Set([...revealedEntries(), ...entryIds])]);
}
