// Makes one thing go wrong, at a moment that does not depend on the machine's speed. A command preloads this, with a
// list of faults in FAULTS; a test can also call `inject` on its own process.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { isMainThread, MessagePort } = require('node:worker_threads');

const ACTIONS = {
  kill: () => process.kill(process.pid, 'SIGKILL'),
  interrupt: () => process.kill(process.pid, 'SIGINT'),
  pause() {
    fs.writeSync(2, 'paused\n');
    process.kill(process.pid, 'SIGSTOP');
  },
};

const THREAD_ENDINGS = {
  exit: () => process.exit(7),
  memory() {
    for (const heap = []; ; ) heap.push(new Array(1e6).fill(0.5));
  },
};

function wrap(owner, name, wrapper) {
  const original = owner[name];
  owner[name] = function (...args) {
    return wrapper(() => original.apply(this, args), ...args);
  };
  syncBuiltinESMExports();
  return () => {
    owner[name] = original;
    syncBuiltinESMExports();
  };
}

/**
 * Lets `after` calls on files that match `path` pass, and spoils the next `times`. A fault that is none of the above is
 * the code of a system error, such as ENOSPC. Returns a function that ends it.
 */
function inject({ fault, calls = ['writeSync', 'writeFileSync'], path = '', after = 0, times = 1 }) {
  let count = 0;
  const isDue = () => ++count > after && count <= after + times;
  if (THREAD_ENDINGS[fault]) {
    return wrap(MessagePort.prototype, 'postMessage', (call, reply) =>
      !isMainThread && reply?.result && isDue() ? THREAD_ENDINGS[fault]() : call(),
    );
  }
  const paths = new Map();
  const endings = [
    wrap(fs, 'openSync', (call, file) => {
      const descriptor = call();
      paths.set(descriptor, file);
      return descriptor;
    }),
    ...calls.map((syscall) =>
      wrap(fs, syscall, (call, file) => {
        const name = typeof file === 'number' ? paths.get(file) : file;
        if (!name || !new RegExp(path).test(name) || !isDue()) return call();
        if (!ACTIONS[fault]) throw Object.assign(new Error(fault), { code: fault, syscall });
        ACTIONS[fault]();
        return call();
      }),
    ),
  ];
  return () => {
    for (const end of endings.toReversed()) end();
  };
}

for (const fault of JSON.parse(process.env.FAULTS ?? '[]')) inject(fault);

module.exports = { inject };
