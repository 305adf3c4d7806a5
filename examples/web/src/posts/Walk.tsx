/** The custom data of a post of kind `walk`. Without `--app-schema` a client can store anything there, so each value is checked. */
export function Walk({ custom }: { custom?: Record<string, unknown> | null }) {
  const { bay, km } = custom ?? {};
  if (typeof bay !== "number" || typeof km !== "number") {
    return null;
  }
  return <p><span className="tag">Walk</span> Bay {bay}, {km.toLocaleString()} km</p>;
}
