import { expect, test } from 'vitest';
import { approvalCard } from './approval-card';

test.each([
  ['c:/Users/Ada/Shop/src/a.ts', []],
  ['src\\a.ts', []],
  ['..\\other\\a.ts', ['outside']],
  ['C:\\Users\\ada\\shop2\\a.ts', ['outside']],
  ['D:\\shop\\a.ts', ['outside']],
  ['C:\\Users\\ada\\.ssh\\id_rsa', ['outside', 'secrets']],
  ['C:\\Users\\ada\\shop\\.ENV::$DATA', ['secrets']],
  ['C:\\Users\\ada\\shop\\.git.\\hooks\\pre-push', ['runs later']],
  ['~\\Documents\\PowerShell\\Microsoft.PowerShell_profile.ps1', ['outside', 'runs later']],
  ['\\\\?\\UNC\\nas\\a', ['network']],
])('on Windows, a write to %s warns of %j', (path, words) => {
  const { warnings } = approvalCard([{ type: 'write', path }], { folder: 'C:\\Users\\ada\\shop' });
  expect(warnings).toEqual(words.map((word) => expect.stringContaining(word)));
});

test.each(['>> ~/.zshrc', '| tee -a "$HOME/.zshrc"'])('echo x %s is warned of', (rest) => {
  const { warnings } = approvalCard([{ type: 'run', command: `echo x ${rest}` }], {
    folder: '/shop',
  });
  expect(warnings).toEqual([
    '~/.zshrc is outside the project.',
    '~/.zshrc controls what runs later.',
  ]);
});
