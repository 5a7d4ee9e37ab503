import { createParser } from 'eventsource-parser';

/** The least that a worker can do: parse each event, and set the badge. */
async function readStream(url: string): Promise<void> {
  const parser = createParser({
    onEvent({ data }) {
      const { type } = JSON.parse(data);
      if (type === 'ApprovalRequested') void chrome.action.setBadgeText({ text: '1' });
      if (type === 'ApprovalResolved') void chrome.action.setBadgeText({ text: '' });
    },
  });
  const reader = (
    await fetch(url, { credentials: 'include', cache: 'no-store' })
  ).body?.getReader();
  const decoder = new TextDecoder();
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    parser.feed(decoder.decode(part.value, { stream: true }));
  }
}

/** The least that polling can cost: fetch the list, and parse it. */
async function pollList(url: string): Promise<void> {
  await (await fetch(url, { credentials: 'include', cache: 'no-store' })).json();
  setTimeout(pollList, 500, url);
}

chrome.storage.local.onChanged.addListener(({ stream, list }) =>
  stream ? readStream(String(stream.newValue)) : pollList(String(list?.newValue)),
);
setInterval(chrome.runtime.getPlatformInfo, 20_000);
