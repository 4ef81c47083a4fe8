// Addresses to share. Chats cut long ones, and what is left could get another verdict, so each carries a checksum.

const CHECK = "check";
const LOCAL_HOST = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** The full address of `view` with these parameters. The checksum comes first, where a cut cannot take it. */
export function linkTo(view, parameters) {
  const rest = new URLSearchParams(parameters);
  // The address ends in a letter, since chats leave a last full stop or dash out of a link.
  rest.append("end", "x");
  return new URL(`#${view}?${CHECK}=${checksum(rest)}&${rest}`, location.href).href;
}

/** Throws if the link that gave these parameters is not whole. One that has no checksum cannot be tested. */
export function checkWhole(parameters) {
  if (!parameters.has(CHECK)) return;
  const rest = new URLSearchParams(parameters);
  rest.delete(CHECK);
  if (parameters.get(CHECK) === checksum(rest)) return;
  const cause = rest.get("end") === "x" ? "was changed on its way" : "is cut short";
  throw new Error(`This link ${cause}, so nothing was judged. Ask for the whole link, or for the file itself.`);
}

/** What to say beside a link that was copied from this page, or "". */
export const linkWarning = () =>
  LOCAL_HOST.test(location.hostname) ? "This link opens only on a computer that runs exact2048 at the same address. For other people, copy the text." : "";

/** 32-bit FNV-1a. */
function checksum(parameters) {
  let hash = 0x811c9dc5;
  for (const char of String(parameters)) hash = Math.imul(hash ^ char.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(36);
}
