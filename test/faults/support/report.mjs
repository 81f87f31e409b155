export const HEADING = '| Fault | Measure | Result | Promise |\n|---|---|--:|---|';

const show = (value) => (typeof value === 'number' ? String(Number(value.toFixed(value < 10 ? 1 : 0))) : value);

/** Prints a scenario's rows, and adds each promise that does not hold to `broken`. */
export function createReport(fault, short, broken) {
  const figure = (label, value, promise = '') => console.log(`| ${fault} | ${label} | ${show(value)} | ${promise} |`);
  function promise(label, value, wanted, holds) {
    figure(label, value, `${wanted}: ${holds ? 'kept' : '**BROKEN**'}`);
    if (!holds) broken.push(`${fault}: ${label}: ${show(value)}, not ${wanted}`);
  }
  const atMost = (label, value, most) => promise(label, value, `${most} or less`, value <= most);

  return {
    figure,
    atMost,
    atLeast: (label, value, least) => promise(label, value, `${least} or more`, value >= least),
    equal: (label, value, wanted) => promise(label, value, show(wanted), value === wanted),
    /** A limit that only the full form, on an idle machine, can be held to. */
    atMostInFull: (label, value, most) => (short ? figure(label, value) : atMost(label, value, most)),
    /** `faults` describes each thing that went wrong. */
    none(label, faults) {
      const examples = [...new Set(faults)].slice(0, 3).join('; ');
      promise(label, faults.length ? `${faults.length} (${examples})` : 0, 0, faults.length === 0);
    },
  };
}
