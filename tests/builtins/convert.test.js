import { it } from 'node:test';
import { describeOnEachDevice } from '../support/devices.js';
import { check, lanewise, someWidths } from './cases.js';
import { HALF, NUMBERS, roundTo, spell } from './types.js';

const TO_WHOLE = {
  rte: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  rtz: Math.trunc,
  rtp: Math.ceil,
  rtn: Math.floor,
};

function convert(x, from, to, saturates, mode) {
  if (to.isFloat) return roundTo(to, x, mode || 'rte');
  if (!from.isFloat) return saturates ? to.clamp(x) : x;
  if (Number.isNaN(x)) return saturates ? 0n : undefined;
  const whole = BigInt(TO_WHOLE[mode || 'rtz'](Math.max(-1e30, Math.min(x, 1e30))));
  return saturates || to.clamp(whole) === whole ? to.clamp(whole) : undefined;
}

function casesFor(from, to) {
  // Between integers the rounding mode means nothing, so one of them stands for all.
  const modes = from.isFloat || to.isFloat ? ['', ...Object.keys(TO_WHOLE)] : ['', 'rtp'];
  return (to.isFloat ? [''] : ['', 'sat']).flatMap((sat) =>
    modes.flatMap((mode) =>
      someWidths().flatMap((lanes) => {
        const name = ['convert', spell(to, lanes), sat, mode].filter(Boolean).join('_');
        return lanewise(name, to, [from], (x) => convert(x, from, to, sat, mode), [lanes]);
      }),
    ),
  );
}

describeOnEachDevice('conversions', (cl) => {
  for (const from of [...NUMBERS, HALF]) {
    it(`from ${from.name}`, () =>
      check(
        cl,
        [...NUMBERS, HALF].flatMap((to) => casesFor(from, to)),
      ));
  }
});
