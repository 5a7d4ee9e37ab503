import { createPatch } from 'diff';
import { expect, test } from 'vitest';
import { filesOf } from './files';
import { isChange } from './lines';

const summary = (patch: string, more = {}) =>
  filesOf({ type: 'patch', path: 'given', patch, ...more }).map(
    ({ path, action, movedTo, lines }) =>
      [path, action, movedTo, ...lines.filter(isChange).map(({ text }) => text.trim())]
        .filter(Boolean)
        .join(' '),
  );

test('a patch of several files gives each its own name and lines', () => {
  const patch = [createPatch('a', '1\n', '2\n'), createPatch('b', '-- c\n', '++ d\n')].join('\n');
  expect(summary(patch)).toEqual(['a 1 2', 'b -- c ++ d']);
  expect(summary(patch.replace(/^(Index|===).*\n/gm, ''))).toEqual(['a 1 2', 'b -- c ++ d']);
});

test('git’s headers say which files are made, deleted and moved', () => {
  const patch = `diff --git a/new b/new
new file mode 100755
index 0000000..d00491f
--- /dev/null
+++ b/new
@@ -0,0 +1 @@
+1
diff --git a/a b.txt b/.env
similarity index 100%
rename from a b.txt
rename to .env
diff --git a/old b/old
--- a/old
+++ /dev/null
@@ -1 +0,0 @@
-2
`;
  expect(summary(patch)).toEqual(['new create 1', 'a b.txt .env', 'old delete 2']);
  const [created] = filesOf({ type: 'patch', path: '', patch });
  expect(created?.lines[0]).toEqual({ kind: 'note', text: 'new file mode 100755\n' });
});

test('a hunk that overstates its length does not swallow the next file', () => {
  const first = createPatch('a', '1\n', '2\n').replace('-1,1 +1,1', '-1,9 +1,9');
  expect(summary(first + createPatch('b', '3\n', '4\n'))).toEqual(['a 1 2', 'b 3 4']);
});

test('what the request says of one file stands over its patch', () => {
  const patch = createPatch('/work/given', '1\n', '');
  expect(summary(patch, { action: 'delete' })).toEqual(['given delete 1']);
  expect(summary(patch, { movedTo: '.env' })).toEqual(['given .env 1']);
  expect(summary('', { action: 'delete' })).toEqual(['given delete']);
});
