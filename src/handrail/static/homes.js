// Whether the tab is at a tool's home already.

/**
 * The address may have more parameters than the home, unless it must be `exact`.
 * @param {string} home @param {string} address
 */
export function isAt(home, address = location.href, exact = false) {
  const wanted = new URL(home, location.href);
  const here = new URL(address, location.href);
  return wanted.pathname === here.pathname && hasParamsOf(wanted, here) && (!exact || hasParamsOf(here, wanted));
}

/** @param {URL} other @param {URL} url */
const hasParamsOf = (other, url) =>
  [...other.searchParams].every(([name, value]) => url.searchParams.getAll(name).includes(value));

/**
 * With no view, only its home shows a read's outcome, and one more parameter may make that another list.
 * @param {Reply} reply @param {Flight} flight
 */
export const isShownByHome = ({ result, home, regions }, { writes }) => Boolean(result.ok && home && !writes && !regions);
