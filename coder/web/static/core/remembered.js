/** An object that outlives a reload of this tab. */
export function remembered(name, initial) {
  const key = `${location.pathname} ${name}`;
  const kept = { ...initial, ...JSON.parse(sessionStorage.getItem(key)) };
  addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(kept)));
  return kept;
}
