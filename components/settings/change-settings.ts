import { updateSettings } from '@/lib/storage/settings';
import { report } from '../ui/status-line';

/** Saves a change, or says why it could not. Resolves to whether it did. */
export async function changeSettings(edit: Parameters<typeof updateSettings>[0]): Promise<boolean> {
  try {
    await updateSettings(edit);
    return true;
  } catch (error) {
    report(`Not saved. ${(error as Error).message}`, true);
    return false;
  }
}
