// Calls the server. A refusal becomes an Error that carries the server's own words.

let generation = null;

/** From now on the server refuses cluster numbers if it has clustered again since `current`. */
export function setGeneration(current) {
  generation = current;
}

async function call(path, options) {
  const headers = { "Content-Type": "application/json", ...(generation && { generation }) };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Start relclust explore again.");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server failed (${response.status}). Its terminal says why.`);
}

export function get(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null);
  return call(`${path}?${new URLSearchParams(given)}`);
}

export const post = (path, body = {}) => call(path, { method: "POST", body: JSON.stringify(body) });

/** Wraps an async function so that a call never finishes once a later call has started. */
export function latestOnly(request) {
  let calls = 0;
  return (...given) => {
    const call = ++calls;
    return new Promise((resolve, reject) =>
      request(...given).then(
        (result) => call === calls && resolve(result),
        (error) => call === calls && reject(error),
      ),
    );
  };
}
