// Asking the server.

/** Return the server's answer. An error has a `status` unless the server could not be reached. */
export async function ask(path, query = {}, options = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options);
  if (response.ok) return response;
  throw Object.assign(new Error((await response.json()).error), { status: response.status });
}
