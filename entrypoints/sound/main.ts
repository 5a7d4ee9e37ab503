import { playTones } from '@/lib/browser/tones';
import type { Sound } from '@/lib/model/settings';

void playTones(location.search.slice(1) as Sound);
