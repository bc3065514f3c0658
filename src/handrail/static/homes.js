// Whether the tab is at a tool's home already.

/** @param {string} home @param {string} address */
export function isAt(home, address = location.href) {
  const wanted = new URL(home, location.href);
  const here = new URL(address, location.href);
  const hasParams = [...wanted.searchParams].every(([name, value]) => here.searchParams.get(name) === value);
  return wanted.pathname === here.pathname && hasParams;
}
