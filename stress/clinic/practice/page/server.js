// Requests to lexstress serve. None waits for ever, so a frozen server cannot lock the page.

/** A request that failed. `status` is undefined if the server gave no answer. */
class ServerError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Return the answer: parsed if it is JSON, and otherwise as an ArrayBuffer. */
export async function ask(path, query = {}, { seconds = 20, ...options } = {}) {
  let response, answer;
  try {
    const signal = AbortSignal.timeout(1000 * seconds);
    response = await fetch(`${path}?${new URLSearchParams(query)}`, { ...options, signal });
    const isJson = response.headers.get("content-type")?.includes("json");
    answer = await (isJson ? response.json() : response.arrayBuffer());
  } catch (error) {
    throw new ServerError(error instanceof TypeError
      ? "lexstress serve is not running. Start it again."
      : "lexstress serve is not answering. If this lasts, stop it and start it again.");
  }
  if (!response.ok) throw new ServerError(answer.error, response.status);
  return answer;
}

/** Return the part of a listed word that says what to say. */
export const promptOf = ({ text, pattern, phones }) => ({ text, pattern, phones });
