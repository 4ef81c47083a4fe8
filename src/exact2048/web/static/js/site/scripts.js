// The page's policy lets it start no script from a plain string. Its two workers are the exceptions.

const policy = globalThis.trustedTypes?.createPolicy("workers", { createScriptURL: String });

export const trusted = (url) => policy?.createScriptURL(url) ?? url;
