// Random kernels of sub-group functions under control flow, each with its meaning in JavaScript.
//
// A statement is { text, run(items) }. `items` are the work-items of one group that get there together, and `run`
// returns those that go on to the next statement. All arithmetic is on one uint, x.
import { Random } from '../builtins/random.js';
import { range } from '../builtins/types.js';

export const MAX_GROUP = 256;

/** Gives every item its new x at once. */
function assign(text, compute) {
  const run = (items) => {
    for (const item of items) item.active = item.mates.filter((mate) => items.includes(mate));
    const values = items.map(compute);
    items.forEach((item, i) => (item.x = values[i] >>> 0));
    return items;
  };
  return { text, run };
}

const valuesOf = (items) => items.map(({ x }) => x);
const sum = (items) => valuesOf(items).reduce((a, b) => a + b, 0);
const mixIn = (call, compute) => assign(`x = x * 5 + ${call};`, (item) => item.x * 5 + compute(item));

/** Every item calls the function, and those whose source exists keep what it gives. */
const pull = (call, source, sourceOf) =>
  assign(
    `{ uint y = ${call}; x = x * 3 + (${source} < count ? y : 7); }`,
    (item) => item.x * 3 + (item.mates[sourceOf(item) >>> 0]?.x ?? 7),
  );

const before = ({ active, lane }) => active.filter((mate) => mate.lane < lane);

/** For any part of a sub-group. An item's `active` are those of its mates that get there with it. */
const NON_UNIFORM = [
  () => assign('x = x * 9 + id + 1;', ({ x, id }) => x * 9 + id + 1),
  () =>
    assign('for (uint n = x % 4; n; n--) x ^= n + lane;', ({ x, lane }) =>
      range(x % 4).reduce((y, n) => y ^ (n + 1 + lane), x),
    ),
  () => mixIn('sub_group_non_uniform_reduce_add(x)', ({ active }) => sum(active)),
  () => mixIn('sub_group_non_uniform_scan_exclusive_add(x)', (item) => sum(before(item))),
  () => mixIn('sub_group_broadcast_first(x)', ({ active }) => active[0].x),
  () =>
    mixIn(
      'sub_group_ballot_exclusive_scan(sub_group_ballot(x & 4))',
      (item) => before(item).filter(({ x }) => x & 4).length,
    ),
  () =>
    mixIn('sub_group_clustered_reduce_add(x, 2)', ({ active, lane }) =>
      sum(active.filter((mate) => (mate.lane ^ lane) < 2)),
    ),
];

const SIMPLE = [
  ...NON_UNIFORM,
  () => mixIn('sub_group_reduce_add(x)', ({ mates }) => sum(mates)),
  () => mixIn('sub_group_reduce_max(x)', ({ mates }) => Math.max(...valuesOf(mates))),
  () => mixIn('sub_group_scan_exclusive_add(x)', ({ mates, lane }) => sum(mates.slice(0, lane))),
  () => mixIn('sub_group_any(x % 11 == 0)', ({ mates }) => +mates.some(({ x }) => x % 11 === 0)),
  () => mixIn('sub_group_broadcast(x, sub % count)', ({ mates, sub }) => mates[sub % mates.length].x),
  () => mixIn('sub_group_shuffle(x, x % count)', ({ mates, x }) => mates[x % mates.length].x),
  (n) => pull(`sub_group_shuffle_xor(x, ${n})`, `(lane ^ ${n})`, ({ lane }) => lane ^ n),
  (n) => pull(`sub_group_shuffle_up(x, ${n})`, `lane - ${n}`, ({ lane }) => lane - n),
  (n) => pull(`sub_group_shuffle_down(x, ${n})`, `lane + ${n}`, ({ lane }) => lane + n),
  // Only some of a sub-group call it.
  () =>
    assign('if (lane & 2 && (lane | 1) < count) x += sub_group_shuffle_xor(x, 1) / 2;', ({ x, lane, mates }) =>
      lane & 2 && (lane | 1) < mates.length ? x + (mates[lane ^ 1].x >>> 1) : x,
    ),
  () =>
    assign(
      `own[id] = x; sub_group_barrier(CLK_LOCAL_MEM_FENCE);
       x += own[id - lane + (lane + 1) % count] / 2; sub_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_sub_group);`,
      ({ x, lane, mates }) => x + (mates[(lane + 1) % mates.length].x >>> 1),
    ),
];

const acrossGroup = () =>
  assign(
    'shared[id] = x; barrier(CLK_LOCAL_MEM_FENCE); x ^= shared[total - 1 - id] / 2; barrier(CLK_LOCAL_MEM_FENCE);',
    ({ x, id, group }) => x ^ (group.at(-1 - id).x >>> 1),
  );

/** A number that the items of a sub-group agree on. */
function commonNumber(random, bound) {
  if (random.word() & 1)
    return { text: `sub_group_broadcast(x, 0) / 8 % ${bound}`, of: ({ mates }) => (mates[0].x >>> 3) % bound };
  const offset = random.integer(0, 9);
  return { text: `(sub + ${offset}) % ${bound}`, of: ({ sub }) => (sub + offset) % bound };
}

