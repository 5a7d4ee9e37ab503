import { browser } from 'wxt/browser';
import type { Sound } from '@/lib/model/settings';
import { playTones } from '../tones';

/** Longer than any sound, with time for the speakers to wake. */
const PLAYING_MS = 2_000;

/** Chrome's worker has no audio, so a hidden page plays for it. Firefox's background is a page. */
async function play(sound: Sound): Promise<void> {
  if (import.meta.env.FIREFOX) void playTones(sound);
  else
    await browser.offscreen.createDocument({
      url: `/sound.html?${sound}`,
      reasons: ['AUDIO_PLAYBACK'],
      justification: 'Plays the sound of an alert.',
    });
  await new Promise((resolve) => setTimeout(resolve, PLAYING_MS));
  if (!import.meta.env.FIREFOX) await browser.offscreen.closeDocument();
}

/** Alerts that come together make one sound. */
export function playSound(sound: Sound): void {
  navigator.locks
    .request('sound', { ifAvailable: true }, (lock) => lock && play(sound))
    .catch((error) => console.warn('A sound failed.', error));
}
