// Long timers fire soon, in their own order, and the clock moves on by as much. Time-outs keep their real length.
const promises = require("timers/promises");
const SHORT = 2000, MOST = 100; // milliseconds, and waits: an endless loop comes to rest after that many
const { setTimeout: later, setInterval: every } = globalThis, pause = promises.setTimeout, now = Date.now;
let left = MOST, skipped = 0;

function isWait(ms, callback) {
  if (!(ms >= SHORT)) return false;
  const isNodesOwn = /\bnode:/.test(new Error().stack.split("\n")[3] ?? "");
  const isTimeOut = ms <= 120000 && /abort|reject|destroy|kill|exit/i.test(String(callback));
  return !isNodesOwn && !isTimeOut && left-- > 0;
}

const shortened = (ms) => 5 * Math.log(ms);
const passing = (ms, callback) => (...given) => { skipped += Number(ms); return callback(...given); };

globalThis.setTimeout = Object.defineProperties(
  (callback, ms, ...rest) =>
    isWait(ms, callback) ? later(passing(ms, callback), shortened(ms), ...rest) : later(callback, ms, ...rest),
  Object.getOwnPropertyDescriptors(later),
);
globalThis.setInterval = (callback, ms, ...rest) => {
  if (!isWait(ms, callback)) return every(callback, ms, ...rest);
  let turns = 3;
  const timer = every((...given) => {
    if (--turns === 0) clearInterval(timer);
    return passing(ms, callback)(...given);
  }, shortened(ms), ...rest);
  return timer;
};
promises.setTimeout = (ms, ...rest) =>
  isWait(ms) ? pause(shortened(ms), ...rest).then(passing(ms, (value) => value)) : pause(ms, ...rest);
Date.now = () => now() + skipped;
require("module").syncBuiltinESMExports();
