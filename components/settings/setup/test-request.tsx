import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { browser } from 'wxt/browser';
import { TEST_NOTIFICATION_ID } from '@/lib/browser/background-calls';
import { call } from '@/lib/browser/page/inbox-client';
import { type Result, ResultNotice } from '../result-notice';

const SENT: Result = {
  text: 'Sent. Click the notification titled “Test request”. If none appeared, allow this browser’s notifications in your system’s settings, and check Do Not Disturb.',
};
const ARRIVED: Result = {
  tone: 'good',
  text: 'It reached you. A real request arrives the same way, and also counts on the toolbar icon until it is answered.',
};

/** The test is a notification only. It never enters the inbox, so the badge does not count it. */
export function TestRequest({ label }: { label: string }): JSX.Element {
  const [result, setResult] = useState<Result>();

  useEffect(() => {
    if (result !== SENT) return;
    const events = [browser.notifications.onClicked, browser.notifications.onButtonClicked];
    const onClick = (id: string): void => {
      if (id === TEST_NOTIFICATION_ID) setResult(ARRIVED);
    };
    for (const event of events) event.addListener(onClick);
    return () => {
      for (const event of events) event.removeListener(onClick);
    };
  }, [result]);

  async function send(): Promise<void> {
    const problem = await call('sendTestNotification');
    setResult(problem ? { tone: 'danger', text: problem } : SENT);
  }

  return (
    <>
      <div>
        <button type="button" onClick={send}>
          {label}
        </button>
      </div>
      <MacChannels />
      <ResultNotice result={result} />
    </>
  );
}

function MacChannels(): JSX.Element | null {
  if (import.meta.env.FIREFOX || !navigator.userAgent.includes('Macintosh')) return null;
  return (
    <p class="hint">
      On macOS, requests come from “Google Chrome Helper (Alerts)”, and other alerts from “Google
      Chrome”, or the same with your browser’s name. Allow both in System Settings › Notifications.
    </p>
  );
}
