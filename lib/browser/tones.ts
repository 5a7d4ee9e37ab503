import type { Sound } from '@/lib/model/settings';

/** Pitches in hertz. A request knocks twice, a finish rises, and a failure falls. */
const NOTES: Record<Sound, number[]> = {
  request: [880, 880],
  finish: [523, 659, 784],
  failure: [392, 262],
};
const NOTE_GAP_S = 0.14;
const RING_S = 0.35;
const VOLUME = 0.25;

/** Plays a sound in this page, and resolves when it has ended. */
export async function playTones(sound: Sound): Promise<void> {
  const audio = new AudioContext();
  const notes = NOTES[sound].map((frequency, index) => {
    const start = audio.currentTime + index * NOTE_GAP_S;
    const tone = new OscillatorNode(audio, { frequency, type: 'triangle' });
    const envelope = new GainNode(audio, { gain: 0 });
    // A note that began or ended at full volume would click.
    envelope.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(VOLUME, start + 0.01)
      .exponentialRampToValueAtTime(0.001, start + RING_S);
    tone.connect(envelope).connect(audio.destination);
    tone.start(start);
    tone.stop(start + RING_S);
    return new Promise((resolve) => tone.addEventListener('ended', resolve));
  });
  await Promise.all(notes);
  await audio.close();
}
