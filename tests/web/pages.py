"""Reaching behind a page: its routes, through whichever transport it has, and the static site's storage."""

import json
from base64 import b64decode, b64encode

_ASK = """async ([method, path, fields, files]) => {
  const api = await import(new URL("api.js", document.querySelector("script[type=module]").src));
  const made = files.map(([name, text]) => new File([Uint8Array.fromBase64(text)], name));
  const body = made.length > 1 ? api.bundle(made, fields ?? {}) : (made[0] ?? fields ?? undefined);
  if (made.length === 1) path = api.upload(path.replace("files/", ""), body, fields ?? {});
  try {
    const response = await api.request(method, path, body);
    return [response.status, new Uint8Array(await response.arrayBuffer()).toBase64()];
  } catch (error) {
    if (!(error instanceof api.Refusal)) throw error;
    return [error.status, new TextEncoder().encode(JSON.stringify(error.details)).toBase64()];
  }
}"""

_STORE = """async ([script, text]) => {
  const { saveFile, BLOCK_BYTES } = await import(script);
  const all = Uint8Array.fromBase64(text);
  const block = (_, index) => ({ index, bytes: all.slice(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES) });
  await saveFile("", Array.from({ length: Math.ceil(all.length / BLOCK_BYTES) }, block), all.length);
}"""


def ask_bytes(page, method, path, fields=None, files=None):
    """The status and the body of an answer. `files` maps names to bytes."""
    encoded = [[name, b64encode(data).decode()] for name, data in (files or {}).items()]
    status, body = page.evaluate(_ASK, [method, path, fields, encoded])
    return status, b64decode(body)


def ask(page, method, path, fields=None, files=None):
    """The status and the JSON of an answer."""
    status, body = ask_bytes(page, method, path, fields, files)
    return status, json.loads(body or "null")


def store_library(page, host, data):
    """Put a library's file into the storage of a browser that has not been to the site yet."""
    [script] = host.folder.glob("app-*/js/site/store.js")
    page.goto(f"{host.url}/licences.txt")
    page.evaluate(_STORE, [f"{host.url}/{script.relative_to(host.folder).as_posix()}", b64encode(data).decode()])