const ownNumber = (bound) => ({ text: `x / 8 % ${bound}`, of: ({ x }) => (x >>> 3) % bound });
const number = (random, { isSplit }, bound) => (isSplit ? ownNumber(bound) : commonNumber(random, bound));

/** The place inside a construct. The items of a sub-group may part there, and then leave no outer loop. */
function inside(random, place) {
  const splits = !place.isSplit && random.word() % 3 === 0;
  return { ...place, isWhole: false, depth: place.depth + 1, ...(splits && { isSplit: true, exits: undefined }) };
}

function branch(random, outer) {
  const place = inside(random, outer);
  const choice = number(random, place, 2);
  const arms = range(2).map(() => block(random, place));
  return {
    text: `if (${choice.text}) { ${arms[1].text} } else { ${arms[0].text} }`,
    run: (items) =>
      range(2)
        .map((side) => items.filter((item) => choice.of(item) === side))
        .flatMap((some, side) => arms[side].run(some)),
  };
}

function loop(random, outer) {
  const isWhole = outer.isWhole && random.word() % 3 > 0;
  const place = isWhole ? { ...outer, depth: outer.depth + 1 } : inside(random, outer);
  const trips = isWhole ? { text: 'two', of: () => 2 } : number(random, place, 4);
  const exits = { continue: [], break: [] };
  const body = block(random, { ...place, exits: isWhole ? undefined : exits });
  const run = (items) => {
    const counts = new Map(items.map((item) => [item, trips.of(item)]));
    exits.break = [];
    for (let i = 0; i < 4; i++) body.run(items.filter((item) => i < counts.get(item) && !exits.break.includes(item)));
    return items;
  };
  return { text: `for (uint i = ${trips.text}; i; i--) { ${body.text} }`, run };
}

function jump(random, place, word) {
  const choice = number(random, place, 3);
  const run = (items) => {
    place.exits[word].push(...items.filter((item) => !choice.of(item)));
    return items.filter(choice.of);
  };
  return { text: `if (!(${choice.text})) ${word};`, run };
}

/** `place.isWhole` says that the whole work-group gets there. */
function statement(random, place) {
  const roll = random.word() % 10;
  if (roll < 4 && place.depth < 2) return (roll & 1 ? branch : loop)(random, place);
  if (roll < 6 && place.isWhole) return acrossGroup();
  if (roll === 6 && place.exits) return jump(random, place, random.pick(['continue', 'break']));
  return random.pick(place.isSplit ? NON_UNIFORM : SIMPLE)(random.integer(1, 3));
}

const sequence = (statements) => ({
  text: statements.map(({ text }) => text).join('\n'),
  run: (items) => statements.reduce((left, { run }) => run(left), items),
});

const block = (random, place) => sequence(range(random.integer(1, 3)).map(() => statement(random, place)));

/** The work-groups of a range, each a list of its items' places in the buffer, in the order of their linear ids. */
export function groupsOf({ global, local }) {
  const groups = new Map();
  for (let place = 0; place < global[0] * global[1] * global[2]; place++) {
    const at = [
      place % global[0],
      Math.floor(place / global[0]) % global[1],
      Math.floor(place / global[0] / global[1]),
    ];
    const key = at.map((id, d) => Math.floor(id / local[d])).join();
    groups.set(key, [...(groups.get(key) ?? []), place]);
  }
  return [...groups.values()];
}

/** Gives the `source` of a kernel k(global uint *data, uint two), and what it leaves in `data`. */
export function randomProgram(seed, size, preamble = '') {
  const random = new Random(seed);
  const end = { depth: 1, isSplit: random.word() & 1 };
  const body = sequence([
    ...range(3).map(() => statement(random, { isWhole: true, depth: 0 })),
    jump(random, { ...end, exits: { return: [] } }, 'return'),
    statement(random, end),
  ]);
  const source = `
    __attribute__((intel_reqd_sub_group_size(${size}))) kernel void k(global uint *data, uint two) {
      local uint shared[${MAX_GROUP}], own[${MAX_GROUP}];
      uint id = get_local_linear_id(), total = get_local_size(0) * get_local_size(1) * get_local_size(2);
      uint sub = get_sub_group_id(), lane = get_sub_group_local_id(), count = get_sub_group_size();
      uint x = data[get_global_linear_id()];
      ${preamble}
      ${body.text}
      data[get_global_linear_id()] = x;
    }`;
  const expect = (data, shape) => {
    const after = data.slice();
    for (const places of groupsOf(shape)) {
      const group = places.map((place, id) => ({
        place,
        id,
        x: data[place],
        sub: Math.floor(id / size),
        lane: id % size,
      }));
      for (const item of group) Object.assign(item, { group, mates: group.filter(({ sub }) => sub === item.sub) });
      for (const { place, x } of body.run(group)) after[place] = x;
    }
    return after;
  };
  return { source, expect };
}
